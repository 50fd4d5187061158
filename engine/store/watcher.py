"""Notices which runs have changed, without reading them and without visiting them all."""

import os
import threading
import time
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from tauglich.engine.errors import StorageError
from tauglich.engine.store import layout
from tauglich.engine.store.removed_runs import being_removed
from tauglich.engine.store.rows import Source

# Other programs, such as rsync, do not announce what they change.
_FULL_LOOK_SECONDS = 10.0
_SEAM_BYTES = 4096


class RunFiles(NamedTuple):
    folder: str
    source: Source
    length: int  # Of the journal, as far as it may be read.
    size: int
    modified: int
    running: bool
    excluded: bool
    overrulings: tuple[int, int] | None = None  # The size and the time of that file.


Runs = Mapping[str, RunFiles]


class Progress(Struct, frozen=True):
    """How far a journal has been read, and how it looked then."""

    run_id: str
    offset: int
    seen: int  # Its length, which a torn last line puts past `offset`.
    modified: int
    seam: int  # A checksum of the bytes before `offset`.

    @classmethod
    def at(cls, run_id: str, offset: int, run: RunFiles) -> "Progress":
        return cls(run_id, offset, max(offset, run.length), run.modified, _seam(run, offset))

    def holds_for(self, run: RunFiles) -> bool:
        """Whether the journal has only grown since. One that was damaged or mended has not."""
        if run.modified == self.modified:
            return run.size >= self.offset or run.running
        has_grown = run.running or run.size > self.offset
        return has_grown and _seam(run, self.offset) == self.seam


def _seam(run: RunFiles, offset: int) -> int:
    try:
        with Path(run.folder, layout.JOURNAL).open("rb", buffering=0) as journal:
            start = journal.seek(max(0, offset - _SEAM_BYTES))
            return zlib.crc32(journal.read(offset - start))
    except OSError:
        return -1


class RunWatcher:
    def __init__(self, home: Path, shipped: Path | None) -> None:
        self._folder = layout.runs_folder(home)
        self._shipped = _look_at_all(shipped, "shipped") if shipped else {}
        self._runs: Runs = self._shipped
        self._folder_time: float | None = None
        self._looked_at = 0.0
        self._lock = threading.Lock()

    def look(self) -> Runs:
        """The runs as they are now. While nothing changes, this is the very same object."""
        with self._lock:
            now, folder_time = time.time(), _modified(self._folder)
            settled = folder_time == self._folder_time and (
                folder_time + _settling_seconds(folder_time) < self._looked_at
            )
            if settled and 0 <= now - self._looked_at < _FULL_LOOK_SECONDS:
                runs = self._with_live_runs_updated()
            else:
                runs = self._shipped | _look_at_all(self._folder, "local")
                self._folder_time, self._looked_at = folder_time, now
            if runs != self._runs:
                self._runs = runs
            return self._runs

    def _with_live_runs_updated(self) -> Runs:
        live = {
            run_id: _look_at(run.folder, run.source) or run
            for run_id, run in self._runs.items()
            if run.running
        }
        return {**self._runs, **live} if live else self._runs


def _settling_seconds(file_time: float) -> float:
    """File times move in steps, so a folder that changed this recently may again, unnoticed."""
    return 2.0 if file_time.is_integer() else 0.05


def _modified(folder: Path) -> float:
    try:
        return folder.stat().st_mtime
    except OSError:
        return 0.0


def _look_at_all(parent: Path, source: Source) -> dict[str, RunFiles]:
    removed = being_removed(parent)
    try:
        entries = [entry for entry in os.scandir(parent) if not entry.name.startswith(".")]
    except FileNotFoundError:
        return {}
    except OSError as error:
        advice = "Set TAUGLICH_HOME to a folder that you can read."
        raise StorageError(f"Cannot read {parent}: {error.strerror}. {advice}") from error
    runs = {entry.name: run for entry in entries if (run := _look_at(entry.path, source))}
    removed |= being_removed(parent)  # A removal may have ended meanwhile, or begun.
    return {name: run for name, run in runs.items() if name not in removed}


def _look_at(folder: str, source: Source) -> RunFiles | None:
    # The lock comes first: a worker that ends in between must not look as if it had died.
    synced = layout.synced_length(folder)
    try:
        status = os.stat(f"{folder}/{layout.JOURNAL}")  # noqa: PTH116 (Path is 5x slower)
    except OSError:
        return None
    size = status.st_size
    length = size if synced is None else min(size, synced)
    excluded = os.access(f"{folder}/{layout.EXCLUDED}", os.F_OK)
    grades = _size_and_time(f"{folder}/{layout.OVERRULINGS}")
    running = synced is not None
    return RunFiles(folder, source, length, size, status.st_mtime_ns, running, excluded, grades)


def _size_and_time(file: str) -> tuple[int, int] | None:
    try:
        status = os.stat(file)  # noqa: PTH116
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
