"""A copy of the project to mutate, so that the checkout is never touched."""

import shutil
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
ENGINE = Path("tauglich/engine")
PYTEST_OPTIONS = [
    *("-x", "-q", "--tb=line", "--assert=plain", "--import-mode=importlib"),
    *("-p", "no:cacheprovider", "-p", "pytest_asyncio.plugin", "-o", "asyncio_mode=auto"),
    *("-o", "asyncio_default_fixture_loop_scope=function"),
    # These take long, and check nothing of the rules that a quick test does not.
    *("-k", "not (huge or five_hundred or window_counts or llamacpp or embedded)"),
]


class Outcome(NamedTuple):
    """How many mutants there were, and what each survivor changed."""

    mutants: int
    survivors: list[str]


def copy_project(folder):
    skipped = shutil.ignore_patterns("__pycache__")
    for name in ("engine", "data"):
        shutil.copytree(ROOT / name, folder / "tauglich" / name, ignore=skipped)
    for name in ("engine", "support"):
        shutil.copytree(ROOT / "tests" / name, folder / "tests" / name, ignore=skipped)
    shutil.copy(ROOT / "tests/conftest.py", folder / "tests")
    # Regular packages, so that they win over the installed one and the checkout.
    (folder / "tauglich/__init__.py").touch()
    (folder / "tests/__init__.py").touch()


def tests_of(target):
    return [f"tests/engine/{name}" for name in target.tests]
