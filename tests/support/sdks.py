"""Installs MCP SDKs and other people's agents into a cache folder, each on its own."""

import fcntl
import os
import shutil
import subprocess
import sys
from datetime import date
from pathlib import Path

from tests.support.needs import lacking, need_program

SERVERS = Path(__file__).with_name("sdk_servers")
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "tauglich-tests")

# Old SDKs import a private name that later versions of pydantic have dropped.
_PYTHON = {
    "python-1.6": ["mcp==1.6.0", "pydantic<2.12"],
    "python-1.9": ["mcp==1.9.2", "pydantic<2.12"],
    "python-1": ["mcp>=1.30,<2"],
    "pydantic-ai": ["pydantic-ai-slim[mcp,openai]>=2.85,<3"],
    "openai-agents": ["openai-agents>=0.30,<0.31"],
}
_NODE = {"typescript": ["@modelcontextprotocol/sdk@1", "zod@4"], "codex": ["@openai/codex@0.177"]}


def command(name):
    """A name that ends in `-low` is the server on that SDK's low-level class."""
    sdk = name.removesuffix("-low")
    if sdk == "typescript":
        # Node looks for packages beside the script.
        Path("node_modules").unlink(missing_ok=True)
        Path("node_modules").symlink_to(node_modules("typescript"))
        shutil.copy(SERVERS / "tickets.mjs", ".")
        return [need_program("node"), "tickets.mjs", *(["low"] if sdk != name else [])]
    # tauglich itself runs on the SDK 2.
    python = sys.executable if sdk == "python-2" else python_with(sdk)
    return [python, str(SERVERS / ("tickets.py" if sdk == name else "tickets_low.py"))]


def python_with(sdk):
    uv, python = need_program("uv", "it is on PyPI"), str(CACHE / sdk / "bin" / "python")
    _install(
        sdk,
        [uv, "venv", "--no-project", "--clear", "--python", sys.executable, CACHE / sdk],
        [uv, "pip", "install", "--python", python, *_PYTHON[sdk]],
    )
    return python


def node_modules(name):
    npm, folder = need_program("npm", "it comes with nodejs"), CACHE / name
    quietly = ["--no-audit", "--no-fund", "--no-update-notifier", "--ignore-scripts"]
    _install(name, [npm, "install", "--prefix", folder, *quietly, *_NODE[name]])
    return folder / "node_modules"


def _install(name, *steps):
    """Once a week, so that the latest stays the latest, and by one process of the tests."""
    stamp, wanted = CACHE / name / "installed", f"{steps[-1][1:]} {date.today():%G-%V}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if stamp.exists() and stamp.read_text() == wanted:
            return
        shutil.rmtree(stamp.parent, ignore_errors=True)
        stamp.parent.mkdir()
        env = os.environ | {"UV_COMPILE_BYTECODE": "0"}  # The servers import a small part.
        for words in steps:
            done = subprocess.run(words, capture_output=True, text=True, env=env, timeout=150)
            if done.returncode:
                lacking(f"{name} cannot be installed here: {done.stderr[-500:]}")
        stamp.write_text(wanted)
