-- Each fingerprint under which a model has met a case, as its latest run described it.
WITH latest AS (
    SELECT
        pool_key, min(rank) AS first_rank, max(rank) AS rank,
        max(CASE WHEN fresh THEN rank END) AS fresh_rank
    FROM stored.tallies
    JOIN (SELECT *, source = 'local' AS is_local FROM part.runs WHERE NOT excluded) USING (run_id)
    GROUP BY is_local, pool_key
)
SELECT
    latest.*, source, run_id, case_key, model, kind, suite, case_id, variant,
    fingerprint, case_fingerprint, tool_fingerprint, model_fingerprint,
    any_value(system_fingerprint) AS system_fingerprint,
    coalesce(any_value(scripted), false) AS scripted,
    coalesce(any_value(file), '') AS file,
    coalesce(any_value(line), 0) AS line,
    coalesce(any_value(title), '') AS title,
    coalesce(any_value(advice), '') AS advice,
    coalesce(any_value(counterpart), '') AS counterpart
FROM latest
JOIN part.runs USING (rank)
JOIN stored.tallies USING (run_id, pool_key)
GROUP BY ALL
