"""Finds the user's code behind `module:name`, for a `python` check or a Python tool."""

import importlib.util
import sys
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

from tauglich.engine.errors import suggest
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.tools.deadlines import describe
from tauglich.engine.tools.source_files import module_files, source_in, sources_from

# Whoever plans for another folder than the process's own names it here.
working_folder: ContextVar[Path | None] = ContextVar("working_folder", default=None)
# What users' code has added to its search path, in the processes that run it.
further_folders: dict[Path, None] = {}


def sources_of(reference: str, folder: Path | None) -> list[str]:
    """The texts of the module and of the project's files that it imports. None of it is run."""
    name = reference.partition(":")[0]
    root = _root(name, _nearby(folder)) or _root(name, [*_installed(name), *further_folders])
    if root is None:
        return []
    projects = [folder, folder / "src"] if folder else []
    return sources_from(module_files(name, [root]), [root, *projects])


def load(reference: str, folder: Path | None) -> Callable[..., object]:
    """Look in the folder and the working folder, if given one, then among installed modules.

    This runs the code, so it is only for the processes in `hosted/`.
    """
    name, _, attribute = reference.partition(":")
    root = _root(name, _nearby(folder))
    if root is None and name.endswith(".py"):
        raise ValueError(f"Name the module without `.py`: {name.removesuffix('.py')}:{attribute}")
    # Bytecode would count as current after an edit of the same length in the same second.
    wrote_none, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        if root is None:
            module = import_module(name)
        else:
            path = module_files(name, [root])[-1]
            module = _import_file(name, root, path, source_in(path))
    except (Exception, SystemExit) as error:
        fix = "Mend it."
        if root is None and folder and isinstance(error, ModuleNotFoundError):
            fix = f"Put {name.replace('.', '/')}.py beside this file."
        raise ValueError(f"{name} cannot be imported: {describe(error)}. {fix}") from None
    finally:
        sys.dont_write_bytecode = wrote_none
    function: Callable[..., object] | None = getattr(module, attribute, None)
    if not callable(function):
        known = [key for key, value in vars(module).items() if callable(value)]
        raise ValueError(f"{name} has no function {attribute!r}. {suggest(attribute, known)}")
    return function


def _nearby(folder: Path | None) -> list[Path]:
    return [folder, working_folder.get() or Path.cwd()] if folder else []


def _installed(module: str) -> list[Path]:
    try:
        spec = importlib.util.find_spec(module.partition(".")[0])
    except ValueError:
        return []
    if spec is None:
        return []
    return [Path(place).parent for place in spec.submodule_search_locations or [spec.origin or ""]]


def _root(module: str, folders: list[Path]) -> Path | None:
    """The first of the folders that holds the module."""
    stem = module.replace(".", "/")
    for folder in folders:
        if (folder / f"{stem}.py").is_file() or (folder / stem / "__init__.py").is_file():
            return folder
    return None


@cache
def _import_file(name: str, root: Path, path: Path, source: str) -> ModuleType:
    """Under a name of its own, since two folders may each have a `checks.py`."""
    if str(root) not in sys.path:
        sys.path.append(str(root))  # For the modules that it imports in turn.
    module = ModuleType(f"{name}_{fingerprint(str(path), source)}")
    module.__file__ = str(path)
    module.__package__ = name if path.name == "__init__.py" else name.rpartition(".")[0]
    sys.modules[module.__name__] = module
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module
