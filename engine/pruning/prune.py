"""Tells what a prune would remove and keep, and carries it out."""

import contextlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct
from msgspec.structs import asdict

from tauglich.engine.errors import InputError, StorageError
from tauglich.engine.gate.approvals import Approval, Approvals
from tauglich.engine.paths import SHIPPED_MEASUREMENTS
from tauglich.engine.pruning.dependencies import REASONS, Dependencies, Why
from tauglich.engine.records import now
from tauglich.engine.store import layout, transcripts
from tauglich.engine.store.history import History
from tauglich.engine.store.index import Index
from tauglich.engine.store.rehearsal import Rehearsal, StoredRun
from tauglich.engine.store.removal import finish_removal, remove_runs

_DAY = 24 * 3600


@dataclass(frozen=True)
class Selection:
    days: float  # Since anything was added to a run. With 0, any run is old enough.
    runs: Collection[str] | None = None  # None is all.
    transcripts_only: bool = False


class Portion(Struct):
    """A run, or its transcripts."""

    run_id: str
    label: str
    folder: str
    started_at: datetime
    attempts: int
    bytes: int


class Kept(Portion):
    why: Why
    reason: str


class Pruning(Struct):
    removed: list[Portion] = []
    kept: list[Kept] = []
    warnings: list[str] = []
    index_bytes_freed: int | None = None  # Known only once runs have been removed.


async def preview(
    home: Path, selection: Selection, shipped: Path | None = SHIPPED_MEASUREMENTS
) -> Pruning:
    if not layout.run_ids(home):
        return Pruning()
    with _explained(home), Rehearsal(home, shipped) as history:
        return await _plan(home, history, selection)


async def prune(
    home: Path, selection: Selection, shipped: Path | None = SHIPPED_MEASUREMENTS
) -> Pruning:
    """It decides anew, while nobody can start, take up, import or exclude a run."""
    if not layout.runs_folder(home).is_dir():
        return Pruning()
    with _explained(home), layout.holding_off_changes(home):
        finish_removal(home)
        with Rehearsal(home, shipped) as history:
            pruning = await _plan(home, history, selection)
            run_ids = [each.run_id for each in pruning.removed]
            attempts = {} if selection.transcripts_only else history.attempt_ids(run_ids)
        if not attempts:
            for run_id in run_ids:
                transcripts.prune_transcripts(layout.run_folder(home, run_id))
            return pruning
        before = Index(home).size()
        remove_runs(home, attempts)
    with History(home, shipped=None) as history:
        history.runs(limit=1)  # Builds the index anew, so that the next command need not.
    pruning.index_bytes_freed = max(0, before - Index(home).size())
    return pruning


def finish_earlier_prune(home: Path) -> None:
    """Free the space of runs that a killed prune had removed, but not yet deleted."""
    if layout.runs_folder(home).is_dir():
        with _explained(home), layout.holding_off_changes(home):
            finish_removal(home)


async def _plan(home: Path, history: Rehearsal, selection: Selection) -> Pruning:
    dependencies = Dependencies(history, _approvals(home))
    runs, named = dependencies.runs, selection.runs
    chosen = [run for run in runs if named is None or run.run_id in named]
    since = now() - selection.days * _DAY
    kept: dict[str, Why] = {
        run.run_id: "running" if run.running else "recent"
        for run in chosen
        if run.running or (selection.days and run.last_written > since)
    }
    if len(kept) < len(chosen):
        kept = await dependencies.evidence() | kept
        if not selection.transcripts_only:  # No view reads a transcript.
            going = {run.run_id for run in chosen} - kept.keys()
            kept |= await dependencies.needed_by({run.run_id for run in runs} - going)
    pruning = Pruning(warnings=dependencies.warnings)
    for run in chosen:
        folder = layout.run_folder(home, run.run_id)
        if why := kept.get(run.run_id):
            size = _size(folder, layout.TRANSCRIPTS if selection.transcripts_only else "*")
            portion = asdict(_portion(run, run.attempts, size))
            pruning.kept.append(Kept(**portion, why=why, reason=REASONS[why]))
        elif not selection.transcripts_only:
            pruning.removed.append(_portion(run, run.attempts, _size(folder, "*")))
        elif savings := list(transcripts.savings(folder)):
            pruning.removed.append(_portion(run, len(savings), sum(savings)))
    return pruning


def _approvals(home: Path) -> list[Approval]:
    approvals = Approvals(home)
    every = approvals.every()
    if approvals.warnings:
        raise InputError(
            "Nothing is removed while it is unknown what an approval rests on. "
            + approvals.warnings[0]
        )
    return every


def _portion(run: StoredRun, attempts: int, size: int) -> Portion:
    started = datetime.fromtimestamp(run.started, UTC)
    return Portion(run.run_id, run.label, run.folder, started, attempts, size)


def _size(folder: Path, pattern: str) -> int:
    size = 0
    for path in folder.glob(pattern):
        with contextlib.suppress(OSError):  # A live run's files come and go.
            size += path.stat().st_size if path.is_file() else 0
    return size


@contextlib.contextmanager
def _explained(home: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(
            f"Cannot prune {error.filename or home}: {error.strerror}. No result has changed. "
            "Free a little space or mend the permissions, and prune again."
        ) from error
