"""Pruning made-up histories."""

import asyncio

from tauglich.engine.pruning.prune import Selection, prune
from tests.support.histories import SyntheticRun


def ran(home, *verdicts, model="m", trial="t", started=None, **plan):
    """A finished run of one trial. `plan` gives its fingerprints."""
    run = SyntheticRun(home, **started or {})
    run.attempts = run.trial(model, "shop", trial, *verdicts, plan=plan)
    return run.end()


def prune_now(home, *runs, days=0, transcripts=False, shipped=None):
    """The ids of the runs that went, and why each of the others stayed."""
    selection = Selection(days, [run.run_id for run in runs] or None, transcripts)
    done = asyncio.run(prune(home, selection, shipped))
    return {each.run_id for each in done.removed}, {each.run_id: each.why for each in done.kept}


def files_of(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }
