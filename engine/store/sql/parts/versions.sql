-- Each fingerprint under which a model has met a case, as its latest run described it.
WITH latest AS (
    SELECT source, pool_key, max(rank) AS rank, max(CASE WHEN fresh THEN rank END) AS fresh_rank
    FROM stored.tallies
    JOIN part.runs USING (run_id)
    WHERE NOT excluded
    GROUP BY ALL
)
SELECT
    latest.*, run_id, case_key, model, kind, suite, case_id, variant,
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
