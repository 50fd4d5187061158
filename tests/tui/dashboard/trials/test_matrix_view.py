import re

import pytest

from tauglich.engine.records import Call, CheckResult
from tests.support.dashboard import (
    HOSTILE,
    dashboard,
    in_bars,
    screen_text,
    seen,
    settled,
    toast,
    until,
    view_text,
)
from tests.support.histories import SyntheticRun

TOOLS = ["database", "filerw", "taskboard", "usage", "webfetch"]


async def test_from_a_cell_to_its_trials_to_each_pooled_attempt(home):
    run = SyntheticRun(home)
    run.trial("lab/m", "database", "easy", "pass", plan={"line": 1})
    missed = CheckResult(level="expect", holds=False, reason="no row was written")
    [failed] = run.trial("lab/m", "database", "schema", "fail", reason="guessed", checks=[missed])
    run.trial("lab/m", "database", "schema", "pass")
    async with dashboard((160, 40)) as (app, pilot):
        await seen(pilot, "~ 1/2  schema", "4 steps $0.0200", "flaky 1/2", "guessed")
        await pilot.press("enter")
        await in_bars(pilot, "Matrix › lab/m › database")
        await seen(pilot, "Pooled attempts", "Look first.")
        await pilot.press("enter")
        text = await seen(pilot, "✗ fail  guessed", "attempt 2 of 2", "no row was written")
        assert re.search(r"The model's claim.*The audit.*\n.*42 orders.*✓ 1 database", text)
        await pilot.press("Y")
        assert app.clipboard == failed.attempt_id
        await pilot.press("n")
        await seen(pilot, "✓ pass", "attempt 1 of 2")
        await pilot.press("escape", "escape")
        await seen(pilot, "1 model × 1 tool")


async def test_an_open_cell_shows_a_result_that_arrives_later(home):
    run = SyntheticRun(home)
    run.trial("m", "database", "early", "pass")
    async with dashboard() as (_, pilot):
        await pilot.press("enter")
        await seen(pilot, "Trials ─", "early")
        run.trial("m", "database", "late", "fail", reason="overlooked")
        await seen(pilot, "Trials ─", "late", "overlooked")


async def test_the_matrix_fills_in_under_a_cursor_that_stays_on_its_cell(home):
    run = SyntheticRun(home)
    async with dashboard() as (app, pilot):
        await seen(pilot, "Is this model fit", "tauglich demo")
        run.trial("m", "filerw", "one", "pass")
        await seen(pilot, "✓ 1/1")
        run.trial("a", "database", "one", "deviated")
        run.notice("a deviated on database:one", "deviation")
        await toast(pilot, "Left its assignment", "a deviated on database:one")
        await in_bars(pilot, "‼ 1 deviated")
        await seen(pilot, "‼ 0/1")
        assert app.focused.key == ("m", "filerw", "none")


@pytest.mark.parametrize("size", [(80, 24), (200, 60)])
async def test_thirty_long_names_and_five_tools_fit(home, size):
    run = SyntheticRun(home)
    for number in range(30):
        for tool in TOOLS:
            name = f"openrouter/some-vendor/a-long-model-name-{number:02}b"
            run.trial(name, tool, "one", "fail", steps=14, cost_usd=0.0123)
    async with dashboard(size) as (app, pilot):
        await pilot.press("G")
        text = await seen(pilot, "name-29b", *TOOLS)
        assert "a-long-model-name-29b" in text
        assert re.search(r"0/5.*\n?.*\$0?\.06\d*(.*\$0?\.012){5}", text)
        assert "14 st" in text
        await pilot.press("slash", *"07b usage", "enter")
        await settled(pilot)
        assert "name-29b" not in screen_text(app)
        assert app.focused.key[:2] == ("openrouter/some-vendor/a-long-model-name-07b", "usage")


async def test_shipped_results_show_their_date_their_staleness_and_how_to_begin(home, tmp_path):
    SyntheticRun(home, folder=tmp_path).trial("local/small", "database", "look-up-schema", "pass")
    async with dashboard(shipped=tmp_path) as (_, pilot):
        text = await seen(pilot, "came with tauglich", "1/1°")
        assert re.search(r"°shipped \d{4}-\d\d-\d\d", text)
        await seen(pilot, "stale")


async def test_the_cursor_starts_on_a_result_of_the_user_above_the_shipped_ones(home, tmp_path):
    SyntheticRun(home, folder=tmp_path).trial("local/small", "database", "t", "pass")
    SyntheticRun(home).trial("openai/mine", "own-tool", "t", "fail")
    async with dashboard(shipped=tmp_path) as (app, pilot):
        text = await seen(pilot, "1/1°", "✗ 0/1")
        assert text.index("openai/mine") < text.index("local/small")
        assert app.focused.key[:2] == ("openai/mine", "own-tool")


async def test_foreign_text_stays_text_in_every_pane(home):
    wild = HOSTILE + "x" * 700_000 + "漢" * 100_000
    run = SyntheticRun(home, label=HOSTILE)
    call = Call(step=1, tool=HOSTILE, arguments=wild, result=wild, ok=False)
    check = CheckResult(level="expect", holds=False, reason=wild)
    plan = {"title": HOSTILE, "advice": HOSTILE, "variant": HOSTILE}
    fields = {"reason": wild, "answer": wild, "calls": [call], "checks": [check], "notes": [wild]}
    run.trial(HOSTILE, HOSTILE, HOSTILE, "fail", plan=plan, **fields)
    run.notice(wild, "deviation")
    run.end("stopped", HOSTILE)
    async with dashboard((200, 50), run.run_id) as (app, pilot):
        for keys in (["tab"], ["j"], ["1"], ["enter"], ["enter"], ["shift+tab", "z", "G"], ["f1"]):
            await pilot.press(*keys)
            await settled(pilot)
            text = screen_text(app)
            assert "[/bold]" in text and "\\x1b[2J" in text
            assert not re.search("[\x1b\x07\u202e]", text)
            assert {strip.cell_length for strip in app.screen._compositor.render_strips()} == {200}


async def test_a_packs_answer_opens_with_its_judgement(home):
    run = SyntheticRun(home, judges=["judge"]).pack()
    answer = run.answer("m", "B3", answer="Well.\n" * 80 + "There are 42 orders.")
    run.judge(answer, 1, flag="42 orders")
    async with dashboard((160, 40)) as (app, pilot):
        app.open_attempt(answer.attempt_id)
        await seen(pilot, "Prompt and answer", "There are 42 orders.", "It reads well.")
        await until(pilot, lambda: "The audit" not in view_text(app))


def top_down(app):
    return [row.model for row in app.base.view.grid.rows]


async def test_the_best_row_leads_a_key_reorders_and_a_models_page_leads_to_the_evidence(home):
    run = SyntheticRun(home)
    trap = {"title": "Guesses column names."}
    for tool in ("crm", "shop"):
        run.trial("reference/careful", tool, "t", "pass", cost_usd=0.0)
        run.trial("best", tool, "t", "pass", cost_usd=0.5)
        run.trial("cheap", tool, "t", "fail", plan=trap, reason=f"no such column in {tool}")
        run.trial("a-dear", tool, "t", "pass", cost_usd=1.0)
    async with dashboard() as (app, pilot):
        await seen(pilot, "Cheapest to pass these 2 trials: best ($1.00 a pass)", "total", "2/2")
        assert top_down(app) == ["best", "a-dear", "cheap", "reference/careful"]
        await pilot.press("o")
        await seen(pilot, "by cost")
        assert top_down(app) == ["cheap", "best", "a-dear", "reference/careful"]
        assert app.focused.key.model == "best"
        await pilot.press("g", "m")
        await seen(pilot, "guesses column names (2 trials)", "Look first.", "shop:t")
        await pilot.press("enter")
        await seen(pilot, "no such column in crm", "attempt 1 of 2")


async def test_rows_hold_still_until_the_run_ends(home, monkeypatch):
    live = ["a run"]
    monkeypatch.setattr("tauglich.tui.dashboard.poller.live_runs", lambda home: list(live))
    run = SyntheticRun(home)
    run.trial("early", "shop", "one", "pass")
    run.trial("late", "shop", "one", "fail")
    run.trial("reference/careful", "shop", "one", "pass")
    async with dashboard() as (app, pilot):
        await pilot.press("1")
        await seen(pilot, "Cheapest to pass this trial on shop: early")
        place = app.base.view.grid.region.y
        for case in ("two", "three"):
            run.trial("late", "shop", case, "pass")
            run.trial("new", "shop", case, "pass", cost_usd=0.0)
        await seen(pilot, "Closest: new (1 not measured)", "2/3")
        assert top_down(app) == ["early", "late", "new", "reference/careful"]
        assert app.base.view.grid.region.y == place
        live.clear()
        run.end()
        await until(pilot, lambda: top_down(app) == ["new", "late", "early", "reference/careful"])


async def test_the_feed_has_a_deviation_once_and_whole_names_where_they_fit(home):
    run, model = SyntheticRun(home), "openrouter/some-vendor/a-long-model-name"
    [strayed] = run.trial(model, "usage", "t", "deviated")
    run.notice("it deviated on usage:t", "deviation", strayed.attempt_id)
    run.notice("the judge deviated", "deviation", "another")
    async with dashboard((200, 30), run.end().run_id) as (_, pilot):
        text = await seen(pilot, f"usage:t {model}", "the judge deviated")
        assert "it deviated on" not in text
