"""From a `command` as the user wrote it to the process that is started for one world."""

import hashlib
import os
import re
import shutil
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from tauglich.engine.config.tools import McpConfig
from tauglich.engine.errors import InputError
from tauglich.engine.tools.variables import expand, without_secrets

WORLD = "{world}"

# Beside the few that the SDK passes on. Without them, npx and uvx fail in company networks.
_INHERITED = re.compile(
    r"LANG|LC_\w+|TZ|TMPDIR|SSL_CERT_(FILE|DIR)|REQUESTS_CA_BUNDLE|NODE_EXTRA_CA_CERTS"
    r"|(?i:(https?|no)_proxy)"
)
_INTERPRETER = re.compile(r"(python[\d.]*|node|npx|uvx?|deno|bun|java|ruby|docker|(ba)?sh|env)")
_OPTION = re.compile(r"(--?[\w-]+=)?(.*)", re.DOTALL)


@dataclass(frozen=True)
class Launch:
    command: list[str]
    cwd: Path
    env: dict[str, str]


def plan_launch(
    server: McpConfig, folder: Path, environment: Mapping[str, str], world: Path
) -> Launch:
    """`folder` is the configuration's. Raises `InputError` for a program that is not there."""

    def filled(text: str) -> str:
        return expand(text.replace(WORLD, str(world)), environment)

    program, *arguments = map(filled, server.command or ())
    env = {name: value for name, value in environment.items() if _INHERITED.fullmatch(name)}
    env |= {name: filled(value) for name, value in server.env.items()}
    cwd = folder / Path(filled(working_folder(server))).expanduser()
    if not cwd.is_dir():
        raise InputError(f"the folder {cwd} does not exist. Correct `cwd`.")
    if _module_files(arguments, folder):
        env.setdefault("PYTHONPATH", str(folder))
    if cwd != folder:
        arguments = [_anchored(argument, folder) for argument in arguments]
    return Launch([_find(program, folder, {**environment, **env}), *arguments], cwd, env)


def working_folder(server: McpConfig) -> str:
    """A server that is not told where its world is starts in it, so that its files land there."""
    told = any(WORLD in text for text in [*(server.command or ()), *server.env.values()])
    return server.cwd or ("." if told else WORLD)


def launch_identity(server: McpConfig, folder: Path) -> object:
    """The command and the files that it names, the same on every machine."""
    program, *arguments = server.command or [""]
    named = [_split(argument)[1] for argument in arguments]
    if "/" in program and not _INTERPRETER.fullmatch(Path(program).name):
        named.append(program)
    files = [folder / name for name in named if os.path.isfile(folder / name)]  # noqa: PTH113
    return {
        "command": [_portable(word) for word in (program, *arguments)],
        "cwd": _portable(working_folder(server)),
        "env": {name: _portable(value) for name, value in without_secrets(server.env).items()},
        "files": [_digest(file) for file in files + _module_files(arguments, folder)],
    }


def _find(program: str, folder: Path, environment: Mapping[str, str]) -> str:
    path = environment.get("PATH")
    if program in ("python", "python3"):
        return _python(folder, environment)
    local = folder / Path(program).expanduser()
    if found := ("/" not in program and shutil.which(program, path=path)) or shutil.which(local):
        return str(found)
    if local.is_file():
        raise InputError(f"{local} is not executable. Put its interpreter first in `command`.")
    raise InputError(f"there is no program {program!r}. Install it, or correct `command`.")


def _python(folder: Path, environment: Mapping[str, str]) -> str:
    """The active virtual environment's, else the project's, else the one that runs tauglich."""
    for home in (environment.get("VIRTUAL_ENV"), folder / ".venv"):
        if home and (python := Path(home, "bin", "python")).exists():
            return str(python)
    # Installed as an application, tauglich has an environment without the user's libraries.
    if any(Path(sys.prefix, mark).exists() for mark in ("pipx_metadata.json", "uv-receipt.toml")):
        return shutil.which("python3", path=environment.get("PATH")) or sys.executable
    return sys.executable


def _split(argument: str) -> tuple[str, str]:
    """`--config=a.toml` is an option and its value."""
    option, value = _OPTION.findall(argument)[0]
    return option, value


def _anchored(argument: str, folder: Path) -> str:
    """Made absolute if it names a file, or with a slash a folder. `.` stays where it starts."""
    option, value = _split(argument)
    names_path = os.path.exists if "/" in value else os.path.isfile  # Both bear any text.
    return f"{option}{folder / value}" if names_path(folder / value) else argument


def _module_files(arguments: list[str], folder: Path) -> list[Path]:
    """The source behind `-m package.module`, if it lies in the folder."""
    if "-m" not in arguments[:-1]:
        return []
    top = arguments[arguments.index("-m") + 1].partition(".")[0]
    if not top.isidentifier():
        return []
    return sorted([*folder.glob(f"{top}.py"), *folder.glob(f"{top}/**/*.py")])


def _portable(word: str) -> str:
    option, value = _split(word)
    return option + Path(value).name if value.startswith("/") else word


def _digest(file: Path) -> str:
    try:
        with file.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from None
