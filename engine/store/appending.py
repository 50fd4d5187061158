"""A file of lines that only grows, and a reserve of disk space for when it no longer can."""

import contextlib
import os
from pathlib import Path

from tauglich.engine.store.layout import open_private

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
