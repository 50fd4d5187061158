import pytest

from tauglich.engine.analysis.choosing import recommend
from tests.support.trial_rows import WHEN, trial_row

WANTED = {"files": ["read", "write"]}


SOUND = [trial_row("sound", "read", 0.5), trial_row("sound", "write", 0.25)]


@pytest.mark.parametrize(
    ("second", "listed_as"),
    [
        ([trial_row("cheap", "write", None)], "unpriced"),
        ([trial_row("cheap", "write", 0.0, stale=True)], "unproven"),
        ([trial_row("cheap", "write", None, standing="unmeasured", attempts=0)], "unproven"),
        ([trial_row("cheap", "removed", 0.0)], "unproven"),
        ([], "unproven"),
        ([trial_row("cheap", "write", 0.0, standing="flaky")], None),
        ([trial_row("cheap", "write", 0.0, standing="partial")], None),
    ],
)
def test_a_cheaper_model_with_a_flaw_is_never_named(second, listed_as):
    advice = recommend([*SOUND, trial_row("cheap", "read", 0.0), *second], WANTED)
    assert (advice.cheapest.model, advice.cheapest.cost_usd) == ("sound", 0.75)
    for field in ("unpriced", "unproven"):
        assert getattr(advice, field) == (["cheap"] if field == listed_as else [])


def test_a_scripted_control_is_no_candidate():
    trials = [trial_row("control", case_id, 0.0, scripted=True) for case_id in WANTED["files"]]
    assert recommend(trials, WANTED).cheapest is None


def test_a_shipped_result_is_dated():
    trials = [trial_row("small", case_id, 0.0, source="shipped") for case_id in WANTED["files"]]
    assert recommend([*SOUND, *trials], WANTED).cheapest.shipped_at == WHEN


def test_nobody_passes_a_tool_without_trials():
    advice = recommend(SOUND, WANTED | {"refund": []})
    assert (advice.cheapest, advice.untested) == (None, ["refund"])
