"""Rows of the view `trials`, for rules that need no history."""

from datetime import UTC, datetime

from tauglich.engine.store.rows import TrialRow

WHEN = datetime(2026, 1, 2, tzinfo=UTC)


def trial_row(model, case_id, cost_usd, **changes):
    fields = dict.fromkeys(TrialRow.__struct_fields__) | {
        "suite": "files",
        "variant": "none",
        "file": "/shop.yaml",
        "tags": [],
        "stale": False,
        "standing": "passed",
        "attempts": 1,
        "steps": 2,
        "measured_at": WHEN,
        "source": "local",
    }
    return TrialRow(**fields | {"model": model, "case_id": case_id, "cost_usd": cost_usd} | changes)
