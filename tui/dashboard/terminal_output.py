"""A terminal that may vanish at any moment, as it does when an SSH connection drops."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class _HangUpSafeFile(io.FileIO):
    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return super().write(data)
        except OSError:
            # Later output, such as the summary after the dashboard, must not fail either.
            with Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), self.fileno())
            return len(memoryview(data))


@contextmanager
def drawing_on_stdout() -> Iterator[None]:
    """Textual draws on `sys.__stderr__`, and hangs for good once a write to it has failed."""
    raw = _HangUpSafeFile(sys.stdout.fileno(), "w", closefd=False)
    original = sys.__stderr__
    sys.__stderr__ = io.TextIOWrapper(io.BufferedWriter(raw), "utf-8", "replace")  # type: ignore[misc]
    try:
        yield
    finally:
        sys.__stderr__ = original  # type: ignore[misc]
