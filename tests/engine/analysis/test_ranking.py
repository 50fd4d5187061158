import pytest

from tauglich.engine.analysis.ranking import ORDERS, rank
from tauglich.engine.paths import SHIPPED_TRIALS
from tauglich.engine.store.rows import ConditionRow, Definition
from tauglich.tui.display.cells import total_score
from tauglich.tui.display.recommendation import ranking_lines
from tests.support.trial_rows import trial_row

BUILT_IN = {"suite": "database", "file": str(SHIPPED_TRIALS / "database" / "trials.yaml")}
TODAY = [Definition("/shop.yaml", "shop", name, "none", "c", None) for name in "ab"]


def row(model, cost, standings="passed passed", **changes):
    """Its trials a and b."""
    return [
        trial_row(model, name, cost, **{"suite": "shop", "standing": standing} | changes)
        for name, standing in zip("ab", standings.split(), strict=False)
    ]


def answer(*rows, conditions=(), today=TODAY):
    ranking = rank([trial for each in rows for trial in each], conditions, today)
    return " ".join(line.plain for line in ranking_lines(ranking))


SOUND = row("sound", 1.0)
TAKE_SOUND = "Cheapest to pass all 2 trials on shop: sound ($2.00 a pass)"
OPEN = " Failed nothing, but stale or not fully measured: cheap."


def test_rows_rank_by_passes_then_cost_with_unknown_costs_behind_and_controls_last():
    trials = [
        *row("control", 0.0, scripted=True),
        *row("free-but-wrong", 0.0, "passed failed"),
        *row("half-run", 0.5, "passed"),
        *row("unpriced", None),
        *row("outdated", 0.0, stale=True),
        *row("dear", 2.0),
        *SOUND,
    ]
    ranking = rank(trials)
    assert [(r.model, total_score(r).plain) for r in ranking.rows] == [
        ("sound", "2/2"),
        ("dear", "2/2"),
        ("unpriced", "2/2"),
        ("half-run", "1/1 +1?"),
        ("free-but-wrong", "1/2"),
        ("outdated", "+2?"),
        ("control", "2/2"),
    ]
    by_cost = [r.model for r in ranking.ordered(ORDERS["cost"]).rows]
    assert by_cost[2:] == ["sound", "dear", "unpriced", "half-run", "control"]


@pytest.mark.parametrize(
    ("rival", "note"),
    [
        (row("cheap", 0.0, "passed flaky"), ""),
        (row("cheap", 0.0, scripted=True), ""),
        (row("cheap", 0.0, "passed"), OPEN),
        (row("cheap", 0.0, stale=True), OPEN),
        (row("cheap", 0.0, variant="terse"), " Passed only as: cheap [terse]."),
        (row("cheap", 1.0, steps=9), " As cheap: cheap."),
        (row("cheap", 0.0, source="shipped", **BUILT_IN), ""),
    ],
)
def test_a_rival_that_only_looks_better_is_not_recommended(rival, note):
    assert answer(SOUND, rival) == TAKE_SOUND + note


def test_an_unknown_cost_is_never_the_cheapest_nor_passed_over_in_silence():
    assert answer(row("x", None)) == "Passed all 2 trials on shop, at an unknown cost: x"
    both = answer(SOUND, row("x", None))
    assert both.startswith("Cheapest known") and both.endswith("Passed at an unknown cost: x.")


@pytest.mark.parametrize(
    ("trials", "lacks"),
    [
        (row("m", 1.0, "passed failed"), "fails shop:b"),
        (row("m", 1.0, "flaky passed"), "flaky on shop:a"),
        (row("m", 1.0, "passed"), "1 not measured"),
        (row("m", 1.0, stale=True), "2 stale"),
    ],
)
def test_the_closest_is_named_with_what_it_lacks(trials, lacks):
    hopeless = row("free", 0.0, "failed failed")
    assert answer(trials, hopeless) == (
        f"No model has passed all 2 trials on shop. Closest: m ({lacks})"
    )


def test_without_todays_files_it_does_not_claim_all_trials():
    assert "pass this trial on shop: m" in answer(row("m", 1.0, "passed"), today=())


def test_hard_trials_and_conditions_do_not_count_but_are_not_hidden():
    hard = {"suite": "shop", "tags": ["hard"]}
    failed = [trial_row("sound", "h", 9.0, standing="failed", deviated=True, **hard)]
    tough = [*row("tough", 2.0), trial_row("tough", "h", 1.0, **hard)]
    stress = ConditionRow("sound", "shop", "none", "flaky", 1, 0, 2, 0, 0, 0, ["a"], [], False)
    assert answer(SOUND, failed, tough, conditions=[stress]) == (
        f"{TAKE_SOUND}, but has deviated and fails 1 hard trial and fails under flaky"
        " Cheapest to pass 1 hard trial too: tough."
    )


def test_agents_compete_where_nothing_was_measured_plainly():
    assert "shop: m [agent:clerk] (" in answer(row("m", 1.0, variant="agent:clerk"))


def test_own_tools_lead_and_a_demo_does_not_count_against_a_model():
    ranking = rank([*row("control", 0.0, scripted=True, **BUILT_IN), *SOUND])
    assert ranking.tools == ["shop", "database"]
    assert ranking.recommendation.cheapest.model == "sound"
    assert answer(row("control", 0.0, scripted=True)) == ""
