"""Where a run's files are, and what they tell without being read."""

import contextlib
import fcntl
import math
import os
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from tauglich.engine.errors import InputError, StorageError
from tauglich.engine.records import RunStarted
from tauglich.engine.store.opening import read_start
from tauglich.engine.store.projects import is_project, project_of
from tauglich.engine.store.removed_runs import being_removed, refuse_removed

JOURNAL = "journal.jsonl"
TRANSCRIPTS = "transcripts.jsonl"
LOCK = "lock"
RESERVE = "reserve"
EXCLUDED = "excluded"
OVERRULINGS = "overrulings.jsonl"
PRUNE_LOCK = "prune.lock"
CALIBRATION = "calibration-"  # How the id of a calibration starts.

_SYNCED_BYTES = 8


def runs_folder(home: Path) -> Path:
    return home / "runs"


def run_folder(home: Path, run_id: str) -> Path:
    """Calibrations lie apart, where the history never reads them."""
    return (home / "calibrations" if run_id.startswith(CALIBRATION) else runs_folder(home)) / run_id


def tries_folder(home: Path) -> Path:
    return home / "tries"


def is_try(home: Path, trial_file: Path | str) -> bool:
    """Whether `tauglich try` wrote it. Nothing in it grades the task, so its runs are excluded."""
    return Path(trial_file).parent == tries_folder(home)


def new_id() -> str:
    """Random throughout, so that a short prefix is unique, and long enough for millions."""
    return os.urandom(8).hex()


def run_ids(home: Path) -> list[str]:
    """Every run that has a journal, in no particular order."""
    runs = runs_folder(home)
    removed = being_removed(runs)
    found = (path.parent.name for path in runs.glob(f"[!.]*/{JOURNAL}"))
    return [run for run in found if run not in removed]


def _calibration_ids(home: Path) -> list[str]:
    return [path.parent.name for path in home.glob(f"calibrations/{CALIBRATION}*/{JOURNAL}")]


def starts_in_order(home: Path, ids: list[str]) -> list[tuple[str, RunStarted]]:
    """The runs with a readable journal, the oldest first, as `runs.sql` ranks them."""
    starts = [(run, start) for run in ids if (start := read_start(run_folder(home, run) / JOURNAL))]
    return sorted(starts, key=lambda pair: (pair[1].position, pair[1].at, pair[0]))


def next_place(home: Path, at: float) -> float:
    """A place after every run so far, whatever the clock says now or said then."""
    starts = starts_in_order(home, run_ids(home) + _calibration_ids(home))
    return max(at, math.nextafter(starts[-1][1].position, math.inf)) if starts else at


def _latest(home: Path, ids: list[str], running_first: bool) -> str:
    """Inside a project, the runs of other projects come last."""
    if not (starts := starts_in_order(home, ids)):
        raise InputError("There are no runs yet. Start one with `tauglich run -m MODEL`.")
    here = project_of(".")

    @cache
    def is_ours(folder: str) -> bool:
        project = project_of(folder)
        return project == here or not (is_project(here) and is_project(project))

    def preference(pair: tuple[str, RunStarted]) -> tuple[bool, bool]:
        return is_ours(pair[1].folder), running_first and is_running(run_folder(home, pair[0]))

    return max(reversed(starts), key=preference)[0]


def find_run(
    home: Path, prefix: str | None, *, or_calibration: bool = False, running_first: bool = False
) -> str:
    """The one run whose id starts with `prefix`, or with None the one that started last."""
    known = run_ids(home) + (_calibration_ids(home) if or_calibration else [])
    if prefix is None:
        return _latest(home, known, running_first)
    if prefix in known:
        return prefix
    matches = sorted(run for run in known if prefix and run.startswith(prefix))
    if not matches:
        refuse_removed(home, prefix)
        raise InputError(f"No run's id starts with {prefix!r}. `tauglich runs` lists them.")
    if len(matches) > 1:
        some = ", ".join(matches[:5])
        raise InputError(
            f"{len(matches)} runs start with {prefix!r} ({some}). Give more of the id."
        )
    return matches[0]


def refuse_if_removed(folder: Path) -> None:
    """Raises `RemovedError` for a run that a prune has taken since somebody chose it."""
    if not (folder / JOURNAL).exists() or folder.name in being_removed(folder.parent):
        refuse_removed(folder.parent.parent, folder.name)


@contextlib.contextmanager
def changing(folder: Path) -> Iterator[None]:
    """Whoever begins to change a run waits for a prune, and then learns if that has taken it."""
    with locked(folder.parent.parent / PRUNE_LOCK, fcntl.LOCK_SH):
        refuse_if_removed(folder)
        yield


def holding_off_changes(home: Path) -> contextlib.AbstractContextManager[None]:
    """For a prune or an import. Meanwhile, nobody begins `changing` a run."""
    return locked(home / PRUNE_LOCK, fcntl.LOCK_EX)


@contextlib.contextmanager
def locked(path: Path, mode: int) -> Iterator[None]:
    """It waits for the lock, however long that takes."""
    lock = open_private(path)
    try:
        fcntl.flock(lock, mode)
        yield
    finally:
        os.close(lock)


def is_running(folder: Path) -> bool:
    return synced_length(folder) is not None


def synced_length(folder: Path | str) -> int | None:
    """How much of the journal its worker has made durable. None if no worker has the run."""
    try:
        lock = os.open(f"{folder}/{LOCK}", os.O_RDONLY)
    except OSError:
        return None
    try:
        if try_lock(lock, fcntl.LOCK_SH):
            return None
        return int.from_bytes(os.pread(lock, _SYNCED_BYTES, 0), "little")
    finally:
        os.close(lock)


def publish_synced_length(lock: int, length: int) -> None:
    os.pwrite(lock, length.to_bytes(_SYNCED_BYTES, "little"), 0)


def take_lock(folder: Path) -> int:
    """Become the run's one writer, for as long as the returned descriptor is open."""
    lock = open_private(folder / LOCK)
    while not try_lock(lock, fcntl.LOCK_EX):
        # A probe shares the lock for an instant, and only a writer keeps it from being shared.
        if not try_lock(lock, fcntl.LOCK_SH):
            os.close(lock)
            raise InputError(
                f"The run {folder.name} is still running. "
                f"Wait for it, or end it with `tauglich stop {folder.name}`."
            )
        fcntl.flock(lock, fcntl.LOCK_UN)
        time.sleep(0.001)
    return lock


def try_lock(descriptor: int, mode: int) -> bool:
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def open_private(path: Path) -> int:
    return os.open(path, os.O_RDWR | os.O_CREAT, 0o600)


def sync_folder(folder: Path) -> None:
    """Make the folder's entries durable, which syncing a file in it does not."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def announce_change(folder: Path) -> None:
    """Tell readers to look at this run again. They watch the time of the folder above it."""
    os.utime(folder.parent)


def set_excluded(home: Path, run_id: str, excluded: bool) -> None:
    """Keep a run out of the matrix and the standings, or let it back in."""
    folder = run_folder(home, run_id)
    try:
        with changing(folder):
            if excluded:
                os.close(open_private(folder / EXCLUDED))
            else:
                (folder / EXCLUDED).unlink(missing_ok=True)
        sync_folder(folder)
        announce_change(folder)
    except OSError as error:
        raise StorageError(f"Cannot change the run in {folder}: {error.strerror}.") from error
