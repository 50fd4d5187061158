"""Scores an agent's answers by the same SQL as every other scorecard.

The standings follow the latest run, but a gate needs today's files and judges. So the store's
scoring steps run here on the gate's own choice of answers.
"""

import re
from dataclasses import dataclass, field
from functools import cache

import msgspec
from msgspec import Struct

from tauglich.engine.gate.pools import Pool
from tauglich.engine.gate.requirements import Requirements
from tauglich.engine.records import PackUsed
from tauglich.engine.store import sql_files, tables
from tauglich.engine.store.history import History
from tauglich.engine.store.rows import Scorecard

_STEPS = (
    "judgements",
    "card_answers",
    "card_prompts",
    "card_dimensions",
    "card_categories",
    "ko_dimension_history",
    "knock_outs",
    "scorecards",
)

_INPUTS = """
    answers AS (SELECT unnest(from_json($answers, $answers_type), max_depth := 2)),
    judges AS (SELECT unnest(from_json($judges, $judges_type), max_depth := 2)),
    sheets AS (SELECT unnest(from_json($sheets, $sheets_type), max_depth := 2)),
    own_cards AS (
        SELECT sheet * $judge_count + judge.position AS card, sheet, NULL AS run_id, model, variant,
            judge.name AS judge, false AS scripted, '' AS pack_run, used.pack, used.title,
            used.dimensions, used.ko_dimension, used.ko_threshold
        FROM sheets, judges AS judge
    ),
    own_pack_prompts AS (
        SELECT run_id, pack, prompt.id AS case_id, position, prompt.* EXCLUDE (id)
        FROM (
            SELECT DISTINCT used.pack, unnest(used.prompts) AS prompt,
                generate_subscripts(used.prompts, 1) AS position
            FROM sheets
        ), (SELECT run_id FROM answers UNION SELECT '')
    ),
    own_sheet_sources AS (SELECT sheet, case_id, planned, false AS outdated FROM answers),
    own_sheet_answers AS (
        SELECT sheet, answers.case_id, attempt_id, rank, cost_usd, ttft_ms, finished_at,
            NULL::DOUBLE AS tokens_per_second
        FROM answers JOIN stored.attempts USING (run_id, attempt_id)
    ),
    own_given AS (
        SELECT given.* REPLACE (today.name AS judge)
        FROM stored.judgements AS given
        JOIN judges AS today ON given.judge_fingerprint = today.fingerprint
        WHERE attempt_id IN (SELECT attempt_id FROM answers)
    )"""

_UNJUDGED = """
    SELECT answer.attempt_id, card.judge, coalesce(max_by(rationale, seq), '') AS reason
    FROM own_card_answers AS answer
    JOIN own_cards AS card USING (card)
    LEFT JOIN own_given AS given
        ON (given.attempt_id, given.judge) = (answer.attempt_id, card.judge)
    WHERE answer.score IS NULL
    GROUP BY ALL ORDER BY ALL"""


class _Answer(Struct):
    sheet: int
    case_id: str
    planned: int
    run_id: str
    attempt_id: str
    rank: int


class _Judge(Struct):
    position: int
    name: str
    fingerprint: str


class _Sheet(Struct):
    sheet: int
    model: str
    variant: str
    used: PackUsed


class Unjudged(Struct, frozen=True):
    attempt_id: str
    judge: str
    reason: str  # Empty where the judge has not seen the answer.


@dataclass(frozen=True)
class Scores:
    cards: list[Scorecard] = field(default_factory=list)
    unjudged: list[Unjudged] = field(default_factory=list)


def score_packs(history: History, requirements: Requirements, pools: list[Pool]) -> Scores:
    """A card for each pack under each judge."""
    if not (requirements.packs and requirements.judges):
        return Scores()
    inputs = _inputs(requirements, pools)
    cards = f"{_steps()} FROM own_scorecards ORDER BY card"
    return Scores(
        history.rows(cards, inputs, Scorecard),
        history.rows(_steps() + _UNJUDGED, inputs, Unjudged),
    )


@cache
def _steps() -> str:
    def own(step: str) -> str:
        sql = sql_files.sql(f"part.{step}").replace("stored.judgements", "own_given")
        return re.sub(r"\bpart\.", "own_", sql)

    steps = (f"own_{step} AS MATERIALIZED (\n{own(step)}\n)" for step in _STEPS)
    return f"WITH {', '.join([_INPUTS, *steps])}"


def _inputs(requirements: Requirements, pools: list[Pool]) -> dict[str, object]:
    packs = {pack.pack: pack for pack in requirements.packs}
    sheets: dict[tuple[str, str], _Sheet] = {}
    answers = []
    for pool in pools:
        info, repeats = pool.requirement.case.info, pool.requirement.repeats
        if info.kind == "prompt":
            new = _Sheet(len(sheets), requirements.model, info.variant, packs[info.suite])
            sheet = sheets.setdefault((info.suite, info.variant), new).sheet
            answers += [
                _Answer(sheet, info.case_id, repeats, each.run_id, each.attempt_id, each.rank)
                for each in pool.measured
            ]
    judges = [_Judge(n, *judge) for n, judge in enumerate(requirements.judges.items())]
    return {
        "judge_count": len(judges),
        **_relation("answers", _Answer, answers),
        **_relation("judges", _Judge, judges),
        **_relation("sheets", _Sheet, list(sheets.values())),
    }


def _relation(name: str, row: type, rows: object) -> dict[str, str]:
    structure = [f"STRUCT{tables.columns(row)}"]
    return {
        name: msgspec.json.encode(rows).decode(),
        f"{name}_type": msgspec.json.encode(structure).decode(),
    }
