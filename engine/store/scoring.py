"""Scores a set of answers that the caller has chosen, by the SQL behind every scorecard.

That SQL starts from five parts. For the views they come from the runs, and here from the caller.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

from msgspec import Struct
from msgspec.structs import asdict, replace

from tauglich.engine.records import PackPrompt, PackUsed
from tauglich.engine.store.history import History
from tauglich.engine.store.rows import Named, PooledAttempt, Scorecard
from tauglich.engine.store.session import StandIns
from tauglich.engine.store.tables import OrderedJudgement

_JUDGEMENTS = """FROM stored.judgements
    WHERE attempt_id IN (SELECT unnest(?::VARCHAR[])) ORDER BY seq"""
_STAND_ALONE = "SELECT attempt_id FROM part.overrulings WHERE stands_alone"


@dataclass(frozen=True)
class Sheet:
    """The answers of one model and variant to one pack."""

    model: str
    variant: str
    pack: PackUsed
    repeats: dict[str, int] = field(default_factory=dict)  # What each prompt needs.
    answers: list[PooledAttempt] = field(default_factory=list)


class Unjudged(Struct, frozen=True, order=True):
    attempt_id: str
    judge: str
    reason: str  # Empty where the judge has not seen the answer.


@dataclass(frozen=True)
class Scores:
    cards: list[Scorecard] = field(default_factory=list)
    unjudged: list[Unjudged] = field(default_factory=list)


class _Card(PackUsed, kw_only=True):
    card: int
    sheet: int
    model: str
    variant: str
    judge: str
    pack_run: str
    model_fingerprints: list[str]


class _Prompt(PackPrompt, kw_only=True):
    run_id: str
    pack: str
    case_id: str
    position: int


class _Asked(Struct):
    sheet: int
    case_id: str
    planned: int
    outdated: bool = False


class _Answer(Struct):
    sheet: int
    case_id: str
    attempt_id: str
    rank: int
    cost_usd: float | None = None
    ttft_ms: float | None = None
    finished_at: float | None = None
    tokens_per_second: float | None = None


class _Graded(Struct):
    attempt_id: str


class _Given(OrderedJudgement, kw_only=True):
    in_scope: bool


def score_sheets(history: History, sheets: Sequence[Sheet], judges: Mapping[str, str]) -> Scores:
    """A card, without cost and speed, for each sheet under each judge.

    `judges` holds each name's fingerprint, by which its judgements are found.
    """
    if not (sheets and judges):
        return Scores()
    in_scope = {
        answer.attempt_id: any(p.knocks_out for p in sheet.pack.prompts if p.id == answer.case_id)
        for sheet in sheets
        for answer in sheet.answers
    }
    given = [
        _Given(**asdict(replace(each, judge=judge)), in_scope=in_scope[each.attempt_id])
        for each in history.rows(_JUDGEMENTS, [list(in_scope)], OrderedJudgement)
        for judge, fingerprint in judges.items()
        if each.judge_fingerprint == fingerprint
    ]
    reasons = {(each.attempt_id, each.judge): each.rationale for each in given}
    by_people = {each.attempt_id for each in history.rows(_STAND_ALONE, [], _Graded)}
    scored = {(e.attempt_id, e.judge) for e in given if e.score or e.attempt_id in by_people}
    lacking = set(product(in_scope, judges)) - scored
    parts = _parts(sheets, list(judges), given)
    return Scores(
        history.rows(f"FROM {history.SCORECARDS} ORDER BY card", [], Scorecard, parts),
        sorted(Unjudged(*pair, reasons.get(pair, "")) for pair in lacking),
    )


def score_answers(history: History, subject: Named, ids: Sequence[str]) -> list[Scorecard]:
    """These answers to one pack, as the latest of their runs had it, under each of their judges."""
    chosen = "SELECT unnest(?::VARCHAR[])"
    sql = f"""SELECT {", ".join(PooledAttempt.__struct_fields__)} FROM stored.attempts
        JOIN (SELECT run_id, rank FROM part.runs) USING (run_id)
        WHERE verdict = 'answered' AND attempt_id IN ({chosen}) ORDER BY rank"""
    if not (answers := history.rows(sql, [ids], PooledAttempt)):
        return []
    sql = "FROM stored.packs WHERE run_id = ? AND pack = ? LIMIT 1"
    packs = history.rows(sql, [answers[-1].run_id, answers[-1].suite], PackUsed)
    ranks = {answer.attempt_id: answer.rank for answer in answers}
    given = history.rows(_JUDGEMENTS, [list(ranks)], OrderedJudgement)
    given = sorted(given, key=lambda each: ranks[each.attempt_id])
    judges = {each.judge: each.judge_fingerprint for each in given}
    sheets = [Sheet(subject.model, subject.variant, pack, {}, answers) for pack in packs]
    return score_sheets(history, sheets, judges).cards


def _parts(sheets: Sequence[Sheet], judges: Sequence[str], given: Sequence[_Given]) -> StandIns:
    cards: list[object] = []
    prompts, asked, answers = [], [], []
    for number, sheet in enumerate(sheets):
        pack, key = sheet.pack, str(number)
        names = {"sheet": number, "model": sheet.model, "variant": sheet.variant, "pack_run": key}
        for judge in judges:
            card = {"card": len(cards), "judge": judge, "run_id": None, "model_fingerprints": []}
            cards.append(asdict(pack) | names | card)
        prompts += [
            _Prompt(**asdict(prompt), run_id=key, pack=pack.pack, case_id=prompt.id, position=at)
            for at, prompt in enumerate(pack.prompts, 1)
        ]
        asked += [_Asked(number, *needed) for needed in sheet.repeats.items()]
        answers += [_Answer(number, a.case_id, a.attempt_id, a.rank) for a in sheet.answers]
    return {
        "part.cards": (_Card, cards),
        "part.pack_prompts": (_Prompt, prompts),
        "part.sheet_sources": (_Asked, asked),
        "part.sheet_answers": (_Answer, answers),
        "part.given_judgements": (_Given, given),
    }
