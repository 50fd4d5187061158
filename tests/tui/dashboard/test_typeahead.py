"""Keys that arrive faster than the places which they open."""

import threading

import pytest
from textual.events import Key

from tauglich.engine.store.layout import run_ids
from tests.support.dashboard import (
    dashboard,
    in_bars,
    seen,
    settled,
    type_at_once,
    until,
)
from tests.support.histories import SyntheticRun


@pytest.fixture(autouse=True)
def two_results(home):
    run = SyntheticRun(home)
    run.trial("m", "database", "first", "pass")
    run.trial("m", "database", "second", "pass")


@pytest.mark.parametrize("start", ["", "2", "4", "\r"])
async def test_text_after_a_digit_goes_to_the_editor_and_nowhere_else(home, start):
    async with dashboard() as (app, pilot):
        type_at_once(app, f"{start}5select 1 as rxsq\n")
        await seen(pilot, "1 row")
        assert app.screen.query_one("#editor").text == "select 1 as rxsq"
        assert app.screen is app.base and not app.toasts
        assert [run.excluded for run in app.history.runs()] == [False]
        assert len(run_ids(home)) == 1


async def test_keys_after_enter_wait_for_the_rows_of_the_page():
    async with dashboard() as (app, pilot):
        type_at_once(app, "\rj\r")
        await in_bars(pilot, "m › database:second")
        await seen(pilot, "Transcript")
        assert len(app.screen_stack) == 3


async def test_text_after_a_prompts_key_goes_to_the_prompt():
    async with dashboard() as (app, pilot):
        type_at_once(app, ":hist\rt/second\r\r")
        await in_bars(pilot, "m › database:second")
        await seen(pilot, "Transcript")


async def test_esc_and_a_letter_in_one_piece_are_two_keys():
    async with dashboard() as (app, pilot):
        type_at_once(app, "\r\r")
        await in_bars(pilot, "m › database:first")
        await seen(pilot, "Transcript")
        app.post_message(Key("alt+j", "j"))
        await pilot.press("enter")
        await in_bars(pilot, "m › database:second")
        await seen(pilot, "Transcript")


async def test_esc_and_a_digit_in_one_piece_leave_the_editor_for_that_view():
    async with dashboard() as (app, pilot):
        type_at_once(app, "5x\x1b7")
        await seen(pilot, "It takes two runs")
        assert app.screen.query_one("#editor").text == "x"
        type_at_once(app, "5\x1b?")
        await seen(pilot, "Help · SQL")


async def test_a_slow_history_holds_back_no_key_that_leads_away_or_has_its_rows():
    release = threading.Event()
    async with dashboard() as (app, pilot):
        app.history_thread.submit(release.wait)
        try:
            type_at_once(app, "\r42")
            await until(pilot, lambda: app.base.view_name == "Run")
            type_at_once(app, "1\r")
            await in_bars(pilot, "Matrix › m › database")
        finally:
            release.set()
        await settled(pilot)
