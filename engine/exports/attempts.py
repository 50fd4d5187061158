"""The table that CSV, JSON and Parquet exports hold."""

from collections.abc import Sequence

from tauglich.engine.store.tables import sql_list


def attempts_query(run_ids: Sequence[str]) -> str:
    """The `attempts` view with each judge's score beside an answer. No runs means all."""
    return f"""
        WITH judged AS (
            SELECT attempt_id,
                list({{judge: judge, score: score, red_flag: red_flag}} ORDER BY judge) AS scores
            FROM judgements GROUP BY attempt_id)
        SELECT attempts.*, scores FROM attempts LEFT JOIN judged USING (attempt_id)
        WHERE {f"run_id IN {sql_list(run_ids)}" if run_ids else "true"}
        ORDER BY finished_at, attempt_id"""
