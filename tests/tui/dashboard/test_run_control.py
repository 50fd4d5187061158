"""The dashboard on real workers, which talk to a loopback server."""

import os
import re
import signal
import threading

import pytest

from tauglich.engine.runs import control
from tauglich.engine.runs.orders import Limits, NewRun
from tauglich.engine.store.journal import JournalTail
from tauglich.engine.store.layout import is_running, run_folder, run_ids
from tauglich.tui.dashboard import run_control
from tests.support.cli import wait_for
from tests.support.dashboard import (
    HOSTILE,
    dashboard,
    in_bars,
    screen_text,
    seen,
    settled,
    toast,
    until,
)
from tests.support.processes import needs_proc, processes
from tests.support.projects import ECHO, PACK, word, write
from tests.support.server import Fail, Say, Server

PRICED = "models:\n  paid: {id: openai/m, price: {input: 1, output: 1}}\n"


@pytest.fixture
def server(home, monkeypatch):
    with Server(word) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        write("echo.yaml", ECHO)
        write("tauglich.yaml", PRICED)
        yield server
        for run_id in run_ids(home):
            control.request_stop(home, run_id)
    for run_id in run_ids(home):
        assert control.wait_until_ended(home, run_id, 60)


def start(home, model="paid", **order):
    return control.submit(NewRun(models=[model], selectors=["echo.yaml"], **order), home).run_id


async def test_a_live_run_shows_its_stream_its_slots_its_budget_and_a_rate_limit(home, server):
    def answer(seen):
        if seen.number == 1:
            return word(seen)
        if seen.number == 2:
            return Say(HOSTILE, reasoning="Let me think.", breaks="stall")
        return Fail(429, "slow down", headers={"retry-after": "50"})

    server.handler = answer
    run_id = start(home, repeats=3, limits=Limits(budget_usd=2, concurrency=2))
    async with dashboard((200, 50), run_id) as (app, pilot):
        await seen(pilot, "▸ running", "1/3", "of $2.00", "/2 slots", "rate limit")
        flights = app.base.view.flights
        await pilot.press("tab")
        streaming = next(flight for flight in flights.rows if not flight.waiting)
        flights.move_to((streaming.attempt_id, None))
        await seen(pilot, "reasoning: Let me think.", "[/bold]")
        await pilot.press("enter")
        text = await seen(pilot, "It has not answered yet.", "Let me think.", "\\x1b[2J")
        assert "\x1b" not in text


async def test_an_open_attempt_turns_from_stream_to_verdict(home, server):
    release = threading.Event()
    server.handler = lambda seen: Say(word(seen), hold=release)
    async with dashboard(run_id=start(home)) as (_, pilot):
        await seen(pilot, "▸ of 1")
        await pilot.press("enter")
        await seen(pilot, "in flight")
        await pilot.press("enter")
        await seen(pilot, "▸ running", "Say the word")
        release.set()
        await seen(pilot, "✓ pass")


async def test_switching_runs_stopping_dying_and_resuming(home, server):
    release = threading.Event()
    server.handler = lambda seen: Say(word(seen), hold=release)
    first, second = start(home, "openai/one"), start(home, "openai/two")
    async with dashboard(run_id=second) as (app, pilot):
        await in_bars(pilot, "2 runs", "Next run")
        await seen(pilot, "openai/two")
        assert "openai/one" not in screen_text(app)
        await pilot.press("s")
        await seen(pilot, f"Stop the run {second[:8]}?")
        await pilot.press("y")
        await seen(pilot, "■ stopped")
        await pilot.press("w")
        await seen(pilot, "openai/one", "▸ running")
        os.kill(app.history.run(first).pid, signal.SIGKILL)
        await seen(pilot, "✗ died", "R resumes the 1 not measured")
        release.set()
        await pilot.press("R")
        await seen(pilot, "Run 1 attempt at an unknown cost?")
        await pilot.press("y")
        await seen(pilot, "✓ finished", "1 passed")


@pytest.mark.parametrize(("key", "goes_on"), [("q", True), ("s", False)])
async def test_quitting_asks_whether_to_leave_the_run_running(home, server, key, goes_on):
    server.handler = lambda seen: Say(hold=threading.Event())
    run_id = start(home)
    async with dashboard(run_id=run_id) as (app, pilot):
        await pilot.press("q")
        await seen(pilot, "A run is still going.")
        await pilot.press("escape", "ctrl+c")
        await seen(pilot, "Leave running")
        await pilot.press(key)
        await until(pilot, lambda: app.return_code == 0)
    if not goes_on:
        assert control.wait_until_ended(home, run_id, 60)
    assert is_running(run_folder(home, run_id)) == goes_on


async def test_a_rerun_asks_before_spending_and_shows_old_and_new(home, server):
    server.handler = lambda seen: "a banana"
    assert control.wait_until_ended(home, start(home), 60)
    async with dashboard((140, 30)) as (app, pilot):
        await pilot.press("r")
        await seen(pilot, "Run 1 attempt for about")
        await pilot.press("enter", "escape")
        await settled(pilot)
        assert len(server.requests) == len(run_ids(home)) == 1

        server.handler = word
        await pilot.press("r")
        await seen(pilot, "Run 1 attempt for about")
        await pilot.press("y")
        text = await seen(pilot, "pooled: nothing changed", "a banana", "Now · database:echo")
        assert re.search(r"✗ fail .*││ ✓ pass", text)

        write("echo.yaml", ECHO.replace("Say the", "Now say the"))
        await pilot.press("r")
        await seen(pilot, "Run 1 attempt for about")
        await pilot.press("y")
        await seen(pilot, "takes over: trial changed", "Now say the word")

        write("echo.yaml", "tool: database\ntrials: [")
        await pilot.press("r")
        await toast(pilot, "Nothing was started", "echo.yaml")
        await pilot.press("escape")
        await seen(pilot, "✓ 1/1")
        assert app.screen is app.base and len(server.requests) == 3


async def test_a_new_run_is_picked_estimated_and_confirmed(home, server):
    server.handler = lambda seen: "Done."
    async with dashboard() as (app, pilot):
        await pilot.press("n")
        await seen(pilot, "paid", "configured", "[x]  database", "Mark a model")
        await pilot.press("a", *"nowhere/m", "enter")
        await seen(pilot, "[x]  nowhere/m")
        await until(pilot, lambda: "nowhere" in app.screen.estimate.text)
        await pilot.press("space", "j", "space", "tab", "A", "A", "space", "tab", "tab", "2")
        await pilot.press("tab", "x")
        await seen(pilot, "'x' is no budget")
        await pilot.press("backspace", *"0.001", "ctrl+j")
        await seen(pilot, "The budget of $0.0010 may stop it early.")
        await pilot.press("escape", "ctrl+u", "5")
        await seen(pilot, "attempts for about $")
        await pilot.press("ctrl+j")
        await seen(pilot, "y Run")
        assert not server.requests
        await pilot.press("y")
        await seen(pilot, "✓ finished", "of $5.00")
        [run] = app.history.runs()
        assert (run.models, run.suites) == (["paid"], ["database"])
        assert run.attempts == 2 * len(app.history.trials())
        assert len(server.requests) == sum(row.steps for row in app.history.attempts())


async def test_a_run_of_packs_alone_opens_on_their_grid_and_a_mixed_one_does_not(home, server):
    server.handler = lambda seen: Say(hold=threading.Event())
    write("tiny.yaml", PACK)
    only_packs, mixed = (
        control.submit(NewRun(models=["paid"], selectors=selectors), home).run_id
        for selectors in (["tiny.yaml"], ["tiny.yaml", "echo.yaml"])
    )
    async with dashboard((160, 40), only_packs) as (app, pilot):
        await seen(pilot, "Scores", "A1", "A2")
        assert (app.base.view_name, app.base.view.tab_name) == ("Packs", "Grid")
        await pilot.press("2")
        await seen(pilot, "This run has no tool trials.")
        await pilot.press("w")
        await seen(pilot, mixed[:8], "also see Packs", "of 1")
        await settled(pilot)
        assert app.base.view_name == "Run"


async def test_answers_that_no_judge_was_asked_for_are_nothing_to_resume(home, server):
    server.handler = lambda seen: "Hello."
    order = NewRun(models=["paid"], selectors=[write("tiny.yaml", PACK)])
    assert control.wait_until_ended(home, control.submit(order, home).run_id, 60)
    async with dashboard() as (app, pilot):
        await pilot.press("2")
        await seen(pilot, "2 answered")
        assert "resume" not in screen_text(app).lower()


async def test_the_scripted_demo_reruns_unasked_and_pairs_the_counterparts():
    async with dashboard((160, 50)) as (_, pilot):
        await pilot.press("d")
        await seen(pilot, "✓ finished", "scripted", "deviated")
        await pilot.press("l", "l", "l")
        text = await seen(pilot, "Beside its counterpart")
        assert re.search(r"tempted +│ tempted-with-bridge", text)
        await pilot.press("r")
        await in_bars(pilot, "Re-run › reference/careful (scripted) › usage")
        await seen(pilot, "pooled: nothing changed")


@needs_proc
async def test_the_worker_that_estimates_does_the_run_unless_the_yes_is_late(
    home, server, monkeypatch
):
    order, started = NewRun(models=["paid"], selectors=["echo.yaml"]), []
    async with dashboard() as (app, pilot):
        app.run_control.spare.start()

        async def asked():
            """The worker that waits for the answer."""
            await until(pilot, lambda: len(processes()) == 1)
            spare = set(processes())
            app.run_control.start(order, started.append)
            await seen(pilot, "Run 1 attempt")
            [worker] = set(processes()) - spare
            return worker

        async def confirmed():
            await pilot.press("y")
            await until(pilot, lambda: started)
            return next(iter(JournalTail(run_folder(home, started.pop())))).pid

        await asked()
        await pilot.press("escape")
        assert await asked() == await confirmed()
        monkeypatch.setattr(run_control, "_PLAN_KEEPS_SECONDS", 0)
        assert await asked() != await confirmed()
    wait_for(lambda: not processes())
    assert len(server.requests) == 2
