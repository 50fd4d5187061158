"""Files of lines that are written durably, and a reserve of disk space for a full disk."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from tauglich.engine.store.layout import open_private, sync_folder

_BLOCK = 1 << 16
_RESERVE_BYTES = 4 << 20


def whole_lines_length(path: Path) -> int:
    """Where the file's last finished line ends."""
    with contextlib.suppress(FileNotFoundError), path.open("rb", buffering=0) as file:
        for start in reversed(range(0, path.stat().st_size, _BLOCK)):
            file.seek(start)
            if (found := file.read(_BLOCK).rfind(b"\n")) >= 0:
                return start + found + 1
    return 0


def whole_lines(path: Path) -> Iterator[bytes]:
    with contextlib.suppress(FileNotFoundError), path.open("rb", 16 * _BLOCK) as file:
        yield from (line for line in file if line.endswith(b"\n"))


class LineFile:
    """Opening it cuts off a last line that a crash left unfinished."""

    def __init__(self, path: Path) -> None:
        self._descriptor = open_private(path)
        self.length = whole_lines_length(path)
        if self.length < os.fstat(self._descriptor).st_size:
            os.ftruncate(self._descriptor, self.length)

    def append(self, lines: bytes) -> None:
        """Add all of the lines durably, or none of them."""
        if not lines:
            return
        try:
            written = 0
            while written < len(lines):  # A full disk gives a short count first, then an error.
                written += os.pwrite(self._descriptor, lines[written:], self.length + written)
            os.fsync(self._descriptor)
        except OSError:
            os.ftruncate(self._descriptor, self.length)
            raise
        self.length += len(lines)

    def close(self) -> None:
        os.close(self._descriptor)


def replace_durably(path: Path, lines: Iterable[bytes]) -> None:
    """After a crash, the file has all of its old lines or all of the new ones."""
    draft = path.with_name(f"{path.name}.new")
    try:
        with os.fdopen(open_private(draft), "wb") as file:
            file.truncate()
            file.writelines(lines)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)


def hold_reserve(path: Path) -> None:
    """Set space aside, or as much of it as leaves the run some room to start."""
    disk = os.statvfs(path.parent)
    size = min(_RESERVE_BYTES, disk.f_bavail * disk.f_frsize // 2)
    descriptor = open_private(path)
    try:
        with contextlib.suppress(OSError):
            if hasattr(os, "posix_fallocate"):
                os.posix_fallocate(descriptor, 0, size)
            else:
                os.write(descriptor, bytes(size))
    finally:
        os.close(descriptor)
