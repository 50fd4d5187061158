"""Removes runs, all at once or not at all. The caller is `holding_off_changes`."""

import contextlib
import shutil
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from tauglich.engine.store import layout
from tauglich.engine.store.appending import LineFile, replace_durably
from tauglich.engine.store.index import Index
from tauglich.engine.store.removed_runs import LOG, REMOVING, RemovedRun, being_removed


def remove_runs(home: Path, attempts: Mapping[str, Sequence[str]]) -> None:
    """`attempts` has the ids of each run that is to go.

    One file takes them all away: without just some of them, a cell could show something else.
    """
    day, index = time.strftime("%Y-%m-%d"), Index(home)
    lines = [RemovedRun(run_id, day, list(ids)) for run_id, ids in attempts.items()]
    with index.without_readers():
        # DuckDB keeps the space of deleted rows. On a full disk, this also makes room for the rest.
        index.discard()
        with contextlib.closing(LineFile(home / LOG)) as log:
            log.append(msgspec.json.Encoder().encode_lines(lines))
        names = (f"{run_id}\n".encode() for run_id in attempts)
        replace_durably(layout.runs_folder(home) / REMOVING, names)
    finish_removal(home)


def finish_removal(home: Path) -> None:
    """Delete the folders of the removed runs, also those that a killed prune has left."""
    runs = layout.runs_folder(home)
    if not (removed := being_removed(runs)):
        return
    for folder in [each for each in runs.iterdir() if each.name in removed]:
        if folder.is_symlink():
            folder.unlink()
        else:
            shutil.rmtree(folder)
    layout.sync_folder(runs)
    (runs / REMOVING).unlink()
    layout.sync_folder(runs)
