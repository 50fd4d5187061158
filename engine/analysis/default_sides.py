"""What a run is best compared with, when nobody has said."""

from typing import TYPE_CHECKING

from tauglich.engine.analysis.diff import Side, Sides, sides_within
from tauglich.engine.records import AGENT_VARIANT, PLAIN_VARIANT, UNDER
from tauglich.engine.store.rows import AttemptFilter

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

_RECENT_RUNS = 50


def latest_sides(history: "History") -> Sides | None:
    runs = [run for run in history.runs(_RECENT_RUNS) if not run.excluded]
    if not runs:
        return None
    latest, *earlier = runs
    if own := own_sides(history, latest.run_id):
        return own
    after = Side(latest.run_id)
    related = [run for run in earlier if set(run.suites) & set(latest.suites)]
    if related:
        closest = min(related, key=lambda run: set(run.models).isdisjoint(latest.models))
        return Side(closest.run_id), after
    if len(parts := sides_within(history, after)) > 1:
        return parts[0], parts[1]
    return (Side(earlier[0].run_id), after) if earlier else None


def own_sides(history: "History", run_id: str) -> Sides | None:
    """A tool's variant is held against the plain tool, and a re-run against what it ran again."""
    plans = history.planned_cases(run_id)
    model = _only({plan.subject.model for plan in plans})
    suite = _only({plan.suite for plan in plans})
    variants = {plan.subject.variant for plan in plans}
    tried = _only(variants - {PLAIN_VARIANT})
    in_matrix = all(plan.kind == "trial" and UNDER not in plan.case_id for plan in plans)
    if suite and tried and in_matrix and not tried.startswith(AGENT_VARIANT):
        plain = history.trials(model, suite, PLAIN_VARIANT)
        if any(trial.source == "local" for trial in plain):
            return Side(None, model, PLAIN_VARIANT, suite), Side(None, model, tried, suite)
    for old in history.brief_attempts(_ran_again(history, run_id)):
        if any(run.run_id == old.run_id for run in history.runs()):  # Not a shipped one.
            variant = _only(variants)
            before = Side(old.run_id, model, variant and old.variant, suite)
            return before, Side(run_id, model, variant, suite)
    return None


def rerun_since(history: "History", moment: float) -> bool:
    """Whether the latest run is a re-run that began after that."""
    later = [run for run in history.runs(1) if run.started_at.timestamp() > moment]
    return any(_ran_again(history, run.run_id) for run in later)


def _ran_again(history: "History", run_id: str) -> list[str]:
    """One of the attempts that the run has run again, if there is any."""
    newest = history.attempts(AttemptFilter(run_id=run_id), limit=1)
    return [each.rerun_of for each in newest if each.rerun_of]


def _only(names: set[str]) -> str | None:
    return next(iter(names)) if len(names) == 1 else None
