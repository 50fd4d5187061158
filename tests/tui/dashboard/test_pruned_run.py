from tauglich.engine.store.removal import remove_runs
from tests.support.dashboard import dashboard, seen
from tests.support.pruning import ran


async def test_the_run_view_says_that_its_run_was_removed_and_shows_the_latest(home):
    old, new = ran(home, "fail", case="1"), ran(home, "pass", case="2")
    async with dashboard(run_id=old.run_id) as (app, pilot):
        await seen(pilot, old.run_id[:8])
        remove_runs(home, {old.run_id: []})
        await seen(pilot, new.run_id[:8])
        assert any(f"`tauglich prune` removed the run {old.run_id}" in each for each in app.toasts)
