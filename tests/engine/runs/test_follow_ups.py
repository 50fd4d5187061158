from contextlib import closing
from pathlib import Path

import pytest

from tauglich.engine import paths
from tauglich.engine.analysis.cell_results import trials_in
from tauglich.engine.analysis.default_sides import latest_sides
from tauglich.engine.analysis.diff import Side, compare
from tauglich.engine.config.load import load_config
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import InputError
from tauglich.engine.models.conversation import Function
from tauglich.engine.project.staleness import mark_stale
from tauglich.engine.records import Checkout
from tauglich.engine.runs.follow_ups import checking, settling
from tauglich.engine.runs.orders import Further, TrialRepeats
from tauglich.engine.runs.planning import Planner
from tauglich.engine.secrets import Secrets
from tauglich.engine.store.history import History
from tauglich.engine.tools.toolbox import as_stored
from tauglich.engine.trials.offer import OnOffer, offer_records
from tests.support.histories import SyntheticRun
from tests.support.notes_project import TRIALS
from tests.support.projects import write
from tests.support.repositories import commit, git


def ran(variant, text, rerun_of=None, **verdicts):
    """A run in which the tool's one function had this description. Returns its first attempt."""
    run, file = SyntheticRun(paths.home()), str(Path(write("t.yaml", TRIALS)).absolute())
    run.write(
        *offer_records(
            run.run_id, [OnOffer(text, (as_stored(Function("add", text, {}), "notes"),))]
        )
    )
    plan = {"variant": variant, "tool": text, "file": file}
    attempts = [
        run.trial(
            "m",
            "notes",
            name.replace("_", "-"),
            *own.split(),
            plan=plan,
            offered=text,
            rerun_of=rerun_of,
        )
        for name, own in verdicts.items()
    ]
    run.end()
    return attempts[0][0]


@pytest.fixture
def history():
    with History(paths.home(), shipped=None) as opened:
        yield opened


def owed(follow_up):
    return [(each.variant, each.case_id, each.repeats) for each in follow_up.order.wanted]


def test_a_pass_on_an_earlier_text_does_not_vouch_for_todays(history):
    ran("none", "plain", keep_code="fail " * 4, look="pass pass")
    ran("v", "first", look="pass pass")
    ran("v", "second", keep_code="pass " * 4)

    diff = compare(history, *latest_sides(history))

    (found,) = diff.comparisons
    assert (found.gain, [each.after for each in found.rewordings]) == ("unconfirmed", ["second"])
    assert owed(checking(history, diff, "notes")) == [("v", "look", [1, 2])]


def test_a_trial_that_nobody_has_run_is_not_checked(history):
    ran("none", "plain", keep_code="fail " * 4)
    ran("v", "hint", keep_code="pass " * 4)

    diff = compare(history, *latest_sides(history))

    assert diff.comparisons[0].gain == "unconfirmed"
    assert owed(checking(history, diff, "notes")) == [("none", "look", [1]), ("v", "look", [1])]


async def test_nor_is_one_in_a_file_that_nobody_has_run(history):
    write("more.yaml", TRIALS.replace("id: ", "id: more-"))
    write("tauglich.yaml", "tools: {notes: {mcp: {command: [x]}, trials: [t.yaml, more.yaml]}}")
    ran("none", "plain", keep_code="fail " * 4, look="pass")
    ran("v", "hint", keep_code="pass " * 4, look="pass")
    await mark_stale(history, load_config())
    # The made-up attempts have other fingerprints than their file.
    history.set_definitions(each for each in history.defined_today if "more" in each.case_id)

    diff = compare(history, *latest_sides(history))

    assert diff.comparisons[0].gain == "unconfirmed"
    assert {each[1] for each in owed(checking(history, diff, "notes"))} == {
        "more-keep-code",
        "more-look",
    }


def test_a_run_that_the_matrix_leaves_out_still_has_other_trials(history):
    run = SyntheticRun(paths.home())
    for variant, verdict in (("none", "fail"), ("unsorted", "pass")):
        plan = {"variant": variant, "file": str(paths.SHIPPED_TRIALS / "filerw/trials.yaml")}
        run.trial("m", "filerw", "newest-file", *[verdict] * 4, plan=plan | {"tool": variant})
    run.end()
    history.look_as(Config(builtin=False))

    sides = (Side(run.run_id, variant=variant) for variant in ("none", "unsorted"))

    assert compare(history, *sides).comparisons[0].gain == "unconfirmed"


def test_a_tool_that_was_changed_in_place_runs_only_as_it_is_now(history):
    old = ran("none", "old", keep_code="fail fail")
    ran("none", "new", old.attempt_id, keep_code="pass")

    follow_up = settling(history, compare(history, *latest_sides(history)), "notes")

    assert follow_up.sides == (
        Side(old.run_id, "m", "none", "notes"),
        Side(None, "m", "none", "notes"),
    )
    assert owed(follow_up) == [("none", "keep-code", [2])]
    ran("none", "new", keep_code="pass pass")
    with pytest.raises(InputError, match="as it was"):
        settling(history, compare(history, *follow_up.sides), "notes")


def test_luck_on_an_unchanged_tool_is_no_gain_and_buys_nothing(history):
    old = ran("none", "same", keep_code="fail")
    ran("none", "same", old.attempt_id, keep_code="pass")

    diff = compare(history, *latest_sides(history))

    assert diff.comparisons[0].gain is None
    with pytest.raises(InputError, match="count for both"):
        settling(history, diff, "notes")


async def test_a_follow_up_records_its_commit_like_any_other_run():
    git("init", "-b", "trunk")
    head = commit()
    file = str(paths.SHIPPED_TRIALS / "filerw" / "trials.yaml")
    name = next(iter(trials_in([file])))
    wanted = TrialRepeats("reference/careful", "none", "filerw", name, file, [2])
    order = Further(label="more", wanted=[wanted])

    with closing(Planner(order, paths.home(), Path(), Secrets())) as planner:
        assert (await planner.plan()).checkout == Checkout(head, "trunk", False)
