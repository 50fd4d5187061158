"""Makes and removes the folders of worlds, and finds those that a killed process left behind.

While a process has any, it holds the lock on a file beside them. The file's name ends in a mark,
with which the random part of each folder's name begins.
"""

import atexit
import contextlib
import fcntl
import os
import shutil
import stat
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from random import SystemRandom
from string import ascii_lowercase, digits
from typing import TypeVar

FOLDER_PREFIX = "tauglich-world-"  # Eight letters and digits follow.
_LOCK_PREFIX = "tauglich-lock-"
_MARK_LENGTH = 4

_Made = TypeVar("_Made")


@dataclass
class _Claim:
    file: Path
    descriptor: int
    folders: set[Path] = field(default_factory=set)


_claims: dict[str, _Claim] = {}  # By temporary folder.
_unremoved: set[Path] = set()
_turn = threading.RLock()


def make() -> Path:
    with _turn:
        try:
            claim = _claim(tempfile.gettempdir())
            folder, _ = _create(_stem_of_folders(claim.file), lambda path: path.mkdir(0o700))
            claim.folders.add(folder)
            return folder
        finally:
            _give_up_unused_claims()


@atexit.register
def remove(folder: Path | None = None) -> None:
    """Removing a folder takes descriptors too, so what stays is tried again with the next."""
    with _turn:
        _unremoved.update(filter(None, [folder]))
        for gone in list(filter(_remove_tree, _unremoved)):
            _unremoved.discard(gone)
            for claim in _claims.values():
                claim.folders.discard(gone)
        _give_up_unused_claims()


def remove_abandoned() -> None:
    """Only this user's, and only where no living process holds the lock."""
    with contextlib.suppress(OSError):
        for file in Path(tempfile.gettempdir()).glob(_LOCK_PREFIX + "?" * _MARK_LENGTH):
            with contextlib.suppress(OSError):
                _remove_if_abandoned(file)


def _remove_if_abandoned(file: Path) -> None:
    if not _is_own(file, stat.S_ISREG):
        return
    with file.open("r+b") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        stem = _stem_of_folders(file).name
        folders = [
            folder
            for folder in file.parent.glob(FOLDER_PREFIX + "?" * 2 * _MARK_LENGTH)
            if folder.name.startswith(stem) and _is_own(folder, stat.S_ISDIR)
        ]
        if not [folder for folder in folders if not _remove_tree(folder)]:
            file.unlink()


def _is_own(path: Path, is_of_kind: Callable[[int], bool]) -> bool:
    status = path.lstat()
    return status.st_uid == os.getuid() and is_of_kind(status.st_mode)


def _claim(temporary: str) -> _Claim:
    if temporary not in _claims:
        flags = os.O_RDWR | os.O_CREAT | os.O_EXCL
        stem = Path(temporary).resolve() / _LOCK_PREFIX
        claim = _claims[temporary] = _Claim(*_create(stem, lambda at: os.open(at, flags, 0o600)))
        # Without locks in this file system, nobody can take its folders for abandoned either.
        with contextlib.suppress(OSError):
            fcntl.flock(claim.descriptor, fcntl.LOCK_EX)
    return _claims[temporary]


def _give_up_unused_claims() -> None:
    for temporary in [temporary for temporary, claim in _claims.items() if not claim.folders]:
        claim = _claims.pop(temporary)
        with contextlib.suppress(OSError):
            claim.file.unlink()
        os.close(claim.descriptor)


def _stem_of_folders(lock: Path) -> Path:
    return lock.with_name(FOLDER_PREFIX + lock.name.removeprefix(_LOCK_PREFIX))


def _create(stem: Path, create: Callable[[Path], _Made]) -> tuple[Path, _Made]:
    while True:
        mark = "".join(SystemRandom().choices(ascii_lowercase + digits, k=_MARK_LENGTH))
        with contextlib.suppress(FileExistsError):
            path = stem.with_name(stem.name + mark)
            return path, create(path)


def _remove_tree(root: Path) -> bool:
    """Tell whether it is gone."""
    with contextlib.suppress(OSError):
        shutil.rmtree(root, ignore_errors=True)
        if root.exists():  # A tool left a folder that it may not write to.
            root.chmod(stat.S_IRWXU)
            for folder, children, _ in os.walk(root):
                for child in (Path(folder, name) for name in children):
                    if not child.is_symlink():
                        child.chmod(stat.S_IRWXU)
            shutil.rmtree(root, ignore_errors=True)
    return not os.path.lexists(root)
