"""From a `command` as the user wrote it to the process that is started for one world."""

import os
import re
import shutil
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from tauglich.engine.config.secrets import VARIABLE
from tauglich.engine.config.tools import McpConfig
from tauglich.engine.errors import InputError
from tauglich.engine.tools.source_files import (
    SCRIPT_SUFFIXES,
    digest,
    existing,
    module_files,
    sources_from,
)

WORLD = "{world}"

# Beside the few that the SDK passes on. Without them, npx and uvx fail in company networks.
_INHERITED = re.compile(
    r"LANG|LC_\w+|TZ|TMPDIR|SSL_CERT_(FILE|DIR)|REQUESTS_CA_BUNDLE|NODE_EXTRA_CA_CERTS"
    r"|(?i:(https?|no)_proxy)"
)
_INTERPRETER = re.compile(r"(python[\d.]*|node|npx|uvx?|deno|bun|java|ruby|docker|(ba)?sh|env)")
# Any other file that a command names may be one that the server writes to.
_UNFOLLOWED_CODE = frozenset({".rb", ".sh", ".php", ".pl", ".lua", ".go", ".java", ".jar", ".dll"})
_OPTION = re.compile(r"(--?[\w-]+=)?(.*)", re.DOTALL)
# Frozen, since a change would part a tool from its results. `secrets.py` says what is secret.
_UNHASHED = re.compile(r"key|token|secret|passw|authorization|cookie", re.IGNORECASE)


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
    env["COLUMNS"] = "500"  # A log that wraps its lines would split a key, and so unmask it.
    env |= {name: filled(value) for name, value in server.env.items()}
    cwd = folder / Path(filled(working_folder(server))).expanduser()
    if not cwd.is_dir():
        raise InputError(f"the folder {cwd} does not exist. Correct `cwd`.")
    if _module_files(arguments, [folder]):
        env.setdefault("PYTHONPATH", str(folder))
    if cwd != folder:
        arguments = [_anchored(argument, folder) for argument in arguments]
    return Launch([_find(program, folder, {**environment, **env}), *arguments], cwd, env)


def expand(text: str, environment: Mapping[str, str]) -> str:
    for name in VARIABLE.findall(text):
        if name not in environment:
            raise InputError(f"{name} is not set. Set it in the environment or in .env.")
    return VARIABLE.sub(lambda found: environment[found[1]], text)


def hashed_settings(settings: Mapping[str, str]) -> dict[str, str]:
    """The variables or headers that are part of a server's fingerprint."""
    return {name: value for name, value in settings.items() if not _UNHASHED.search(name)}


def working_folder(server: McpConfig) -> str:
    """A server that is not told where its world is starts in it, so that its files land there."""
    told = any(WORLD in text for text in [*(server.command or ()), *server.env.values()])
    return server.cwd or ("." if told else WORLD)


def launch_identity(server: McpConfig, folder: Path) -> object:
    """The command and the project's code that it runs, the same on every machine."""
    return {
        "command": [_portable(word) for word in server.command or ()],
        "cwd": _portable(working_folder(server)),
        "env": {name: _portable(value) for name, value in hashed_settings(server.env).items()},
        "code": _code(server, folder),
    }


def _code(server: McpConfig, folder: Path) -> list[str]:
    program, *arguments = server.command or [""]
    words = [_split(argument)[1] for argument in arguments]
    # `uv --directory tickets run server.py` names the folder in which its file is.
    places = [folder / Path(name).expanduser() for name in (".", server.cwd or ".")]
    places += [folder / word for word in words if os.path.isdir(folder / word)]  # noqa: PTH112
    named = existing(place / word for place in dict.fromkeys(places) for word in words)
    is_own = not _INTERPRETER.fullmatch(Path(program).name)
    programs = existing([folder / Path(program).expanduser()] if is_own else [])
    scripts = [file for file in programs + named if _is_script(file)]
    search_path = [folder / name for name in server.env.get("PYTHONPATH", "").split(os.pathsep)]
    roots = [*search_path, *places, *(place / "src" for place in places)]
    entries = scripts + _module_files(arguments, roots)
    others = programs + [file for file in named if file.suffix in _UNFOLLOWED_CODE]
    sources = sources_from(entries, [*(file.resolve().parent for file in scripts), *roots])
    return sources + [digest(file) for file in others if file not in scripts]


def _is_script(file: Path) -> bool:
    if file.suffix or not os.access(file, os.R_OK):
        return file.suffix in (".py", *SCRIPT_SUFFIXES)
    with file.open("rb") as content:
        return content.read(2) == b"#!"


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


def _module_files(arguments: list[str], roots: list[Path]) -> list[Path]:
    """What `-m package.module` runs first, if it lies in one of the folders."""
    if "-m" not in arguments[:-1]:
        return []
    return module_files(f"{arguments[arguments.index('-m') + 1]}.__main__", roots)


def _portable(word: str) -> str:
    option, value = _split(word)
    return option + Path(value).name if value.startswith("/") else word
