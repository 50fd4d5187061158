from datetime import UTC, datetime

import pytest

from tauglich.engine.analysis.choosing import recommend
from tauglich.engine.store.rows import TrialRow

WHEN = datetime(2026, 1, 2, tzinfo=UTC)
WANTED = {"files": ["read", "write"]}


def trial(model, case_id, cost_usd, **changes):
    fields = dict.fromkeys(TrialRow.__struct_fields__) | {
        "suite": "files",
        "standing": "passed",
        "attempts": 1,
        "steps": 2,
        "measured_at": WHEN,
        "source": "local",
    }
    return TrialRow(**fields | {"model": model, "case_id": case_id, "cost_usd": cost_usd} | changes)


SOUND = [trial("sound", "read", 0.5), trial("sound", "write", 0.25)]


@pytest.mark.parametrize(
    ("second", "listed_as"),
    [
        ([trial("cheap", "write", None)], "unpriced"),
        ([trial("cheap", "write", 0.0, stale=True)], "unproven"),
        ([trial("cheap", "write", None, standing="unmeasured", attempts=0)], "unproven"),
        ([trial("cheap", "removed", 0.0)], "unproven"),
        ([], "unproven"),
        ([trial("cheap", "write", 0.0, standing="flaky")], None),
        ([trial("cheap", "write", 0.0, standing="partial")], None),
    ],
)
def test_a_cheaper_model_with_a_flaw_is_never_named(second, listed_as):
    advice = recommend([*SOUND, trial("cheap", "read", 0.0), *second], WANTED)
    assert (advice.cheapest.model, advice.cheapest.cost_usd) == ("sound", 0.75)
    for field in ("unpriced", "unproven"):
        assert getattr(advice, field) == (["cheap"] if field == listed_as else [])


def test_a_scripted_control_is_no_candidate():
    trials = [trial("control", case_id, 0.0, scripted=True) for case_id in WANTED["files"]]
    assert recommend(trials, WANTED).cheapest is None


def test_a_shipped_result_is_dated():
    trials = [trial("small", case_id, 0.0, source="shipped") for case_id in WANTED["files"]]
    assert recommend([*SOUND, *trials], WANTED).cheapest.shipped_at == WHEN


def test_nobody_passes_a_tool_without_trials():
    advice = recommend(SOUND, WANTED | {"refund": []})
    assert (advice.cheapest, advice.untested) == (None, ["refund"])
