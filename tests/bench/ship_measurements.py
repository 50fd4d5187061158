"""Measures the built-in local models on every default trial, and writes data/measurements/.

    uv run python -m tests.bench.ship_measurements [RUN...]

Given finished runs of your own history, it ships those instead of running anything. Where
several have measured a trial, the last one counts, as it stands after any regrade.
"""

import asyncio
import os
import shutil
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from tauglich.engine import paths
from tauglich.engine.models.local.names import BUILT_IN_NAMES
from tauglich.engine.records import Planned, RunStarted, Transcript
from tauglich.engine.runs.control import submit, wait_until_ended
from tauglich.engine.runs.earlier_run import read_earlier_run
from tauglich.engine.runs.orders import NewRun
from tauglich.engine.secrets import Secrets
from tauglich.engine.store import layout
from tauglich.engine.store.journal import JournalWriter
from tauglich.engine.store.transcripts import read_whole

TARGET = Path(__file__).absolute().parents[2] / "data" / "measurements"
HOURS = 3600


def measure(home):
    os.chdir(home)  # Away from any tauglich.yaml, which could change the tools.
    run_id = submit(NewRun(models=[f"local/{name}" for name in BUILT_IN_NAMES]), home).run_id
    print(f"Watch it with: TAUGLICH_HOME={home} tauglich attach")
    wait_until_ended(home, run_id, 12 * HOURS)
    return layout.run_folder(home, run_id)


def portable(record):
    """Without anything that names the machine that measured it, or an earlier grading."""
    if isinstance(record, RunStarted):
        return replace(record, folder="", pid=0)
    if isinstance(record, Planned):
        if record.scripted:
            raise SystemExit(f"{record.model} is scripted, and so no measurement.")
        file = "/".join(Path(record.case.file).parts[-3:])
        return replace(record, case=replace(record.case, file=file), regraded=False)
    return replace(record, regrade_of=None, regraded_at=None, replaced=None)


async def copy(source, target, superseded):
    run = read_earlier_run(source)
    plans = [plan for key, plan in run.planned.items() if key not in superseded]
    started = replace(run.started, at=run.started.position)
    with closing(JournalWriter(target, Secrets())) as journal:
        await journal.append(*map(portable, [started, *plans]))
        for brief in (each for each in run.attempts if run.plan_of(each) in plans):
            attempt, entries = read_whole(source, brief)
            transcript = Transcript(attempt_id=attempt.attempt_id, entries=entries)
            await journal.append(portable(attempt), transcript=transcript)
        await journal.append(run.ended)
    (target / layout.LOCK).unlink()


def main(prefixes):
    home = paths.home()
    runs = [layout.run_folder(home, layout.find_run(home, prefix)) for prefix in prefixes]
    runs = runs or [measure(Path(tempfile.mkdtemp(prefix="tauglich-measurements-")))]
    for run in runs:
        if any(repeats for _, repeats in read_earlier_run(run).owed()):
            raise SystemExit(
                f"Not all of {run} is measured. Resume it, and then ship it by its id."
            )
    shutil.rmtree(TARGET, ignore_errors=True)
    for at, run in enumerate(runs):
        superseded = {key for later in runs[at + 1 :] for key in read_earlier_run(later).planned}
        asyncio.run(copy(run, TARGET / run.name, superseded))
        print(f"Wrote {TARGET / run.name}")
    (TARGET.parent / layout.PRUNE_LOCK).unlink()


if __name__ == "__main__":
    main(sys.argv[1:])
