-- The tallies in each pool that some name shows, each with the row of its pool.
SELECT
    pool.rowid AS pool_row, folded, run_id, model, variant, tally.kind,
    measured, passes, errors, partial, reserved, deviated, steps, cost_usd, measured_at
FROM stored.tallies AS tally
JOIN part.runs USING (run_id)
-- A left join keeps its place. Reordered, this would pair every run with every pool.
LEFT JOIN part.pools AS pool USING (pool_key)
WHERE NOT excluded AND coalesce(in_use AND rank BETWEEN since_rank AND until_rank, false)
