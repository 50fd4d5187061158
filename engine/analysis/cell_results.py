"""The results that stand for one tool under one variant today, from whichever runs gave them."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tauglich.engine.analysis.rewordings import texts_by_tool
from tauglich.engine.errors import InputError
from tauglich.engine.records import is_selected
from tauglich.engine.store.projects import is_built_in
from tauglich.engine.store.rows import ComparedAttempt, TrialRow

if TYPE_CHECKING:
    from tauglich.engine.store.history import History


class TrialToday(NamedTuple):
    file: str
    runs_by_default: bool
    shapes_its_tool: bool  # With `options` or `functions`, so that it may meet other texts.


def cell_results(history: "History", trials: list[TrialRow]) -> list[ComparedAttempt]:
    """Of one cell's trials, the oldest first. Nothing stale is among them.

    Nor is what met other texts than the cell's latest attempt. The matrix learns of that only
    when one trial has met both.
    """
    current = [trial for trial in trials if not trial.stale]
    results = history.compared_pools(current)
    listed = trials_in(trial.file for trial in current)
    shaping = {name for name, each in listed.items() if each.shapes_its_tool}
    usual = [result for result in results if result.case_id not in shaping]
    texts = {
        offered: texts_by_tool([each for each in definitions if each.tool == usual[0].suite])
        for offered, definitions in history.definitions(usual).items()
    }
    latest = next((texts[r.offered] for r in reversed(usual) if r.offered in texts), None)
    return [r for r in results if r.case_id in shaping or texts.get(r.offered, latest) == latest]


def default_trials(
    history: "History", suites: Iterable[str], run_id: str | None
) -> set[tuple[str, str]]:
    """Those that these tools run by default, also if nobody has yet. Each has its tool in front."""
    return {
        (suite, name)
        for suite in suites
        for name, trial in trials_of_tool(history, suite, run_id).items()
        if trial.runs_by_default
    }


def trials_of_tool(history: "History", suite: str, run_id: str | None) -> dict[str, TrialToday]:
    """Also of a file that nobody has run, and of a run that the matrix here does not show."""
    rows = [row for run in {None, run_id} for row in history.trials(suite=suite, run_id=run)]
    # A project's tool may only share its name with a built-in one.
    own = {each.file for each in history.defined_today if each.suite == suite}
    files = {row.file for row in rows if row.source == "local"}
    return trials_in(sorted(files.union(filterfalse(is_built_in, own))))


def trials_in(files: Iterable[str]) -> dict[str, TrialToday]:
    """A file that is gone or broken has none."""
    found: dict[str, TrialToday] = {}
    for file in dict.fromkeys(files):
        try:
            found |= _listed(file, Path(file).stat().st_mtime_ns)
        except (InputError, OSError):
            continue
    return found


@lru_cache(maxsize=16)
def _listed(file: str, changed_at: int) -> dict[str, TrialToday]:
    from tauglich.engine.trials.format.loading import load_trials

    return {
        trial.id: TrialToday(
            file, is_selected(trial.spec.tags), bool(trial.spec.options or trial.functions)
        )
        for trial in load_trials(Path(file)).trials
    }
