-- The tallies that count under the pooling rule, each with the row of its pool.
SELECT
    pool.rowid AS pool_row, folded,
    measured, passes, errors, partial, reserved, deviated, steps, cost_usd, measured_at
FROM stored.tallies
JOIN part.runs AS run USING (run_id)
-- A left join keeps its place. Reordered, this would pair every run with every pool.
LEFT JOIN part.pools AS pool USING (pool_key)
WHERE NOT excluded AND coalesce(run.rank BETWEEN since_rank AND pool.rank, false)
