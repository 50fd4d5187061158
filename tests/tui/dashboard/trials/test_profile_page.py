from tests.support.dashboard import dashboard, in_bars, seen, toast
from tests.support.projects import run_json
from tests.support.server import Server
from tests.support.stressed import TRIAL, quirky


async def test_from_a_cell_to_its_profile_to_the_plain_and_the_stressed_attempt():
    with Server(quirky) as server:
        trials = (TRIAL, "taskboard:read-a-task")
        run_json("run", "-m", "openai/blind", *trials, "--under", "all", env=server.env)
    async with dashboard() as (_, pilot):
        await seen(pilot, "writes twice after a timeout")
        await pilot.press("p")
        await seen(pilot, "Not fit: passes 1 of 2", "lost-reply", "✗ fail", "skipped")
        await pilot.press("enter")
        await in_bars(pilot, "Profile › openai/blind › taskboard:file-once")
        await seen(pilot, "Plain", "✓ pass", "Under lost-reply", "✗ fail")
        await pilot.press("escape", "G", "enter")
        await toast(pilot, "There is no attempt: it does not pass plainly")
