"""The attempts that a report rests on, read in bulk."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from tauglich.engine.analysis.suspects import POOLED_ATTEMPTS
from tauglich.engine.exports.report import Report
from tauglich.engine.records import Attempt, Entry
from tauglich.engine.store.journal import read_transcript
from tauglich.engine.store.layout import run_folder
from tauglich.engine.store.rows import JudgementRow, TrialRow

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

MOST_TRANSCRIPTS = 1000

_POOLS = f"""
    SELECT model, variant, suite, case_id, list(attempt_id ORDER BY
        verdict NOT IN ('partial', 'fail', 'deviated'), verdict = 'error', finished_at DESC) AS ids
    FROM ({POOLED_ATTEMPTS}) GROUP BY ALL"""
_WANTED = "attempt_id IN (SELECT unnest($1))"
_JUDGEMENTS = f"""
    SELECT counted.* REPLACE (coalesce(counted.dimensions, MAP {{}}) AS dimensions),
        flags AS red_flags, rationale, cause, replies
    FROM (FROM part.judgements WHERE {_WANTED}) AS counted
    JOIN stored.judgements USING (run_id, seq)"""


class Exhibit(Struct, frozen=True):
    attempt: Attempt
    transcript: list[Entry]
    judgements: list[JudgementRow]


class Evidence(Struct, frozen=True):
    # By model, variant and tool: each trial with its attempts, the most telling first.
    trials: dict[tuple[str, str, str], list[tuple[TrialRow, list[str]]]]
    exhibits: dict[str, Exhibit]
    left_out: int


class _Pool(Struct):
    model: str
    variant: str
    suite: str
    case_id: str
    ids: list[str]


def gather_evidence(
    history: "History", home: Path, report: Report, most: int = MOST_TRANSCRIPTS
) -> Evidence:
    """If not all fit, each case gets its most telling attempt before any gets a second."""
    pools = {
        (p.model, p.variant, p.suite, p.case_id): p.ids for p in history.rows(_POOLS, [], _Pool)
    }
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
        for one in history.rows(f"FROM stored.attempts WHERE {_WANTED}", [ids], Attempt)
    }
    for judgement in history.rows(_JUDGEMENTS, [ids], JudgementRow):
        exhibits[judgement.attempt_id].judgements.append(judgement)
    return exhibits
