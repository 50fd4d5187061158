"""Two trials that differ in one thing, such as a bridging sentence, next to each other."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from rich.text import Text

from tauglich.engine.errors import TauglichError
from tauglich.engine.paths import SHIPPED_TRIALS
from tauglich.engine.store.rows import TrialRow
from tauglich.tui.display.cells import steps_text, trial_result
from tauglich.tui.display.marks import QUIET
from tauglich.tui.display.safe import fit, heading, safe_line


def pair_of(trials: Sequence[TrialRow], case_id: str) -> list[TrialRow]:
    """Among one cell's trials, this one and its counterpart; or nothing. It may read a file."""
    by_id = {trial.case_id: trial for trial in trials}
    if case_id not in by_id:
        return []
    pairs = _pairs(trial_file(by_id[case_id].file, by_id[case_id].suite))
    found = next((pair for pair in pairs if case_id in pair and set(pair) <= set(by_id)), ())
    return [by_id[name] for name in found]


def trial_file(recorded: str, suite: str) -> Path:
    """Where a trial's file is here. A shipped or imported result names another machine's."""
    built_in = SHIPPED_TRIALS / suite / "trials.yaml"
    moved = Path(recorded).parts[-2:] == built_in.parts[-2:] and not Path(recorded).is_file()
    return built_in if moved else Path(recorded)


def _pairs(path: Path) -> list[tuple[str, str]]:
    try:
        return _read_pairs(path, path.stat().st_mtime_ns)
    except (OSError, TauglichError):
        return []


@lru_cache(maxsize=32)
def _read_pairs(path: Path, _changed_at: int) -> list[tuple[str, str]]:
    if b"counterpart" not in path.read_bytes():  # This spares most callers the heavy import.
        return []
    from tauglich.engine.trials.catalog import load_trials

    trials = load_trials(path).trials
    order = [trial.id for trial in trials]
    pairs = [(trial.id, trial.counterpart) for trial in trials if trial.counterpart in order]
    return [(a, b) if order.index(a) < order.index(b) else (b, a) for a, b in pairs if b]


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
