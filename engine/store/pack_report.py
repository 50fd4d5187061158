"""All that is said about packs in one run, or in the standings."""

from typing import Literal

from msgspec import Struct

from tauglich.engine.store.history import OF_PACK, RANKING, History
from tauglich.engine.store.rows import JudgeAgreement, PromptCell, Scorecard, VariantEffect


class Gap(Struct, frozen=True):
    """Why a prompt lacks an answer, or an answer lacks a score."""

    model: str
    pack: str
    variant: str
    judge: str | None
    case_id: str
    attempt_id: str | None
    kind: Literal["missing", "unjudged"]
    cause: str | None
    reason: str | None  # None where the judge has not seen the answer.


class PackReport(Struct, frozen=True):
    run_id: str | None
    packs: list[str]  # All that have a scorecard there, whichever was asked for.
    scorecards: list[Scorecard]
    cells: list[PromptCell]
    gaps: list[Gap]
    agreements: list[JudgeAgreement]
    effects: list[VariantEffect]

    def gaps_of(self, card: Scorecard) -> list[Gap]:
        return [gap for gap in self.gaps if _same_card(gap, card)]

    def cells_of(self, card: Scorecard) -> list[PromptCell]:
        return [cell for cell in self.cells if _same_card(cell, card)]

    def effect_of(self, card: Scorecard) -> float | None:
        """How many percentage points the card's variant gains over the plain one."""
        return next((row.difference for row in self.effects if _same_card(row, card)), None)

    def agreement_of(self, card: Scorecard) -> JudgeAgreement | None:
        for row in self.agreements:
            if (row.model, row.pack, row.variant) == (card.model, card.pack, card.variant):
                return row
        return None


def _same_card(row: Gap | PromptCell | VariantEffect, card: Scorecard) -> bool:
    same_model = row.model == card.model and row.variant == card.variant
    return same_model and row.pack == card.pack and row.judge == card.judge


_GAPS = f"""
    WITH wanted AS (
        SELECT card, sheet, model, pack, variant, judge FROM part.cards WHERE {OF_PACK}
    ),
    unjudged AS (
        SELECT card, case_id, attempt_id, 'unjudged' AS kind, cause, rationale AS reason
        FROM wanted
        JOIN part.card_answers AS answer USING (card)
        LEFT JOIN judgements USING (attempt_id, judge)
        WHERE answer.score IS NULL
    ),
    failed AS (
        SELECT card, case_id, attempt_id, 'missing' AS kind, cause, reason
        FROM (SELECT card, sheet FROM wanted)
        JOIN part.sheet_sources USING (sheet)
        JOIN stored.attempts USING (run_id, model, variant, case_id, fingerprint)
        JOIN (SELECT run_id, rank FROM part.runs) USING (run_id)
        JOIN part.card_prompts USING (card, case_id)
        WHERE suite = pack AND verdict = 'error' AND missing > 0 AND NOT superseded
        QUALIFY row_number() OVER (
            PARTITION BY card, case_id ORDER BY rank DESC, finished_at DESC) = 1
    ),
    outdated AS (
        SELECT card, case_id, NULL, 'missing', 'superseded',
            'last run before the settings or the system prompt changed'
        FROM part.card_prompts WHERE superseded
    )
    SELECT model, pack, variant, judge, position, gap.* EXCLUDE (card)
    FROM (FROM unjudged UNION ALL FROM failed UNION ALL FROM outdated) AS gap
    JOIN wanted USING (card)
    JOIN part.card_prompts USING (card, case_id)"""


# One statement: during a run, several would each see other journals and compute everything anew.
_REPORT = f"""
    SELECT
        $1::VARCHAR AS run_id,
        ARRAY(
            SELECT pack FROM part.cards WHERE run_id IS NOT DISTINCT FROM $1
            GROUP BY pack ORDER BY pack
        ) AS packs,
        ARRAY(
            SELECT found FROM cards AS found WHERE {OF_PACK} ORDER BY {RANKING}
        ) AS scorecards,
        ARRAY(
            SELECT found FROM prompt_scores AS found WHERE {OF_PACK}
            ORDER BY pack, judge, model, variant, position
        ) AS cells,
        ARRAY(
            SELECT found FROM ({_GAPS}) AS found
            ORDER BY pack, judge, model, variant, position, attempt_id
        ) AS gaps,
        ARRAY(
            SELECT found FROM judge_agreement AS found WHERE {OF_PACK} AND len(judges) > 1
            ORDER BY pack, model, variant
        ) AS agreements,
        ARRAY(SELECT found FROM variant_effects AS found WHERE {OF_PACK}) AS effects"""


def pack_report(history: History, run_id: str | None, pack: str | None) -> PackReport:
    """With no run, the standings; with no pack, every pack."""
    return history.rows(
        f"WITH cards AS {history.SCORECARDS} {_REPORT}", [run_id, pack], PackReport
    )[0]
