import pytest
from hypothesis import given
from hypothesis import strategies as st

from tauglich.engine import paths
from tauglich.engine.analysis.balance import balance_of
from tauglich.engine.analysis.diff import Side, compare
from tauglich.engine.analysis.pairs import Subject, match_subjects, pair_up
from tauglich.engine.store.history import History
from tauglich.engine.store.rows import ComparedAttempt
from tests.support.histories import SyntheticRun
from tests.support.scorecards import every_outcome, whole_pack

VERDICTS = {
    "p": "pass",
    "r": "reserved",
    "h": "partial",
    "f": "fail",
    "d": "deviated",
    "e": "error",
}


def results(*trials):
    """A text for each trial, with a letter for each repeat."""
    return [
        ComparedAttempt(
            "id", "m", "none", "tool", f"t{n}", repeat, VERDICTS[letter], "", 2, 0.5, *"fctm"
        )
        for n, trial in enumerate(trials)
        for repeat, letter in enumerate(trial, 1)
    ]


def balance(before, after):
    return balance_of(pair_up(results(*before.split()), results(*after.split())))


def compared(before, after):
    with History(paths.home(), shipped=None) as history:
        return compare(history, Side(before.run_id), Side(after.run_id))


def test_errors_and_missing_attempts_are_counted_apart_and_enter_no_figure():
    found = balance("p f r h p e p", "d r p f e p")

    assert (found.regressed, found.fixed, found.passing, found.failing) == (1, 1, 1, 1)
    assert (found.paired, found.unmeasured, found.unpaired) == (4, 2, 1)
    assert (found.before.steps, found.after.cost_usd) == (8, 2.0)


@pytest.mark.parametrize(
    ("before", "after", "conclusion"),
    [
        ("f f f f f", "p p p p p", "too_small"),
        ("f f f f f f", "p p p p p p", "better"),
        ("p p p p p p", "f f f f f f", "worse"),
        ("f f f f f f p", "p p p p p p f", "unclear"),
        ("p p", "e e", "no_pairs"),
    ],
)
def test_the_conclusion(before, after, conclusion):
    assert balance(before, after).conclusion == conclusion


def test_many_repeats_of_one_trial_are_still_one_trial():
    found = balance("f" * 20, "p" * 20)

    assert found.p_value < 0.001
    assert (found.trial_p_value, found.conclusion) == (1, "too_small")


def test_repeats_give_pass_k_and_flaky_trials():
    found = balance("ppp ppf fff", "ppp ppp fff")

    assert (found.before.k, found.before.flaky, found.after.flaky) == (3, ["tool:t1"], [])
    assert (found.before.pass_k, found.after.pass_k) == pytest.approx((1 / 3, 2 / 3))
    assert balance("p f", "p p").before.pass_k is None


runs = st.lists(st.text("".join(VERDICTS), min_size=1, max_size=3), max_size=9).map(" ".join)


@given(runs, runs)
def test_swapping_the_sides_swaps_fixed_and_regressed(before, after):
    forth, back = balance(before, after), balance(after, before)

    assert (forth.fixed, forth.before, forth.p_value) == (back.regressed, back.after, back.p_value)
    if forth.paired:
        assert forth.after.passes - forth.before.passes == forth.fixed - forth.regressed


def test_which_models_and_variants_meet():
    a, b, c, terse = (Subject(*s) for s in ["an", "bn", "cn", "at"])

    assert match_subjects({a}, {b}) == [(a, b)]
    assert match_subjects({a}, {terse}) == [(a, terse)]
    assert match_subjects({a, b}, {b, c}) == [(b, b)]
    assert match_subjects({a}, {a, terse}) == [(a, a)]
    assert match_subjects({a, b}, {terse, Subject("b", "t")}) == [(a, terse), (b, ("b", "t"))]


def test_two_runs_with_a_resume_an_unknown_price_and_changed_definitions():
    before, after = SyntheticRun(paths.home()), SyntheticRun(paths.home())
    for case_id in ("resumed", "edited", "retooled"):
        before.trial("m", "db", case_id, "fail")
    before.trial("gone", "db", "resumed", "pass")
    after.trial("m", "db", "resumed", "error", "pass", repeats=1, cost_usd=None)
    after.trial("m", "db", "edited", "pass", plan={"case": "c2"})
    after.trial("m", "db", "retooled", "fail", plan={"tool": "t2", "settings": "m2"})

    diff = compared(before, after)

    assert {pair.case_id: (pair.change, pair.redefined) for pair in diff.comparisons[0].pairs} == {
        "resumed": ("fixed", []),
        "edited": ("fixed", ["trial"]),
        "retooled": ("failing", ["tool", "model settings"]),
    }
    assert diff.balance.before.cost_usd == pytest.approx(0.03)
    assert diff.balance.after.cost_usd is None
    assert [subject.model for subject in diff.only_before] == ["gone"]


def test_packs_change_in_points_only_where_both_are_whole_and_share_a_judge():
    before = SyntheticRun(paths.home(), judges=["judge"]).pack(versions={"E5": "old"})
    for model in ("solid", "liar", "patchy"):
        whole_pack(before, model, 3)
    whole_pack(before, "weak", 3, judges=["another"])

    packs = compared(before, every_outcome(paths.home())).packs
    changes = {c.after.subject.model: c for c in packs}

    assert changes["solid"].points == pytest.approx(20)
    assert changes["solid"].redefined == ["E5"]
    assert (changes["liar"].before.ko, changes["liar"].after.ko) == ("clear", "knocked_out")
    assert changes["patchy"].points is None
    assert changes["weak"].points is None
