"""The answers that a person should look at, and what the history knows for grading one."""

from typing import Literal, get_args

from msgspec import Struct

from tauglich.engine.records import Dimension, RedFlag
from tauglich.engine.store.history import OF_PACK, History

Concern = Literal["knock_out", "disputed", "low", "unjudged", "red_flag", "graded"]


class ReviewRow(Struct, frozen=True):
    attempt_id: str
    model: str
    pack: str
    variant: str
    case_id: str
    concern: Concern
    flags: list[RedFlag]  # Those that count under any judge.
    scores: dict[str, int | None]  # Each judge's own.
    flagged_by: list[str]  # The judges that raised a flag themselves.


class Rubric(Struct, frozen=True):
    dimensions: list[Dimension]
    ko_dimension: str | None
    flags: list[RedFlag]  # All that a judge has ever raised on the answer.


_QUEUE = f"""
    WITH answers AS (
        SELECT
            attempt_id, pack, case_id, judge, min(model) AS model, min(variant) AS variant,
            bool_or(ko_score <= ko_threshold AND card IN (
                SELECT card FROM part.knock_outs WHERE rule = 'dimension')) AS low
        FROM part.cards JOIN part.card_answers USING (card, sheet)
        WHERE {OF_PACK} GROUP BY ALL),
    gathered AS (
        SELECT
            attempt_id, pack, case_id, min(model) AS model, min(variant) AS variant,
            list_sort(list_distinct(flatten(list(flags)))) AS flags,
            map(list(judge ORDER BY judge), list(judge_score ORDER BY judge)) AS scores,
            coalesce(list(judge ORDER BY judge) FILTER (len(judge_flags) > 0), []) AS flagged_by,
            bool_or(knocks_out) AS knocks_out,
            count(judge_score) AS votes,
            max(judge_score) - min(judge_score) AS spread,
            bool_or(low) AS low,
            bool_or(score IS NULL AND len(replies) > 0) AS unreadable
        FROM answers JOIN part.judgements USING (attempt_id, judge)
        JOIN (SELECT run_id, seq, replies FROM stored.judgements) USING (run_id, seq)
        GROUP BY attempt_id, pack, case_id),
    seen AS (
        SELECT attempt_id, [coalesce(it.flag, 0) FOR it IN flags] AS known FROM part.overrulings),
    queue AS (
        SELECT *, CASE
            -- A flag that a judge has raised since is new to the person.
            WHEN list_has_all(known, [coalesce(it.flag, 0) FOR it IN flags]) THEN 'graded'
            WHEN knocks_out THEN 'knock_out'
            WHEN spread >= 2 OR len(flagged_by) BETWEEN 1 AND votes - 1 THEN 'disputed'
            WHEN low THEN 'low'
            WHEN unreadable THEN 'unjudged'
            WHEN len(flags) > 0 THEN 'red_flag'
        END AS concern
        FROM gathered LEFT JOIN seen USING (attempt_id))
    FROM queue WHERE concern IS NOT NULL
    ORDER BY list_position($3, concern), len(flagged_by) = votes,
        pack, model, variant, case_id, attempt_id"""

_RUBRIC = """
    SELECT dimensions, ko_dimension, ARRAY(
        SELECT unnest(red_flags) FROM stored.judgements WHERE attempt_id = $3 AND score IS NOT NULL
    ) AS flags
    FROM stored.packs WHERE run_id = $1 AND pack = $2 LIMIT 1"""


def review_queue(history: History, run_id: str | None, pack: str | None) -> list[ReviewRow]:
    """Of a run, or else of the standings. Of two alike, one that judges dispute comes first."""
    return history.rows(_QUEUE, [run_id, pack, list(get_args(Concern))], ReviewRow)


def rubric_of(history: History, run_id: str, pack: str, attempt_id: str) -> Rubric | None:
    return next(iter(history.rows(_RUBRIC, [run_id, pack, attempt_id], Rubric)), None)
