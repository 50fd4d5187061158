"""The product works when it is installed outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.needs import need_program

CHECKOUT = Path(__file__).parent.parent
SOURCES = ["engine", "tui", "trials", "packs", "data", "pyproject.toml", "README.md", "LICENSE"]

pytestmark = pytest.mark.timeout(600)


def call(*command, cwd=None, exits=0):
    env = {name: value for name, value in os.environ.items() if name != "UV_COMPILE_BYTECODE"}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == exits, done.stderr
    return done


def as_wheel(uv, source):
    call(uv, "build", "--wheel", cwd=source)
    return next((source / "dist").glob("*.whl"))


def as_git_url(uv, source):
    git = [need_program("git"), "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All of it"]):
        call(*git, *arguments, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("packaged", [as_wheel, as_git_url])
def test_the_demo_runs_with_no_extra_installed(packaged, tmp_path):
    uv = shutil.which("uv") or os.environ.get("UV") or need_program("uv", "pip install uv")
    source, environment = tmp_path / "source", tmp_path / "environment"
    source.mkdir()
    for name in SOURCES:
        copy = shutil.copytree if (CHECKOUT / name).is_dir() else shutil.copy
        copy(CHECKOUT / name, source / name)
    call(uv, "venv", "--python", sys.executable, environment)
    call(uv, "pip", "install", "--python", environment, packaged(uv, source))
    shutil.rmtree(source)
    tauglich = environment / "bin" / "tauglich"

    demo = json.loads(call(tauglich, "demo", "--scripted", "--json", exits=1).stdout)
    careful = [cell for cell in demo["matrix"] if cell["model"] == "reference/careful"]
    assert len(careful) == 5 and all(cell["passed"] == cell["total"] for cell in careful)
    assert "buero (pack, 25 prompts" in call(tauglich, "list").stdout
    assert '".[local]"' in call(tauglich, "demo", exits=2).stderr

    installed = next(environment.glob("lib/*/site-packages/tauglich"))
    for folder in SOURCES[:5]:
        for file in (CHECKOUT / folder).rglob("*.*"):
            assert file.suffix == ".pyc" or (installed / file.relative_to(CHECKOUT)).exists()
