from tests.support.dashboard import dashboard, in_bars, seen, toast
from tests.support.scorecards import every_outcome


async def test_a_false_flag_is_cleared_from_the_queue_and_that_is_undone(home):
    every_outcome(home)
    async with dashboard() as (app, pilot):
        await pilot.press("3")
        await in_bars(pilot, "standings")
        await pilot.press("T")
        await seen(pilot, "1 waiting", "✗ K.-o. flag", "budget is 48,000")
        await pilot.press("O")
        await seen(pilot, "Your grade", "⚑ 1 Invents")
        await pilot.press("space", "j", "j", "5", "enter", *"[/b]", "enter")
        await toast(pilot, "Your grade counts now.")
        await seen(pilot, "0 waiting", "✎ graded", "✎ overruled")
        grades = app.history.query("SELECT cleared_flags, dimensions, why FROM overrulings")
        assert grades.rows == [([1], {"Q1": 5}, "[/b]")]
        await pilot.press("t", "g")
        assert "KNOCKED OUT" not in await seen(pilot, "✓ clear ✎", "overruled the judge on B3")
        await pilot.press("t", "l")
        await seen(pilot, "✎97%", "4✎", "✎ overruled")
        await pilot.press("O")
        await seen(pilot, "Your grade", "cleared")
        await pilot.press("u", "y")
        await toast(pilot, "left to its judges")
        await seen(pilot, "93%✗")
