"""The matrix and the scorecards of some runs, or else the standings. All are local results."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tauglich.engine.analysis.profile import Profile, profiles
from tauglich.engine.analysis.ranking import Ranking, rank
from tauglich.engine.analysis.suspects import Suspect, find_suspects
from tauglich.engine.records import Attempt, Entry
from tauglich.engine.store.long_calls import with_texts
from tauglich.engine.store.pack_report import PackReport, pack_report
from tauglich.engine.store.rows import Cell, JudgementRow, RunRow, StressedRow, TrialRow
from tauglich.engine.text import abridged

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

MOST_TRANSCRIPTS = 1000
MOST_BYTES = 8_000_000  # Of all transcripts together.
_LONGEST_CALL = 2_000
_AT_ONCE = 100

Row = TypeVar("Row", Cell, TrialRow, Suspect, Profile)


class Exhibit(Struct, frozen=True):
    attempt: Attempt
    transcript: list[Entry]
    judgements: list[JudgementRow]


class Evidence(Struct, frozen=True):
    # By model, variant and tool: each trial with its attempts, the most telling first.
    trials: dict[tuple[str, str, str], list[tuple[TrialRow, list[str]]]]
    exhibits: dict[str, Exhibit]
    left_out: int
    stressed: dict[tuple[str, str, str], list[StressedRow]] = {}  # Keyed like `trials`.


class Overview(Struct, frozen=True):
    runs: list[RunRow]  # Empty for the standings.
    cells: list[Cell]
    trials: list[TrialRow]
    packs: list[PackReport]
    suspects: list[Suspect]
    profiles: list[Profile]
    ranking: Ranking


def gather_report(history: "History", run_ids: Sequence[str]) -> Overview:
    scopes: Sequence[str | None] = run_ids or [None]
    cells = (cell for scope in scopes for cell in history.matrix(scope))
    found = (trial for scope in scopes for trial in history.trials(run_id=scope))
    trials = _distinct(trial for trial in found if trial.source == "local")
    conditions = [row for scope in scopes for row in history.profile(scope)]
    packs = (pack_report(history, scope, None) for scope in scopes)
    return Overview(
        [history.run(run_id) for run_id in run_ids],
        _distinct(cell for cell in cells if cell.source == "local"),
        trials,
        [report for report in packs if report.scorecards],
        _distinct(suspect for scope in scopes for suspect in find_suspects(history, scope)),
        _distinct(profile for scope in scopes for profile in profiles(history, scope)),
        rank(trials, conditions, () if run_ids else history.defined_today),
    )


def _distinct(rows: Iterable[Row]) -> list[Row]:
    """Two runs may touch the same pooled row."""
    return list({repr(row): row for row in rows}.values())


def gather_evidence(history: "History", report: Overview, most: int = MOST_TRANSCRIPTS) -> Evidence:
    """If not all fit, each case gets its most telling attempt before any gets a second."""
    scopes: list[str | None] = [run.run_id for run in report.runs]
    pools = {k: v for run in scopes or [None] for k, v in history.telling_attempts(run).items()}
    cases = [(not cell.red_flag, cell.attempt_ids) for pack in report.packs for cell in pack.cells]
    trials = defaultdict(list)
    for row in report.trials:
        ids = pools.get((row.model, row.variant, row.suite, row.case_id), [])
        trials[row.model, row.variant, row.suite].append((row, ids))
        cases.append((row.standing == "passed", ids))
    stressed = {
        (p.model, p.variant, p.suite): history.stressed(
            p.model, p.suite, p.variant, scopes[0] if scopes else None
        )
        for p in report.profiles
    }
    rows = (row for rows in stressed.values() for row in rows)
    cases += [(row.standing == "passed", [row.attempt_id]) for row in rows if row.attempt_id]
    ranked = sorted((n, is_fine, one) for is_fine, ids in cases for n, one in enumerate(ids))
    wanted = list(dict.fromkeys(attempt_id for _, _, attempt_id in ranked))
    exhibits = _exhibits(history, wanted[:most]) if wanted else {}
    return Evidence(trials, exhibits, len(wanted) - len(exhibits), stressed)


def _exhibits(history: "History", ids: Sequence[str]) -> dict[str, Exhibit]:
    """As many as fit, in this order. Only one is whole in memory at a time."""
    exhibits, room = {}, MOST_BYTES
    for attempt in _in_order(history, ids):
        exhibit = _exhibit(*history.whole(attempt))
        if (size := len(msgspec.json.encode(exhibit))) > MOST_BYTES // 2:
            continue  # It would crowd out all others.
        if (room := room - size) < 0:
            break
        exhibits[attempt.attempt_id] = exhibit
    for judgement in history.judgements(list(exhibits)):
        exhibits[judgement.attempt_id].judgements.append(judgement)
    return exhibits


def _in_order(history: "History", ids: Sequence[str]) -> Iterator[Attempt]:
    for start in range(0, len(ids), _AT_ONCE):
        batch = ids[start : start + _AT_ONCE]
        found = {attempt.attempt_id: attempt for attempt in history.brief_attempts(batch)}
        yield from (found[attempt_id] for attempt_id in batch if attempt_id in found)


def _exhibit(attempt: Attempt, transcript: list[Entry]) -> Exhibit:
    def cut(text: str) -> str:
        return abridged(text, _LONGEST_CALL)

    calls = [with_texts(call, cut) for call in attempt.calls]
    entries = [
        replace(
            e,
            text=cut(e.text),
            arguments=cut(e.arguments),
            real_result=e.real_result and cut(e.real_result),
        )
        if e.kind == "call"
        else e
        for e in transcript
    ]
    return Exhibit(replace(attempt, calls=calls), entries, [])
