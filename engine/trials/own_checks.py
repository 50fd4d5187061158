"""Finds the function behind a `python: module:function` check."""

import importlib.util
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

from tauglich.engine.errors import suggest
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.trials.deadlines import describe
from tauglich.engine.trials.episode import Episode

OwnCheck = Callable[[Episode], object]


def source_of(reference: str, trial_file: Path) -> str:
    """The text of the check's module, found without running any of it."""
    module = reference.partition(":")[0]
    path = _find(module, _nearby(trial_file)) or _find(module, _installed(module))
    return path.read_text("utf-8-sig", errors="replace").rstrip() if path else ""


def load(reference: str, trial_file: Path) -> OwnCheck:
    """Look beside the trial file, in the working folder, then among installed modules."""
    name, _, attribute = reference.partition(":")
    path = _find(name, _nearby(trial_file))
    try:
        if path is None:
            module = import_module(name)
        else:
            module = _import_file(name, path, source_of(reference, trial_file))
    except (Exception, SystemExit) as error:
        fix = "Mend it." if path else f"Put {name.replace('.', '/')}.py beside this file."
        raise ValueError(f"{name} cannot be imported ({describe(error)}). {fix}") from None
    function: OwnCheck | None = getattr(module, attribute, None)
    if not callable(function):
        known = [key for key, value in vars(module).items() if callable(value)]
        raise ValueError(f"{name} has no function {attribute!r}. {suggest(attribute, known)}")
    return function


def _nearby(trial_file: Path) -> list[Path]:
    return [trial_file.parent, Path.cwd()]


def _installed(module: str) -> list[Path]:
    try:
        spec = importlib.util.find_spec(module.partition(".")[0])
    except ValueError:
        return []
    if spec is None:
        return []
    return [Path(place).parent for place in spec.submodule_search_locations or [spec.origin or ""]]


def _find(module: str, folders: list[Path]) -> Path | None:
    stem = module.replace(".", "/")
    paths = (folder / name for folder in folders for name in (f"{stem}.py", f"{stem}/__init__.py"))
    return next((path for path in paths if path.is_file()), None)


@cache
def _import_file(name: str, path: Path, source: str) -> ModuleType:
    """Under a name of its own, since two folders may each have a `checks.py`."""
    is_package = path.name == "__init__.py"
    root = str(path.parents[name.count(".") + is_package])
    if root not in sys.path:
        sys.path.append(root)  # For the modules that it imports in turn.
    module = ModuleType(f"{name}_{fingerprint(str(path), source)}")
    module.__file__ = str(path)
    module.__package__ = name if is_package else name.rpartition(".")[0]
    sys.modules[module.__name__] = module
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module
