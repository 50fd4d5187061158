"""Writes exported files: whole or not at all, and never over the history."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from tauglich.engine import paths
from tauglich.engine.errors import InputError
from tauglich.engine.store.layout import PRUNE_LOCK
from tauglich.engine.store.removed_runs import LOG

_OWN_FOLDERS = ("runs", "approvals", "calibrations", "gates")
_OWN_FILES = ("history.duckdb", "history.duckdb.wal", "history.lock", PRUNE_LOCK, LOG)


def check_target(path: Path) -> None:
    """Refuse a place at which tauglich keeps its results."""
    home, target = paths.home(), path.resolve()
    if any(target.is_relative_to((home / name).resolve()) for name in _OWN_FOLDERS + _OWN_FILES):
        raise InputError(f"{path} belongs to the history itself. Choose another file.")


def write_text(pieces: Iterable[str], path: Path) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.writelines(pieces)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to. If all goes well, that file takes the place of `path`."""
    from tempfile import TemporaryDirectory

    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a regular file. Name a file to write.")
    try:
        with TemporaryDirectory(prefix=".tauglich-", dir=path.absolute().parent) as folder:
            draft = Path(folder) / path.name
            yield draft
            draft.chmod(0o600)
            draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
