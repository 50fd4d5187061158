"""The further attempts that a comparison calls for. Nothing that a side has is run again."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from tauglich.engine.analysis.cell_results import trials_of_tool
from tauglich.engine.analysis.diff import Comparison, Diff, Side, Sides, compare
from tauglich.engine.analysis.trial_changes import Repeats, TrialChange, outcomes_of
from tauglich.engine.errors import InputError
from tauglich.engine.runs.orders import Further, TrialRepeats

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

_MOST_CHECKING_REPEATS = 10

# Gets a trial and the repeats that the side before has measured.
_Needs = Callable[[TrialChange, list[int]], Repeats | None]


class FollowUp(NamedTuple):
    sides: Sides  # Those in which the new attempts will count.
    order: Further


def settling(history: "History", diff: Diff, suite: str) -> FollowUp:
    """The repeats that would settle a tool's open cases. Raises `InputError`."""
    return _follow_up(history, diff, suite, "more repeats", lambda trial, _: trial.to_settle)


def checking(history: "History", diff: Diff, suite: str) -> FollowUp:
    """The tool's trials that only one side has run, or neither. Raises `InputError`."""

    def needs(trial: TrialChange, had: list[int]) -> Repeats | None:
        if not trial.is_unchecked:
            return None
        after = had[:_MOST_CHECKING_REPEATS] or [1]
        return Repeats([] if had else [1], [] if trial.after.attempts else after)

    return _follow_up(history, diff, suite, "other trials", needs)


def _follow_up(history: "History", diff: Diff, suite: str, what: str, needs: _Needs) -> FollowUp:
    sides = _growing(diff, suite)
    rows = [row for row in history.trials(suite=suite) if row.source == "local"]
    files = {name: each.file for name, each in trials_of_tool(history, suite, None).items()}
    files |= {row.case_id: row.file for row in rows}
    wanted, is_past = [], sides[0].run_id is not None
    for comparison in compare(history, *sides).comparisons:
        had = outcomes_of(pair.before for pair in comparison.pairs if pair.before)
        for trial in comparison.trials:
            measured = had.get((suite, trial.case_id), {})
            repeats = needs(trial, sorted(measured))
            if repeats is None or (file := files.get(trial.case_id)) is None:
                continue
            if is_past:  # A repeat that it lacks can never be paired.
                repeats = Repeats([], [n for n in repeats.after if n in measured or not measured])
            owed = [(comparison.before, repeats.before), (comparison.after, repeats.after)]
            wanted += [
                TrialRepeats(who.model, who.variant, suite, trial.case_id, file, own)
                for who, own in owed
                if own
            ]
    if not wanted:
        raise InputError(
            "That takes attempts at the tool as it was, and it has changed. To measure both, "
            "restore it and put the change in a variant."
            if is_past
            else "Today's results lack nothing that could be run."
        )
    runs = {row.run_id for row in rows if (row.model, row.variant) in {w[:2] for w in wanted}}
    judges = next((run.judges for run in history.runs() if run.run_id in runs and run.judges), [])
    return FollowUp(sides, Further(label=f"{what} of {suite}", wanted=wanted, judges=judges))


def _growing(diff: Diff, suite: str) -> Sides:
    """The same sides as cells of the matrix. A tool as it once was has only its run."""
    own = [c for c in diff.comparisons if any(trial.suite == suite for trial in c.trials)]
    before, after = _cell(own, "before", suite), _cell(own, "after", suite)
    if before != after:
        return before, after
    if not any(suite in comparison.changed_tools for comparison in own):
        raise InputError(
            "Both sides are the same model on the same tool, so further attempts would count "
            "for both. Compare two variants or two models."
        )
    return Side(diff.before.run_id, before.model, before.variant, suite), after


def _cell(comparisons: Iterable[Comparison], side: str, suite: str) -> Side:
    subjects = {getattr(comparison, side) for comparison in comparisons}
    models, variants = {each.model for each in subjects}, {each.variant for each in subjects}
    if len(variants) != 1:
        raise InputError("Choose one variant for each side first.")
    return Side(None, models.pop() if len(models) == 1 else None, variants.pop(), suite)
