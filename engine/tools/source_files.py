"""The files that decide how a user's code behaves: its imports, and what `watch` names.

None of that code is run to find them.
"""

import ast
import glob
import hashlib
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from tauglich.engine.errors import InputError

SCRIPT_SUFFIXES = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")

_INSTALLED = frozenset({"site-packages", "dist-packages"})
_RELATIVE_IMPORT = re.compile(r"""\b(?:from|import|require)\s*\(?\s*["'`](\.\.?/[^"'`\n]*)["'`]""")


def sources_from(entries: Iterable[Path], roots: Sequence[Path]) -> list[str]:
    """The texts of these files and of all that they import, the same wherever the project lies.

    Python modules are sought in `roots`, as on a search path. Installed packages are left out.
    """
    roots = [root for root in roots if not is_installed(root)]
    texts: dict[Path, str] = {}
    waiting = list(entries)
    while waiting:
        file = waiting.pop().resolve()
        if file not in texts:
            texts[file] = text = source_in(file)
            if file.suffix in SCRIPT_SUFFIXES:
                waiting += _script_imports(file, text)
            else:
                waiting += _python_imports(file, text, roots)
    return sorted(texts.values())


def module_files(name: str, roots: Iterable[Path]) -> list[Path]:
    """What importing `a.b` runs: the file of `a`, then that of `a.b`."""
    parts = name.split(".")
    stems = [root.joinpath(*parts[:end]) for root in roots for end in range(1, len(parts) + 1)]
    return existing(file for stem in stems for file in (f"{stem}.py", stem / "__init__.py"))


def is_installed(path: Path) -> bool:
    return not _INSTALLED.isdisjoint(path.parts)


def source_in(file: Path) -> str:
    """The same with any line ending. A file that cannot be read fails later, when it is run."""
    try:
        return file.read_text("utf-8-sig", errors="replace").rstrip()
    except OSError:
        return ""


def _python_imports(file: Path, text: str, roots: Sequence[Path]) -> Iterator[Path]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except (SyntaxError, ValueError):
        # A server may be written for a newer Python than ours. Its import lines still parse.
        statements = re.findall(r"^[ \t]*((?:from \S+ )?import (?:\([^)]*\)|.+))", text, re.M)
        for statement in set(statements) - {text}:
            yield from _python_imports(file, statement, roots)
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names, places = [alias.name for alias in node.names], roots
        elif isinstance(node, ast.ImportFrom):
            # Each name may be a module, and any other stands in the package's own file.
            names = [f"{node.module or ''}.{alias.name}".lstrip(".") for alias in node.names]
            places = file.parents[node.level - 1 : node.level] if node.level else roots
            names += ["__init__"] if node.level else []
        else:
            continue
        for name in names:
            if not name.startswith("tauglich."):  # An update of ours is no change to a tool.
                yield from module_files(name, places)


def _script_imports(file: Path, text: str) -> Iterator[Path]:
    for name in _RELATIVE_IMPORT.findall(text):
        path = file.parent / name
        # TypeScript names `store.js` and means `store.ts`.
        stems = (path, os.path.splitext(path)[0], path / "index")  # noqa: PTH122
        if "node_modules" not in name:
            yield from existing(f"{stem}{suffix}" for stem in stems for suffix in SCRIPT_SUFFIXES)


def existing(paths: Iterable[str | Path]) -> list[Path]:
    return [Path(path) for path in paths if os.path.isfile(path)]  # noqa: PTH113 (bears any name)


def watched_files(pattern: str, folder: Path) -> list[Path]:
    """A folder stands for all in it. Hidden files count only where the pattern names them."""
    names = [
        name
        for form in (pattern, f"{pattern}/**")
        for name in glob.glob(form, root_dir=folder, recursive=True)  # noqa: PTH207
    ]
    paths = (folder / name for name in sorted(set(names)) if "__pycache__" not in name)
    return [path for path in paths if path.is_file()]


def digest(file: Path) -> str:
    try:
        with file.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from None
