-- The versions that this project sees. The latest one says which pool a name shows.
-- A regrade makes its definition the most recent, but not its model's settings.
WITH seen AS (
    SELECT *, max(rank) OVER (PARTITION BY source, case_key, model_fingerprint) AS model_rank
    FROM part.met
    ANTI JOIN overlay.hidden USING (origin, case_key, pool_key)
)
SELECT
    *,
    rank() OVER (PARTITION BY source, case_key ORDER BY model_rank DESC, recency DESC) = 1 AS latest
FROM seen
