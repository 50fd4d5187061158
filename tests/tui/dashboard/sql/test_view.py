import json
import stat
from pathlib import Path

import duckdb
from textual import events

from tauglich.tui.dashboard.sql import view
from tauglich.tui.dashboard.sql.editor import SqlEditor
from tauglich.tui.dashboard.sql.recent import recent_queries, remember_query
from tests.support.dashboard import (
    HOSTILE,
    dashboard,
    in_bars,
    seen,
    settled,
    until,
)
from tests.support.histories import SyntheticRun

ENDLESS = "SELECT sum(hash(range)) FROM range(1000000000000)"


async def open_view(pilot):
    await pilot.press("5")
    await seen(pilot, "Type a query")
    return pilot.app.screen.query_one(SqlEditor)


async def run(pilot, query, *expected):
    pilot.app.screen.query_one(SqlEditor).put(query)
    await pilot.press("ctrl+j")
    return await seen(pilot, *expected)


async def test_letters_and_digits_are_text_until_the_editor_is_left():
    async with dashboard() as (app, pilot):
        editor = await open_view(pilot)
        await pilot.press(*"select [41+1] qnze--?:", "ctrl+j")
        await seen(pilot, "1 row", "[42]")
        assert editor.text == "select [41+1] qnze--?:" and editor.is_syntax_aware
        await pilot.press("escape", "1")
        await until(pilot, lambda: app.base.view_name == "Matrix")


async def test_it_sees_new_results_cannot_change_them_and_opens_an_attempt(home):
    history = SyntheticRun(home)
    history.trial("m", "database", "t", "pass")
    async with dashboard() as (_, pilot):
        await open_view(pilot)
        await run(pilot, "DELETE FROM attempts", "✗ Error", "read-only")
        history.trial("m", "database", "t", "fail", reason="it guessed a column")
        await run(pilot, "SELECT verdict, attempt_id FROM attempts ORDER BY 1", "2 rows")
        await pilot.press("escape", "enter")
        await seen(pilot, "it guessed a column", "attempt 1 of 2")


async def test_a_long_query_leaves_the_keys_alive_and_can_be_cancelled_or_abandoned():
    async with dashboard() as (_, pilot):
        editor = await open_view(pilot)
        await run(pilot, ENDLESS, "Esc cancels")
        await pilot.press("space", "x")
        assert editor.text.endswith(" x")
        await pilot.press("escape")
        await seen(pilot, "The query was cancelled.")
        await run(pilot, ENDLESS, "Esc cancels")
        assert "cancelled" not in await run(pilot, "SELECT 6 * 7", "1 row", "42")
        await run(pilot, ENDLESS, "Esc cancels")


async def test_an_export_has_every_row_and_replaces_a_file_only_when_told_to(monkeypatch):
    monkeypatch.setattr(view, "SHOWN_ROWS", 3)

    async def export(name):
        await pilot.press("ctrl+s")
        await seen(pilot, "Export to")
        app.screen.query_one("Input").value = name
        await pilot.press("enter")
        await settled(pilot)

    async with dashboard() as (app, pilot):
        await open_view(pilot)
        await run(pilot, "SELECT range AS n FROM range(5)", "The first 3 rows")
        Path("old.csv").write_text("mine")
        await export("old.csv")
        await seen(pilot, "Replace old.csv?")
        assert Path("old.csv").read_text() == "mine"
        await pilot.press("y")
        await until(pilot, lambda: Path("old.csv").read_text() == "n\n0\n1\n2\n3\n4\n")
        await export("rows.json")
        assert json.loads(Path("rows.json").read_text())[-1] == {"n": 4}
        await export("rows.parquet")
        assert duckdb.connect().sql("SELECT count(*) FROM 'rows.parquet'").fetchall() == [(5,)]
        app.clear_notifications()
        await export("nowhere/rows.csv")
        await seen(pilot, "Cannot write")
        await export("rows.xlsx")
        await seen(pilot, "End the name")


async def test_views_are_described_and_examples_and_old_queries_run(home):
    remember_query(home, "SELECT 'from ' || 'yesterday'")
    async with dashboard(size=(140, 30)) as (_, pilot):
        editor = await open_view(pilot)
        await pilot.press("ctrl+r", "enter")
        await seen(pilot, "from yesterday")
        await pilot.press("escape", "tab", "j")
        await seen(pilot, "attempt_id", "The attempt's id.")
        await pilot.press("tab", "enter")
        await seen(pilot, "0 rows")
        await settled(pilot)
        assert recent_queries(home)[0] == editor.text
        await pilot.press("ctrl+z")
        assert editor.text == "SELECT 'from ' || 'yesterday'"


def test_recent_queries_are_private_and_survive_a_damaged_line(home):
    for query in ("one", "two\nlines", "one"):
        remember_query(home, query)
    [file] = home.iterdir()
    file.write_bytes(b'"torn\n\xff\n[1]\n' + file.read_bytes())
    assert recent_queries(home) == ["one", "two\nlines"]
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


async def test_hostile_text_stays_text_in_results_errors_and_the_editor(home):
    SyntheticRun(home).trial("m", "database", "t", "pass", answer=HOSTILE + "x" * 1_000_000)
    async with dashboard() as (app, pilot):
        editor = await open_view(pilot)
        app.post_message(events.Paste(f"-- {HOSTILE}"))
        await until(pilot, lambda: editor.text)
        screens = [await seen(pilot, "-- [/bold]")]
        screens.append(await run(pilot, "SELECT error(answer) FROM attempts", "✗ Error", "漢字"))
        screens.append(await run(pilot, 'SELECT answer "[/b]" FROM attempts', "1 row", "漢字"))
        await pilot.press("escape", "enter", "G")
        screens += [await in_bars(pilot, "row 1"), await seen(pilot, "x" * 70)]
        assert not any("\x1b" in screen or "\u202e" in screen for screen in screens)
