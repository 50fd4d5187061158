"""The order of runs holds where a clock was wrong."""

import asyncio
from contextlib import closing

from tauglich.engine.records import RunStarted, now
from tauglich.engine.secrets import Secrets
from tauglich.engine.store import layout
from tauglich.engine.store.journal import JournalWriter
from tests.support.histories import SyntheticRun, attempt, planned


def start(home, run_id, verdict, at, **fields):
    journal = JournalWriter(layout.run_folder(home, run_id), Secrets())
    plan = planned(run_id, "m", "db", "t")
    started = RunStarted(run_id=run_id, at=at, pid=1, label="", **fields)
    asyncio.run(journal.append(started, plan, attempt(plan, verdict, finished_at=at)))
    return journal


def test_a_run_comes_after_one_that_is_stamped_ahead(home, history):
    ahead = SyntheticRun(home, at=now() + 3600)
    ahead.trial("m", "db", "t", "pass", finished_at=now() + 3600)
    start(home, "second", "pass", now()).close()
    start(home, "a-third", "fail", now() - 3600, fresh=True).close()
    order = ["a-third", "second", ahead.run_id]
    assert [run.run_id for run in history.runs()] == order
    assert [row.run_id for row in history.attempts()] == order
    assert [trial.standing for trial in history.trials()] == ["failed"]
    assert layout.find_run(home, None) == "a-third"


def test_a_resume_keeps_its_place_and_stop_finds_it(home, history):
    start(home, "first", "error", now()).close()
    start(home, "second", "pass", now()).close()
    with closing(start(home, "first", "pass", now() + 5)):
        assert layout.find_run(home, None) == history.runs()[0].run_id == "second"
        assert layout.find_run(home, None, running_first=True) == "first"
