"""Two trials that differ in one thing, such as a bridging sentence, next to each other."""

from collections.abc import Sequence

from rich.text import Text

from tauglich.engine.store.rows import TrialRow
from tauglich.tui.display.cells import steps_text, trial_result
from tauglich.tui.display.marks import QUIET
from tauglich.tui.display.safe import fit, heading, safe_line


def pair_of(trials: Sequence[TrialRow], case_id: str) -> list[TrialRow]:
    """Among one cell's trials, this one and its counterpart; or nothing."""
    for trial in trials:
        names = (trial.case_id, trial.counterpart)
        pair = [other for other in trials if other.case_id in names] if case_id in names else []
        if len(pair) == 2:
            return pair
    return []


def counterpart_lines(pair: Sequence[TrialRow]) -> list[Text]:
    if not pair:
        return []
    rows = [
        [safe_line(trial.case_id) for trial in pair],
        [trial_result(trial) for trial in pair],
        [Text(steps_text(trial.steps) if trial.attempts else "", QUIET) for trial in pair],
    ]
    width = max(left.cell_len for left, _ in rows)
    lines = [Text.assemble("  ", fit(left, width), (" │ ", QUIET), right) for left, right in rows]
    return [heading("Beside its counterpart"), *lines]
