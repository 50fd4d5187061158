"""Runs under conditions, and what the history makes of them."""

from contextlib import closing
from pathlib import Path

import pytest

from tauglich.engine.analysis.profile import profiles
from tauglich.engine.config.load import load_config
from tauglich.engine.errors import InputError
from tauglich.engine.paths import private_folder
from tauglich.engine.project.selection import Library
from tauglich.engine.project.staleness import has_changed, mark_stale
from tauglich.engine.runs.earlier_run import read_earlier_run
from tauglich.engine.runs.orders import Limits, NewRun, Resume
from tauglich.engine.runs.planning import Planner
from tauglich.engine.runs.regrading import may_be_regraded
from tauglich.engine.runs.scheduler import run
from tauglich.engine.secrets import Secrets
from tauglich.engine.store.history import History
from tauglich.engine.store.journal import JournalWriter
from tauglich.engine.store.layout import run_folder
from tauglich.tui.dashboard.external_editor import line_now
from tests.support.projects import write
from tests.support.server import Say, Server

TRIALS = """\
tool: database
trials:
  - {id: one, task: Say hello., no_call_needed: true, expect: [{answer: {contains: hello}}]}
  - {id: two, task: Greet me., no_call_needed: true, expect: [{answer: {contains: hello}}]}
"""
FILE = "own.trials.yaml"


def define(conditions="{busy: {crowd: 2}}"):
    model = "{id: openai/m, price: {input: 1, output: 1}}"
    write("tauglich.yaml", f"models: {{m: {model}}}\nconditions: {conditions}\n")


@pytest.fixture
def server(monkeypatch):
    define()
    write(FILE, TRIALS)
    with Server(Say("hello")) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


async def carry_out(home, order):
    plan = await Planner(order, home, Path(), Secrets()).plan()
    folder = private_folder(run_folder(home, plan.run_id))
    with closing(JournalWriter(folder, plan.secrets)) as journal:
        await run(plan, journal)
    return read_earlier_run(folder)


def order(selector=FILE, under=("busy",), **more):
    return NewRun(models=["m"], selectors=[selector], under=list(under), **more)


async def sentence(home):
    with History(home, shipped=None) as history:
        await mark_stale(history, load_config())
        [profile] = profiles(history)
    return profile.sentence


async def test_the_sentence_claims_no_more_than_was_measured_under_todays_condition(home, server):
    await carry_out(home, order(under=()))
    await carry_out(home, order(f"{FILE}:one@busy", under=()))
    assert await sentence(home) == "fit, also under busy (1 of 2 trials)"
    await carry_out(home, order())
    for conditions, mark in [
        ("{busy: {crowd: 3}}", "; stale"),
        ("{}", "; stale"),
        ("{busy: {crowd: 2, when: at noon}}", ""),
    ]:
        define(conditions)
        assert await sentence(home) == f"fit, also under busy{mark}"


async def test_one_failed_repeat_spares_the_conditions_and_a_fresh_run_lifts_that(home, server):
    answers = iter(["hello", "bye"])
    server.handler = lambda seen: Say(next(answers, "hello"))
    failed = await carry_out(home, order(f"{FILE}:one", repeats=3))
    assert {attempt.case_id for attempt in failed.attempts} == {"one"}
    assert not any(repeats for _, repeats in failed.owed())
    fresh = await carry_out(home, order(f"{FILE}:one", repeats=2, fresh=True))
    assert sorted(a.case_id for a in fresh.attempts) == ["one", "one", "one@busy", "one@busy"]
    assert await sentence(home) == "fit, also under busy"


async def test_a_budget_holds_and_a_resume_needs_the_same_condition(home, server):
    define("{busy: {filler: 20000}}")
    stopped = await carry_out(home, order(limits=Limits(budget_usd=0.01)))
    assert (stopped.ended.state, len(server.requests)) == ("stopped", 2)
    resume = Resume(run_id=stopped.started.run_id, limits=Limits(budget_usd=1))
    for conditions, message in [("{busy: {filler: 10}}", "@busy.*changed"), ("{}", "no condition")]:
        define(conditions)
        with pytest.raises(InputError, match=message):
            await carry_out(home, resume)
    define("{busy: {filler: 20000}}")
    assert len((await carry_out(home, resume)).attempts) == len(server.requests) == 4


async def test_an_edit_of_the_trial_is_noticed_from_an_attempt_under_a_condition(home, server):
    earlier = await carry_out(home, order(f"{FILE}:two@long-context", under=()))
    [attempt] = earlier.attempts
    was = earlier.plan_of(attempt).case
    assert not has_changed(was)
    write(FILE, edited := "# A new line.\n" + TRIALS.replace("contains: hello", "contains: hell"))
    now = (await Library(load_config()).as_now([was]))[was]
    assert has_changed(was) and may_be_regraded(attempt, run_folder(home, attempt.run_id), now)
    assert line_now(edited, was.case_id, was.line) == 5
