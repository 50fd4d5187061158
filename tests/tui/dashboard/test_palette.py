import pytest
from textual.command import CommandList

from tests.support.dashboard import (
    dashboard,
    seen,
    settled,
    type_at_once,
    until,
)

CTRL_P, PAGE_UP, PAGE_DOWN = "\x10", "\x1b[5~", "\x1b[6~"


async def test_page_keys_right_after_a_letter_end_nothing():
    async with dashboard() as (app, pilot):
        type_at_once(app, f"{CTRL_P}g{PAGE_DOWN}{PAGE_UP}")
        await seen(pilot, "Go to Matrix")
        await pilot.press("pagedown")
        assert app.screen.query_one(CommandList).highlighted > 1
        await pilot.press("pageup")
        assert app.screen.query_one(CommandList).highlighted == 0


@pytest.mark.parametrize("opening", ["action_command_palette", "action_change_theme"])
async def test_page_keys_end_nothing_while_the_list_has_entries_but_no_room(opening):
    """That state lasts for one frame after a letter, and for good in so low a terminal."""
    async with dashboard((80, 2)) as (app, pilot):
        getattr(app, opening)()
        await pilot.press("t")
        commands = app.screen.query_one(CommandList)
        await settled(pilot)
        await until(pilot, lambda: commands.highlighted == 0)
        assert not commands.scrollable_content_region
        await pilot.press("pagedown", "pageup", "escape")
        assert app.is_running and app.screen is app.base
