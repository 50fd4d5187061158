"""A file of lines that only grows, and a reserve of disk space for when it no longer can."""

import contextlib
import os
from pathlib import Path

from tauglich.engine.store.layout import open_private

_BLOCK = 1 << 16
_RESERVE_BYTES = 4 << 20


class LineFile:
    """Opening it cuts off a last line that a crash left unfinished."""

    def __init__(self, path: Path) -> None:
        self._descriptor = open_private(path)
        size = os.fstat(self._descriptor).st_size
        self.length = self._end_of_last_line(size)
        if self.length < size:
            os.ftruncate(self._descriptor, self.length)

    def _end_of_last_line(self, end: int) -> int:
        while end > 0:
            start = max(0, end - _BLOCK)
            if (found := os.pread(self._descriptor, end - start, start).rfind(b"\n")) >= 0:
                return start + found + 1
            end = start
        return 0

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
