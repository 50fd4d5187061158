"""Each way in which a run that looks old is still needed."""

import asyncio
import contextlib
import shutil
import time
from pathlib import Path

import pytest

from tauglich.engine.errors import InputError
from tauglich.engine.pruning import dependencies
from tauglich.engine.secrets import Secrets
from tauglich.engine.store import layout
from tauglich.engine.store.history import History
from tauglich.engine.store.journal import JournalWriter
from tests.support.histories import SyntheticRun
from tests.support.pruning import files_of, prune_now, ran

FIXTURES = Path(__file__).parents[2] / "fixtures"
AS_M = {"settings": "m as it comes"}


def test_pools_stay_whole_and_only_what_counts_nowhere_goes(home):
    set_aside = ran(home, "fail", case="1")
    fresh = ran(home, "fail", case="1", started={"fresh": True})
    shared = ran(home, "pass", case="1")
    shared.trial("other", "shop", "t", "pass")
    outdated = [ran(home, "fail", case="2"), ran(home, "pass", case="2")]
    current = [ran(home, "fail", case="3"), ran(home, "pass", case="3", model="alias", **AS_M)]
    excluded = ran(home, "fail", case="3")
    layout.set_excluded(home, excluded.run_id, True)
    damaged = ran(home, "pass", trial="u", case="1")
    with (damaged.folder / layout.JOURNAL).open("ab") as journal:
        journal.write(b'{"type": "grade", "v": 99}\n')
    graded = ran(home, "pass", trial="u", case="1b")
    (graded.folder / layout.OVERRULINGS).write_text('{"v": 99}\n')
    live = ran(home, "pass", trial="u", case="2")
    latest = ran(home, "pass", trial="u", case="3")

    with contextlib.closing(JournalWriter(live.folder, Secrets())):
        gone, kept = prune_now(home)

    assert gone == {run.run_id for run in (set_aside, *outdated, excluded)}
    assert kept == {
        **{run.run_id: "cell" for run in (shared, *current, latest)},
        fresh.run_id: "pool",
        damaged.run_id: "damaged",
        graded.run_id: "damaged",
        live.run_id: "running",
    }


def test_what_makes_a_cell_stale_or_bars_a_regrade_stays(home):
    # Only this run knows that the tool which `b` met has been replaced since.
    witness = ran(home, "pass", trial="a", tool="1")
    ran(home, "pass", trial="b", tool="1")
    ran(home, "pass", trial="a", tool="2")
    # A regrade of the first run must not bring back what the second has set aside.
    ran(home, "pass", model="n", case="1").trial("other", "shop", "t", "pass")
    fresh = ran(home, "fail", model="n", case="2", started={"fresh": True})
    needless = ran(home, "fail", model="n", case="3")
    ran(home, "fail", model="n", case="4")

    gone, kept = prune_now(home)

    assert gone == {needless.run_id}
    effects = {run_id for run_id, why in kept.items() if why == "effect"}
    assert effects == {witness.run_id, fresh.run_id}


@pytest.mark.parametrize("needed", [set(), {"7"}, {"0", "39"}, set(map(str, range(0, 40, 2)))])
def test_the_search_ends_on_a_set_that_it_has_seen_to_be_enough(needed):
    async def is_same(kept):
        return needed <= set(kept)

    found = asyncio.run(dependencies._needed([*map(str, range(40))], is_same))
    assert set(found) == needed or (len(needed) > 12 and needed < set(found))


def test_a_cell_of_another_project_counts_and_a_broken_one_keeps_its_runs(home, tmp_path):
    runs = {}
    for name, config in (("ours", "{}"), ("theirs", "{}"), ("broken", "agents: [")):
        (folder := tmp_path / name).mkdir()
        (folder / "tauglich.yaml").write_text(config)
        (folder / "t.yaml").write_text("")
        about = {"started": {"project": str(folder)}, "file": str(folder / "t.yaml")}
        runs[name] = [ran(home, "pass", case=f"{name} {n}", **about).run_id for n in (1, 2)]
    with contextlib.chdir(tmp_path / "ours"):
        gone, kept = prune_now(home)
    assert gone == {runs["ours"][0], runs["theirs"][0]}
    assert (kept[runs["theirs"][1]], kept[runs["broken"][0]]) == ("cell", "project")


def test_age_goes_by_the_last_thing_that_was_added(home):
    long_ago, runs = time.time() - 40 * 24 * 3600, []
    for case in "123":
        runs.append(run := SyntheticRun(home, at=long_ago + len(runs)))
        run.trial("m", "shop", "t", "pass", plan={"case": case}, finished_at=long_ago)
    runs[1].start()
    assert prune_now(home, days=30) == (
        {runs[0].run_id},
        {runs[1].run_id: "recent", runs[2].run_id: "cell"},
    )


def test_an_approval_that_cannot_be_read_stops_it(home):
    old, _ = ran(home, "pass", case="1"), ran(home, "pass", case="2")
    (home / "approvals").mkdir()
    (home / "approvals" / "1.json").write_text('{"v": 99}')
    with pytest.raises(InputError, match=r"Nothing is removed.*1\.json"):
        prune_now(home)
    assert old.folder.exists()


def test_a_history_of_the_first_format_keeps_its_results(home):
    shutil.copytree(FIXTURES / "history-v1" / "home", home)
    approvals = files_of(home / "approvals")

    def results():
        with History(home, shipped=None) as history:
            return history.matrix(), history.trials(), history.scorecards()

    before = results()
    gone, kept = prune_now(home)
    assert gone and "approval" in kept.values()
    assert results() == before and files_of(home / "approvals") == approvals
