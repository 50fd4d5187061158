from pathlib import Path

import pytest

from tauglich.tui.dashboard.external_editor import editor_command
from tauglich.tui.dashboard.settings import unknown_keys
from tauglich.tui.dashboard.view_list import VIEWS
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
from tests.support.histories import SyntheticRun
from tests.support.projects import write


async def test_views_are_reached_by_digit_bracket_name_and_palette():
    async with dashboard() as (app, pilot):
        for keys, view in [
            ("2", "Run"),
            ("[", "Matrix"),
            ("[", VIEWS[-1].name),
            (["ctrl+p", *"go to run", "enter"], "Run"),
            ([*":mat", "enter"], "Matrix"),
        ]:
            await pilot.press(*keys[:-1])
            await settled(pilot)
            await pilot.press(keys[-1])
            await until(pilot, lambda view=view: app.base.view_name == view)
            await settled(pilot)
        await pilot.press(*":zz", "enter")
        await toast(pilot, "There is no view 'zz'")


async def test_help_tells_of_the_place_in_view_and_its_remapped_keys(home):
    write("tauglich.yaml", "dashboard:\n  theme: light\n  keys: {open: o, help: f2}\n")
    SyntheticRun(home).trial("m", "database", "first", "pass")
    async with dashboard((100, 60)) as (app, pilot):
        assert app.theme == "light"
        await pilot.press("enter")
        assert app.screen is app.base
        await pilot.press("o")
        await in_bars(pilot, "Matrix › m › database")
        await seen(pilot, "Trials ─", "first")
        await pilot.press("f2")
        await seen(pilot, "pooled attempts", "Open the trial in $EDITOR", "left its assignment")


@pytest.mark.parametrize(
    ("config", "complaint"),
    [
        ("models: [/bold]\n  x", "tauglich.yaml"),
        ("dashboard: {theme: lihgt}", "'light'?"),
        ("dashboard: {keys: {sql.rnu: f6}}", "Did you mean 'sql.run'?"),
    ],
)
async def test_a_faulty_configuration_is_reported_and_the_dashboard_opens(config, complaint):
    write("tauglich.yaml", config)
    async with dashboard((200, 40)) as (_, pilot):
        await toast(pilot, "Configuration", complaint)
        await seen(pilot, "Is this model fit")
        await pilot.press("n")
        await seen(pilot, "reference/careful", "database")


def test_the_names_of_keys_are_known_before_their_views_are_opened():
    write("tauglich.yaml", "dashboard: {keys: {view.2: f2, down: ctrl+n, packs.judge: f3}}")
    assert unknown_keys() == []


async def test_a_prompt_keeps_its_keys_and_hands_the_focus_back(home):
    SyntheticRun(home).trial("m", "database", "first", "pass")
    async with dashboard() as (app, pilot):
        grid = app.focused
        await pilot.press("z", *"/qr5")
        await seen(pilot, "Nothing matches the filter.", " / qr5")
        await pilot.press("escape")
        await seen(pilot, "✓ 1/1")
        assert app.focused is grid and app.screen.maximized is grid
        await pilot.press("z", *"/data", "tab")
        await in_bars(pilot, "? Help")
        await seen(pilot, "/data")
        assert app.focused is grid
        await pilot.press("/")
        app.show_view("Run")
        await pilot.press("1", "enter")
        await in_bars(pilot, "Matrix › m › database")
        await seen(pilot, "Trials ─", "first")


async def test_errors_and_foreign_text_become_toasts():
    async with dashboard((140, 40)) as (app, pilot):
        app.base.read(lambda history: history.rows("FROM no_such_view", [], dict), print)
        app.tell(HOSTILE + "x" * 1_000_000, HOSTILE, "error")
        await until(pilot, lambda: "[/bold]" in screen_text(app))
        assert "\x1b" not in screen_text(app)
        await toast(pilot, "no_such_view")
        app.open_attempt("feed")
        await seen(pilot, "No attempt's id starts with 'feed'")


async def test_without_colour_the_focus_and_the_cursor_still_show(home, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    SyntheticRun(home).trial("m", "database", "first", "fail")
    async with dashboard() as (app, _):
        assert "┏━ 1 model × 1 tool" in screen_text(app)
        strips = app.screen._compositor.render_strips()
        assert any(s.style.reverse and "✗ 0/1" in s.text for strip in strips for s in strip)
        styles = [s.style for strip in strips for s in strip if s.style]
        assert all(c is None or c.is_default for s in styles for c in (s.color, s.bgcolor))


@pytest.mark.parametrize("size", [(20, 6), (1, 1), (40, 12)])
async def test_a_tiny_terminal_ends_nothing(home, size):
    SyntheticRun(home).trial("m", "database", "first", "fail")
    async with dashboard(size) as (app, pilot):
        for key in ["enter", "enter", "2", "n", "question_mark", "escape", "1"]:
            await pilot.press(key)
            await settled(pilot)
        await pilot.resize_terminal(80, 24)
        await seen(pilot, "✗ 0/1")
        assert app.is_running


@pytest.mark.parametrize(
    ("editor", "expected"),
    [
        ("", ["vi", "+7", "/t.yaml"]),
        ("emacs -nw", ["emacs", "-nw", "+7", "/t.yaml"]),
        ("code --wait", ["code", "--wait", "--goto", "/t.yaml:7"]),
        ("/usr/bin/hx", ["/usr/bin/hx", "/t.yaml:7"]),
    ],
)
def test_each_editor_is_told_the_line_in_its_own_way(editor, expected):
    assert editor_command(editor, Path("/t.yaml"), 7) == expected
