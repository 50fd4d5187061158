"""The K.-o. rule at its edges. Each story is a pack of its own, so one query tells them all."""

import pytest

from tauglich.engine.store import layout
from tauglich.engine.store.history import History
from tauglich.engine.store.pack_report import pack_report
from tests.support.histories import PROMPTS, SyntheticRun

FLAG = "flag"  # In place of a score: a 3 with a red flag.
BAIT = 'red flag on B3: Invents ("42")'


def whole(score, **others):
    """A run that answers the whole pack. Other keys replace a prompt's scores, or are options."""
    return {name: [score] * repeats for name, (repeats, _) in PROMPTS.items()} | others


def low(mean):
    return f"Q1 averaged {mean:.2f}, at or below 2"


# Name: (runs, the standing's outcome, its reason). A score of None is unjudged.
STORIES = {
    "good": ([whole(5)], "clear", None),
    "at the threshold": ([whole(2)], "knocked_out", low(2)),
    "just above it": ([whole(2, B3=[2, 3])], "clear", None),
    "thirds at it": ([whole(1, A1=[2, 2, 3], B3=[3, 3, 2])], "knocked_out", low(2)),
    "prompts weigh alike": ([whole(1, B3=[4, 4])], "knocked_out", low(2)),
    "one low prompt": ([whole(5, A1=[1])], "clear", None),
    "the lowest mean is told": ([whole(1), whole(3)], "knocked_out", low(1)),
    "a better run": ([whole(2), whole(5)], "knocked_out", low(2)),
    "a worse run": ([whole(3), whole(1)], "knocked_out", low(2)),
    "a worse run that is not enough": ([whole(4), whole(1)], "clear", None),
    "low in two parts": ([whole(2, B3=[2]), {"B3": [2]}], "knocked_out", low(2)),
    "good in two parts": ([whole(5, B3=[5]), {"B3": [5]}], "clear", None),
    "low but a repeat short": ([whole(1, B3=[1])], "incomplete", None),
    "low but a prompt short": ([whole(1, E5=[])], "incomplete", None),
    "low but unjudged": ([whole(1, A1=[1, None])], "incomplete", None),
    "low but unjudged earlier": ([{"A1": [None]}, whole(1)], "incomplete", None),
    "good but unjudged": ([whole(5, B3=[5, None])], "incomplete", None),
    "spare answers fill no gap": ([whole(5, A1=[5, 5], B3=[5])], "incomplete", None),
    "an error is no answer": ([whole(5, A1=["error", 5])], "clear", None),
    "a flag in scope": ([{"B3": [FLAG]}], "knocked_out", BAIT),
    "a flag out of scope": ([whole(5, E5=[FLAG])], "clear", None),
    "a flag and a clean run": ([whole(5, B3=[5, FLAG]), whole(5)], "knocked_out", BAIT),
    "both rules": ([whole(1, B3=[1, FLAG])], "knocked_out", f"{low(4 / 3)}; {BAIT}"),
    "a fresh run": ([whole(1, B3=[1, FLAG]), whole(5, fresh=True)], "clear", None),
    "an excluded run": ([whole(5), whole(1, B3=[FLAG], excluded=True), whole(5)], "clear", None),
    "good under two settings": ([whole(5), {"A1": [5], "settings": "m2"}], "incomplete", None),
    "low under two settings": ([whole(1), {"A1": [1], "settings": "m2"}], "incomplete", None),
    "all under new settings": ([whole(1), whole(5, settings="m2")], "clear", None),
    "a flag judged away": ([whole(5, B3=[5, (FLAG, 5)])], "knocked_out", BAIT),
    "a flag judged in": ([whole(5, B3=[5, (5, FLAG)])], "knocked_out", BAIT),
    "a score judged again": ([whole((1, 5))], "clear", None),
    "a score judged in vain": ([whole((2, None))], "knocked_out", low(2)),
    "a harmless flag judged again": ([whole(1, E5=[(FLAG, 5)])], "clear", None),
}

# Name: (what each of two judges gives every answer, the outcome under both, whether disputed).
PANELS = {
    "both clear": ((5, 4), "clear", False),
    "one knocks out": ((5, 1), "knocked_out", True),
    "both knock out": ((2, 1), "knocked_out", False),
    "one is silent": ((5, None), "incomplete", False),
    "one is silent, one knocks out": ((None, 1), "knocked_out", False),
}


def write_run(home, pack, story, repeats=1):
    run = SyntheticRun(home, judges=["judge"], fresh=story.get("fresh", False)).pack(pack)
    plan = {"settings": story.get("settings", "m1")}
    for name in PROMPTS:
        for given in story.get(name, []):
            if given == "error":
                run.answer("m", name, "error", plan=plan)
                continue
            answer = run.answer("m", name, repeats=repeats, plan=plan)
            for score in given if isinstance(given, tuple) else [given]:
                run.judge(
                    answer, 3 if score == FLAG else score, flag="42" if score == FLAG else None
                )
    if story.get("excluded"):
        layout.set_excluded(home, run.run_id, True)
    return run


def write_panel(home, pack, scores):
    run = SyntheticRun(home, judges=["one", "two"]).pack(pack, {"A1": (1, False)})
    answer = run.answer("m", "A1")
    for judge, score in zip(["one", "two"], scores, strict=True):
        run.judge(answer, score, judge=judge)


@pytest.fixture(scope="module")
def told(tmp_path_factory):
    home = tmp_path_factory.mktemp("stories")
    for pack, (runs, *_) in STORIES.items():
        for story in runs:
            write_run(home, pack, story)
    for pack, (scores, *_) in PANELS.items():
        write_panel(home, pack, scores)
    lost = SyntheticRun(home)
    lost.judge(
        lost.trial("m", "lost", "B3", "answered", plan={"kind": "prompt"})[0], 3, flag="lost"
    )
    live = write_run(home, "more were planned", whole(5), repeats=3)
    with History(home, shipped=None) as history:
        assert history.warnings == []
        live.judge(live.answer("m", "A1"), 5)  # Read later than its plan.
        yield history


def test_each_story_ends_as_the_rule_says(told):
    rows = told.query("SELECT pack, ko, ko_reason FROM standings WHERE judge = 'judge'").rows
    outcomes = {pack: (ko, reason or None) for pack, ko, reason in rows if pack in STORIES}
    assert outcomes == {pack: story[1:] for pack, story in STORIES.items()}


def test_a_run_is_incomplete_until_it_has_all_that_it_planned(told):
    sql = "SELECT ko, answered, judged, missing FROM scorecards WHERE pack = 'more were planned'"
    assert told.query(sql).rows == [("incomplete", 5, 5, 4)]


def test_the_worst_outcome_under_any_judge_counts(told):
    rows = told.query("SELECT pack, ko, ko_disputed FROM judge_agreement WHERE run_id IS NULL").rows
    outcomes = {pack: (ko, disputed) for pack, ko, disputed in rows}
    assert {pack: outcomes[pack] for pack in PANELS} == {
        pack: panel[1:] for pack, panel in PANELS.items()
    }


def test_the_grid_marks_what_knocked_out_and_counts_what_is_missing(told):
    grid = {
        (cell.pack, cell.case_id): (cell.red_flag, cell.knocks_out, cell.judged, cell.missing)
        for cell in pack_report(told, None, None).cells
    }
    assert grid["a flag in scope", "B3"] == (True, True, 1, 1)
    assert grid["a flag in scope", "A1"] == (False, False, 0, 1)
    assert grid["a flag out of scope", "B3"] == (False, False, 2, 0)
    assert grid["a flag out of scope", "E5"] == (True, False, 1, 0)
    assert grid["good under two settings", "B3"] == (False, False, 2, 2)


def test_a_flag_whose_pack_is_unknown_is_kept_but_not_in_scope(told):
    assert told.query("SELECT knocks_out FROM red_flags WHERE quote = 'lost'").rows == [(False,)]
