import threading

from tauglich.tui.dashboard.history.attempts import AttemptTable
from tests.support.cli import wait_for
from tests.support.dashboard import (
    HOSTILE,
    dashboard,
    in_bars,
    screen_text,
    seen,
    settled,
    until,
)
from tests.support.histories import SyntheticRun, write_large_history
from tests.support.projects import ECHO, run_json, word, write
from tests.support.server import Say, Server


async def open_tab(pilot, turns, *expected):
    await pilot.press("4")
    await in_bars(pilot, "Trends")
    await pilot.press(*"t" * turns)
    return await seen(pilot, *expected)


async def test_runs_show_their_state_and_can_be_filtered_opened_and_excluded(home):
    stopped = SyntheticRun(home, label="the first")
    stopped.trial("alpha", "database", "early", "pass")
    stopped.end("stopped", "the budget is spent")
    SyntheticRun(home, label="the second").trial("beta", "filerw", "late", "fail", repeats=3)
    async with dashboard() as (app, pilot):
        await open_tab(pilot, 0, "✗ died", "■ stopped", "2 attempts not measured")
        await in_bars(pilot, "R Resume")
        await pilot.press("slash", *"alpha", "enter")
        assert "the second" not in await seen(pilot, "the budget is spent")
        await pilot.press("x")
        await seen(pilot, "stopped excluded")
        assert [cell.model for cell in app.history.matrix()] == ["beta"]
        await pilot.press("x")
        await until(pilot, lambda: len(app.history.matrix()) == 2)
        await pilot.press("enter")
        assert "late" not in await seen(pilot, "database:early")


async def test_a_long_list_is_read_in_parts_and_new_attempts_move_no_cursor(home):
    SyntheticRun(home).trial("oldest", "database", "t", "partial", reason="a needle")
    write_large_history(home, 1000, models=5)
    async with dashboard(size=(120, 24)) as (app, pilot):
        await open_tab(pilot, 1, "1 of 1,001")
        table = app.screen.query_one(AttemptTable)
        await pilot.press("G")
        await seen(pilot, "oldest", "1,001 of 1,001")
        await pilot.press("k")
        chosen = table.attempt
        SyntheticRun(home).trial("newest", "database", "t", "fail")
        await seen(pilot, "1,001 of 1,002")
        assert table.attempt == chosen
        await pilot.press("v")
        assert "✓ pass" not in await seen(pilot, "Attempts · ✗ fail", "newest")
        await pilot.press("v", "slash", *"NEEDLE", "enter")
        await settled(pilot)
        await pilot.press("enter")
        await seen(pilot, "Verdict ─", "a needle")


async def test_a_cell_has_a_trend_that_leads_to_its_attempts(home):
    for verdicts in (("pass", "pass"), ("fail", "fail"), ("pass", "fail")):
        SyntheticRun(home).trial("m", "database", "t", *verdicts)
    async with dashboard() as (_, pilot):
        await open_tab(pilot, 2, "█▁▅", "▲50")
        await pilot.press("enter")
        await seen(pilot, "1 of 6")


async def test_the_plot_can_be_narrowed_to_one_tool(home):
    run = SyntheticRun(home)
    run.trial("m", "database", "t", "pass", cost_usd=0.02)
    run.trial("m", "filerw", "t", "fail", cost_usd=None)
    async with dashboard() as (_, pilot):
        assert "$" not in await open_tab(pilot, 3, "all tools", "1/2", "unknown")
        await pilot.press("o")
        assert "unknown" not in await seen(pilot, "cost: database", "1/1", "$0.0200")


async def test_a_real_run_is_stopped_resumed_and_re_run_from_the_list(home, monkeypatch):
    gate = threading.Event()
    with Server(lambda seen: Say(f"Not {word(seen)[:3]}.", hold=gate, cost=0)) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        run_json("run", "-m", "openai/m", write("echo.trials.yaml", ECHO), "--detach")
        wait_for(lambda: server.requests)
        async with dashboard() as (app, pilot):
            try:
                await open_tab(pilot, 0, "▸ running")
                await in_bars(pilot, "s Stop")
                await pilot.press("s", "y")
                await seen(pilot, "■ stopped")
                await in_bars(pilot, "R Resume")
            finally:
                gate.set()
            await pilot.press("R")
            await seen(pilot, "Run 1 attempt")
            await pilot.press("y")
            await until(pilot, lambda: app.base.view_name == "Run")
            await open_tab(pilot, 0, "✓ finished")
            await in_bars(pilot, "r Re-run failed")
            await pilot.press("r")
            await seen(pilot, "Run 1 attempt")
            await pilot.press("y")
            await until(pilot, lambda: app.history.count_attempts() == 2)
            new, old = app.history.attempts()
            assert new.rerun_of == old.attempt_id


async def test_hostile_text_stays_text_in_every_tab(home):
    long = HOSTILE + "x" * 1_000_000
    run = SyntheticRun(home, label=long)
    run.trial(HOSTILE, HOSTILE, HOSTILE, "fail", reason=long)
    run.end("stopped", long)
    async with dashboard(size=(160, 30)) as (app, pilot):
        await open_tab(pilot, 0, "Runs ─")
        for title in ("Runs ─", "Attempts ─", "Pass rate of", "against cost"):
            await seen(pilot, title, "[/bold]")
            screen = screen_text(app)
            assert "\x1b" not in screen and "\u202e" not in screen
            await pilot.press("t")


async def test_every_key_is_harmless_on_an_empty_history():
    async with dashboard() as (app, pilot):
        await open_tab(pilot, 0, "No runs yet")
        for _ in range(4):
            await pilot.press("enter", *"jGwsRrxvoyt")
        assert app.screen is app.base and not app._notifications
