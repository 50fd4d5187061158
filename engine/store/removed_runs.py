"""What `tauglich prune` has removed, for those who look for it."""

from pathlib import Path

import msgspec
from msgspec import Struct

from tauglich.engine.errors import InputError

LOG = "pruned.jsonl"
# In the folder of runs. From the moment that it names them, they are all gone for every reader.
REMOVING = ".removing"


class RemovedError(InputError):
    """What was asked for went with a prune."""


class RemovedRun(Struct):
    """A line of the log. It only explains a run that is missing, and hides none."""

    run_id: str
    day: str
    attempts: list[str]


def being_removed(runs: Path) -> set[str]:
    """The runs whose folders, or what is left of them, only wait to be deleted."""
    try:
        return set((runs / REMOVING).read_text("utf-8", "replace").splitlines())
    except OSError:
        return set()


def refuse_removed(home: Path, prefix: str) -> None:
    """For an id that was not found. Raises `RemovedError` if a prune is why."""
    try:
        lines = (home / LOG).read_bytes().splitlines() if prefix else []
    except OSError:
        return
    wanted = b'"' + prefix.encode(errors="replace")
    for line in (line for line in reversed(lines) if wanted in line):
        try:
            run = msgspec.json.decode(line, type=RemovedRun)
        except (ValueError, RecursionError):
            continue
        if found := [each for each in (run.run_id, *run.attempts) if each.startswith(prefix)]:
            attempt = "" if found[0] == run.run_id else f", and with it the attempt {found[0]}"
            raise RemovedError(
                f"`tauglich prune` removed the run {run.run_id} on {run.day}{attempt}. "
                "If you have it in a bundle, `tauglich import` brings it back."
            )
