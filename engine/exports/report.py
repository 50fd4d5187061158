"""The matrix and the scorecards of some runs, or else the standings. All are local results."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct

from tauglich.engine.analysis.suspects import Suspect, find_suspects
from tauglich.engine.records import Attempt, Entry
from tauglich.engine.store.journal import read_transcript
from tauglich.engine.store.layout import run_folder
from tauglich.engine.store.pack_report import PackReport, pack_report
from tauglich.engine.store.rows import Cell, JudgementRow, RunRow, TrialRow

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

MOST_TRANSCRIPTS = 1000

Row = TypeVar("Row", Cell, TrialRow, Suspect)


class Exhibit(Struct, frozen=True):
    attempt: Attempt
    transcript: list[Entry]
    judgements: list[JudgementRow]


class Evidence(Struct, frozen=True):
    # By model, variant and tool: each trial with its attempts, the most telling first.
    trials: dict[tuple[str, str, str], list[tuple[TrialRow, list[str]]]]
    exhibits: dict[str, Exhibit]
    left_out: int


class Overview(Struct, frozen=True):
    runs: list[RunRow]  # Empty for the standings.
    cells: list[Cell]
    trials: list[TrialRow]
    packs: list[PackReport]
    suspects: list[Suspect]


def gather_report(history: "History", run_ids: Sequence[str]) -> Overview:
    scopes: Sequence[str | None] = run_ids or [None]
    cells = (cell for scope in scopes for cell in history.matrix(scope))
    trials = (trial for scope in scopes for trial in history.trials(run_id=scope))
    packs = (pack_report(history, scope, None) for scope in scopes)
    return Overview(
        [history.run(run_id) for run_id in run_ids],
        _distinct(cell for cell in cells if cell.source == "local"),
        _distinct(trial for trial in trials if trial.source == "local"),
        [report for report in packs if report.scorecards],
        _distinct(suspect for scope in scopes for suspect in find_suspects(history, scope)),
    )


def _distinct(rows: Iterable[Row]) -> list[Row]:
    """Two runs may touch the same pooled row."""
    return list({repr(row): row for row in rows}.values())


def gather_evidence(
    history: "History", home: Path, report: Overview, most: int = MOST_TRANSCRIPTS
) -> Evidence:
    """If not all fit, each case gets its most telling attempt before any gets a second."""
    pools = history.telling_attempts()
    cases = [(not cell.red_flag, cell.attempt_ids) for pack in report.packs for cell in pack.cells]
    trials = defaultdict(list)
    for row in report.trials:
        ids = pools.get((row.model, row.variant, row.suite, row.case_id), [])
        trials[row.model, row.variant, row.suite].append((row, ids))
        cases.append((row.standing == "passed", ids))
    ranked = sorted((n, is_fine, one) for is_fine, ids in cases for n, one in enumerate(ids))
    wanted = list(dict.fromkeys(attempt_id for _, _, attempt_id in ranked))
    exhibits = _exhibits(history, home, wanted[:most]) if wanted else {}
    return Evidence(trials, exhibits, left_out=len(wanted) - len(exhibits))


def _exhibits(history: "History", home: Path, ids: Sequence[str]) -> dict[str, Exhibit]:
    exhibits = {
        one.attempt_id: Exhibit(one, read_transcript(run_folder(home, one.run_id), one), [])
        for one in history.whole_attempts(ids)
    }
    for judgement in history.judgements(ids):
        exhibits[judgement.attempt_id].judgements.append(judgement)
    return exhibits
