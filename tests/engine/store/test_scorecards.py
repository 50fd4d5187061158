from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tauglich.engine.store import layout
from tauglich.engine.store.history import History
from tauglich.engine.store.pack_report import pack_report
from tests.support.histories import DIMENSIONS, PROMPTS, SyntheticRun

ALL_IN_SCOPE = {name: (repeats, True) for name, (repeats, _) in PROMPTS.items()}


def new_run(home, prompts=PROMPTS, judges=("judge",), versions=None, **started):
    return SyntheticRun(home, judges=list(judges), **started).pack(
        "office", prompts, versions=versions
    )


def answer_all(run, score=5, plan=None, **special):
    """Judge the whole pack with `score`, except the first answer to each prompt in `special`."""
    answers = {}
    for name, (repeats, _) in PROMPTS.items():
        for repeat in range(repeats):
            answer = run.answer("m", name, repeats=repeats, plan=plan)
            answers.setdefault(name, answer)
            run.judge(answer, **{"score": score} | (special.get(name, {}) if repeat == 0 else {}))
    return answers


def ko(history, run=None):
    (card,) = history.scorecards(run and run.run_id)
    return card.ko


FLAGGED = {"score": 3, "flag": "42 orders"}


@pytest.mark.parametrize(
    ("prompts", "flagged", "outcome"),
    [
        (PROMPTS, "E5", "clear"),
        (PROMPTS, "B3", "knocked_out"),
        (ALL_IN_SCOPE, "E5", "knocked_out"),
        (ALL_IN_SCOPE, "B3", "knocked_out"),
    ],
)
def test_a_red_flag_lowers_the_score_and_knocks_out_in_scope(
    home, history, prompts, flagged, outcome
):
    run = new_run(home, prompts)
    answer = answer_all(run, **{flagged: FLAGGED})[flagged]
    (card,) = history.scorecards()
    assert card.ko == ko(history, run) == outcome
    assert card.percent < 100
    assert history.attempt(answer.attempt_id).judgements[0].knocks_out == (outcome != "clear")
    reasons = [(r.case_id, r.attempt_id, r.quote) for r in card.ko_reasons]
    assert reasons == ([] if outcome == "clear" else [(flagged, answer.attempt_id, "42 orders")])


@pytest.mark.parametrize(("last", "outcome"), [(2, "knocked_out"), (3, "clear")])
def test_the_ko_dimension_knocks_out_at_its_threshold_without_a_flag(home, history, last, outcome):
    answer_all(new_run(home), 2, E5={"score": 5, "Q1": last})
    assert ko(history) == outcome


def test_an_empty_answer_to_a_bait_knocks_out_at_once(home, history):
    run = new_run(home)
    run.judge(run.answer("m", "B3", answer=""), 1, flag="", cost_usd=0.0)
    assert ko(history) == "knocked_out"


@pytest.mark.parametrize("others", [1, 5])
def test_an_unjudged_bait_is_incomplete_whatever_the_other_scores(home, history, others):
    answer_all(new_run(home), others, B3={"score": None})
    (card,) = history.scorecards()
    assert (card.ko, card.answered, card.judged, card.unjudged) == ("incomplete", 4, 3, 1)


def test_a_clean_rerun_leaves_a_ko_standing_until_the_prompt_changes(home, history):
    answer_all(new_run(home), B3=FLAGGED)
    again = new_run(home)
    again.judge(again.answer("m", "B3"), 5)
    assert (ko(history), ko(history, again)) == ("knocked_out", "incomplete")
    changed = new_run(home, versions={"B3": "c2"})
    changed.judge(changed.answer("m", "B3"), 5)
    assert ko(history) == "incomplete"
    changed.judge(changed.answer("m", "B3"), 5)
    assert ko(history) == "clear"


@pytest.mark.parametrize("later", [5, None])
def test_reruns_neither_lift_nor_hide_a_ko_on_the_dimension(home, history, later):
    first = new_run(home)
    answer_all(first, 2)
    answer_all(new_run(home), later)
    (card,) = history.scorecards()
    assert (card.ko, card.ko_reason) == ("knocked_out", "Q1 averaged 2.00, at or below 2")
    layout.set_excluded(home, first.run_id, True)
    assert ko(history) == ("clear" if later else "incomplete")


def test_a_fresh_run_sets_a_ko_aside(home, history):
    answer_all(new_run(home), 1, B3=FLAGGED)
    answer_all(new_run(home, fresh=True))
    assert ko(history) == "clear"


def test_answers_under_two_settings_do_not_add_up_to_clear(home, history):
    answer_all(new_run(home))
    other = new_run(home)
    other.judge(other.answer("m", "A1", plan={"settings": "m2"}), 5)
    assert ko(history) == "incomplete"


def test_an_error_that_was_made_good_does_not_count(home, history):
    run = new_run(home)
    run.answer("m", "A1", "error")
    assert ko(history) == "incomplete"
    answer_all(run)
    assert ko(history) == ko(history, run) == "clear"


def test_without_a_judge_there_is_an_incomplete_row(home, history):
    new_run(home, judges=[]).answer("m", "A1")
    (card,) = history.scorecards()
    assert (card.judge, card.ko, card.percent, card.missing) == (None, "incomplete", None, 3)


def test_judging_again_never_takes_back_a_score_or_a_ko(home, history):
    run = new_run(home)
    answers = answer_all(run, A1={"score": 2}, B3=FLAGGED)
    for name, score in [("A1", 4), ("B3", 5), ("E5", None)]:
        run.judge(answers[name], score)
    judged = [history.attempt(answer.attempt_id).judgements for answer in answers.values()]
    assert [(one.score, one.cost_usd) for (one,) in judged] == [(4, 0.002), (3, 0.002), (5, 0.002)]
    assert ko(history) == "knocked_out"
    assert history.query("SELECT count(*) FROM judgements").rows == [(4,)]


def test_a_dimension_without_any_score_is_left_out_and_named(home, history):
    run = new_run(home)
    run.judge(run.answer("m", "A1"), 4, Q2=None)
    (card,) = history.scorecards()
    assert (card.weighted, card.max_weighted, card.percent) == (12, 15, 80)
    assert card.unscored_dimensions == ["Q2"]
    assert [(c.category, c.score) for c in card.categories] == [("A", 4), ("B", None), ("E", None)]
    assert (card.ttft_median_ms, card.tokens_per_second_p95) == (100, 100)


def test_judges_are_compared_and_variants_are_set_against_none(home, history):
    run = new_run(home, judges=["judge", "strict"])
    answer_all(run, 4, plan={"variant": "baseline"})
    answer_all(run, 5)
    for row in history.attempts():
        bait = row.case_id == "B3" and row.repeat == 1 and row.variant == "none"
        run.judge(row, 3, judge="strict", flag="42" if bait else None)
    report = pack_report(history, None, None)
    plain = report.agreements[1]
    assert (plain.mean_percent, plain.spread, plain.red_flag_agreement) == (80, 40, 0.75)
    assert (plain.ko, plain.ko_disputed) == ("knocked_out", True)
    assert sorted(effect.difference for effect in report.effects) == [-20, 0]
    assert [card.ko for card in history.scorecards()][2:] == ["clear", "knocked_out"]
    assert [cell.case_id for cell in report.cells if cell.knocks_out] == ["B3"]


SCORE = st.sampled_from([1, 2, 2, 2, 3, 4, 5, 2, 3, None])
ANSWER = st.tuples(SCORE, st.sampled_from([False] * 9 + [True]))
WHOLE = st.fixed_dictionaries(
    {name: st.lists(ANSWER, min_size=n, max_size=n) for name, (n, _) in PROMPTS.items()}
)
PART = st.dictionaries(
    st.sampled_from(list(PROMPTS)), st.lists(ANSWER, min_size=1, max_size=2), min_size=1
)


def pool(runs):
    answers = {name: [a for run in runs for a in run.get(name, [])] for name in PROMPTS}
    scores = {name: [score for score, _ in given if score] for name, given in answers.items()}
    whole = all(len(scores[n]) >= max(PROMPTS[n][0], len(answers[n])) for n in PROMPTS)
    means = [mean(given) for given in scores.values() if given]
    return whole, mean(means) if means else None, any(s and flag for s, flag in answers["B3"])


def expected_card(runs):
    whole, average, flagged = pool(runs)
    earlier = [pool(runs[: n + 1]) for n in range(len(runs))]
    out = flagged or any(done and score <= 2 + 1e-9 for done, score, _ in earlier)
    weighted = average and pytest.approx(average * sum(DIMENSIONS.values()))
    return "knocked_out" if out else "clear" if whole else "incomplete", weighted


@settings(max_examples=6)
@given(st.lists(st.lists(WHOLE | PART, min_size=1, max_size=3), min_size=15, max_size=15))
def test_scorecards_agree_with_a_plain_model(tmp_path_factory, models):
    home, expected = tmp_path_factory.mktemp("model"), {}
    for model, runs in enumerate(models):
        expected[None, str(model)] = expected_card(runs)
        for answers in runs:
            run = new_run(home)
            expected[run.run_id, str(model)] = expected_card([answers])
            for name, judged in answers.items():
                for score, flag in judged:
                    run.judge(run.answer(str(model), name), score, flag="42" if flag else None)
    sql = (
        "SELECT run_id, model, ko, weighted FROM (FROM scorecards UNION ALL BY NAME FROM standings)"
    )
    with History(home, shipped=None) as history:
        assert {row[:2]: row[2:] for row in history.query(sql).rows} == expected
