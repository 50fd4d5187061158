-- Each trial over its pooled attempts, plainly and under each condition, for local and shipped cells alike.
WITH sums AS (
    SELECT
        pool_row,
        sum(measured)::BIGINT AS attempts,
        sum(passes)::BIGINT AS passes,
        sum(errors)::BIGINT AS errors,
        sum(partial) AS partials,
        sum(reserved) > 0 AS reserved,
        sum(deviated) > 0 AS deviated,
        known_sum(steps) / nullif(sum(measured), 0) AS steps,
        known_sum(cost_usd) / nullif(sum(measured), 0) AS cost_usd,
        to_timestamp(max(measured_at)) AS measured_at
    FROM (FROM part.folded_sums UNION ALL BY NAME FROM part.pooled_tallies WHERE NOT folded)
    GROUP BY ALL
),
measured_here AS (
    SELECT pool_key FROM sums JOIN part.pools ON pools.rowid = pool_row
    WHERE source = 'local' AND attempts > 0
),
-- A cell never mixes sources. A shipped one gives way to a local measurement under any name.
shipped_cells AS (
    SELECT model, suite, variant, 'shipped' AS shown_source
    FROM part.trial_status
    WHERE NOT removed AND condition_of(case_id) IS NULL
    GROUP BY model, suite, variant
    HAVING bool_or(source = 'shipped') AND NOT bool_or(pool_key IN (FROM measured_here))
)
SELECT
    model, suite, variant, case_id, source, pool_key,
    attempts, passes, errors, reserved, deviated, steps, cost_usd, measured_at,
    CASE
        WHEN attempts = 0 THEN 'unmeasured'
        WHEN passes = attempts THEN 'passed'
        WHEN passes > 0 THEN 'flaky'
        WHEN partials = attempts THEN 'partial'
        ELSE 'failed'
    END AS standing,
    outdated AND attempts > 0 AS stale,
    title, advice, counterpart, tags, file, line, run_id,
    fingerprint, case_fingerprint, tool_fingerprint, model_fingerprint, skipped,
    source = coalesce(shown_source, 'local') AS shown
FROM sums
JOIN part.trial_status USING (pool_row)
LEFT JOIN shipped_cells USING (model, suite, variant)
WHERE NOT removed
