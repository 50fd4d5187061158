-- The index's share of each pool, so that a new result need not add it all up again.
SELECT
    pool_row,
    sum(COLUMNS('^(measured|passes|errors|partial|reserved|deviated)$'))::BIGINT,
    known_sum(steps)::BIGINT AS steps,
    known_sum(cost_usd) AS cost_usd,
    max(measured_at) AS measured_at
FROM part.pooled_tallies
WHERE folded
GROUP BY pool_row
