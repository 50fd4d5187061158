from tauglich.engine import paths
from tests.support.dashboard import HOSTILE, dashboard, seen, settled
from tests.support.histories import SyntheticRun


async def test_the_latest_runs_are_compared_and_a_pair_opens_side_by_side():
    before, unrelated, after = (SyntheticRun(paths.home()) for _ in range(3))
    unrelated.trial("m", "web", "fetch", "pass")
    for case_id in ("count", "sum"):
        before.trial("m", "db", case_id, "pass", answer="It is 42.")
    after.trial("m", "db", "count", "pass")
    after.trial("m", "db", "sum", "fail", answer="It is 7.", reason=HOSTILE, plan={"tool": "t2"})

    async with dashboard() as (app, pilot):
        app.show_view("Diff")
        await seen(pilot, "▼ regressed", "1 regressed", "too small to tell", before.run_id[:8])
        await pilot.press("enter")
        text = await seen(pilot, "It is 42.", "It is 7.", "the tool changed", "[/bold]")
        assert "\x1b" not in text
        await pilot.press("escape", "x")
        await seen(pilot, "▲ fixed", "1 fixed")


async def test_a_side_can_be_one_variant_of_a_run():
    run = SyntheticRun(paths.home())
    for variant, verdict in {"none": "pass", "terse": "pass", "unsorted": "fail"}.items():
        run.trial("m", "db", "count", verdict, plan={"variant": variant})

    async with dashboard() as (app, pilot):
        app.show_view("Diff")
        await seen(pilot, "none → terse", "0 regressed")
        await pilot.press("a")
        await seen(pilot, "Or a part of it", "unsorted")
        await pilot.press("tab", "G", "enter")
        await seen(pilot, "none → unsorted", "1 regressed")


async def test_without_runs_it_says_what_it_takes():
    async with dashboard() as (app, pilot):
        app.show_view("Diff")
        await pilot.press("a", "x", "enter")
        await settled(pilot)
        await seen(pilot, "It takes two runs")
