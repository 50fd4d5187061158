"""The matrix and the scorecards of some runs, or else the standings. All are local results."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct

from tauglich.engine.analysis.suspects import Suspect, find_suspects
from tauglich.engine.store.pack_report import PackReport, pack_report
from tauglich.engine.store.rows import Cell, RunRow, TrialRow

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

Row = TypeVar("Row", Cell, TrialRow, Suspect)


class Report(Struct, frozen=True):
    runs: list[RunRow]  # Empty for the standings.
    cells: list[Cell]
    trials: list[TrialRow]
    packs: list[PackReport]
    suspects: list[Suspect]


def gather_report(history: "History", run_ids: Sequence[str]) -> Report:
    scopes: Sequence[str | None] = run_ids or [None]
    cells = (cell for scope in scopes for cell in history.matrix(scope))
    trials = (trial for scope in scopes for trial in history.trials(run_id=scope))
    packs = (pack_report(history, scope, None) for scope in scopes)
    return Report(
        [history.run(run_id) for run_id in run_ids],
        _distinct(cell for cell in cells if cell.source == "local"),
        _distinct(trial for trial in trials if trial.source == "local"),
        [report for report in packs if report.scorecards],
        _distinct(suspect for scope in scopes for suspect in find_suspects(history, scope)),
    )


def _distinct(rows: Iterable[Row]) -> list[Row]:
    """Two runs may touch the same pooled row."""
    return list({repr(row): row for row in rows}.values())
