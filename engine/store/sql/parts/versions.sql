-- Each fingerprint under which a model's name has met a case in one folder, as its latest run
-- there described it.
WITH met AS (
    SELECT
        source, origin, case_key, pool_key, min(rank) AS first_rank, max(rank) AS rank,
        max(CASE WHEN fresh THEN rank END) AS fresh_rank,
        any_value(hash(model_fingerprint)) AS model_key,
        dense_rank() OVER (
            ORDER BY source = 'local', max(greatest(regraded_at, run_place)), max(rank),
                max(regraded_at) NULLS FIRST
        ) AS recency
    FROM stored.tallies
    JOIN (FROM part.runs WHERE NOT excluded) USING (run_id)
    GROUP BY source, origin, case_key, pool_key
),
-- The session fills `hidden` with what belongs to other projects.
seen AS (
    SELECT
        met.*, hidden.origin IS NULL AS visible,
        max(rank) OVER (PARTITION BY source, case_key, visible, model_key) AS model_rank
    FROM met
    LEFT JOIN overlay.hidden USING (origin, case_key, pool_key)
),
-- The latest one says which pool a name shows. A regrade makes its definition the most recent,
-- but not its model's settings.
marked AS (
    SELECT
        * EXCLUDE (source, origin, model_key),
        visible AND rank() OVER (
            PARTITION BY source, case_key, visible ORDER BY model_rank DESC, recency DESC
        ) = 1 AS latest
    FROM seen
)
SELECT
    marked.*, source, origin, folder, run_id, model, kind, suite, case_id, variant,
    fingerprint, case_fingerprint, tool_fingerprint, model_fingerprint,
    any_value(system_fingerprint) AS system_fingerprint,
    any_value(skipped) AS skipped,
    coalesce(any_value(file), '') AS file,
    coalesce(any_value(line), 0) AS line,
    coalesce(any_value(title), '') AS title,
    coalesce(any_value(advice), '') AS advice,
    coalesce(any_value(counterpart), '') AS counterpart,
    coalesce(any_value(tags), []) AS tags
FROM marked
JOIN part.runs USING (rank)
JOIN stored.tallies USING (run_id, case_key, pool_key)
GROUP BY ALL
