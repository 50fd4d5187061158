-- Each trial over its pooled attempts, for local and shipped cells alike.
WITH sums AS (
    SELECT
        pool.source, pool_key,
        sum(measured)::BIGINT AS attempts,
        sum(passes)::BIGINT AS passes,
        sum(errors)::BIGINT AS errors,
        sum(partial) AS partials,
        sum(reserved) > 0 AS reserved,
        sum(deviated) > 0 AS deviated,
        sum(steps) / nullif(sum(measured), 0) AS steps,
        known_sum(cost_usd) / nullif(sum(measured), 0) AS cost_usd,
        to_timestamp(max(measured_at)) AS measured_at
    FROM stored.tallies
    JOIN part.runs AS run USING (run_id)
    JOIN part.pools AS pool USING (source, pool_key)
    WHERE NOT excluded AND run.rank >= since_rank
    GROUP BY ALL
)
SELECT
    model, suite, variant, case_id, sums.*,
    CASE
        WHEN attempts = 0 THEN 'unmeasured'
        WHEN passes = attempts THEN 'passed'
        WHEN passes > 0 THEN 'flaky'
        WHEN partials = attempts THEN 'partial'
        ELSE 'failed'
    END AS standing,
    outdated AND attempts > 0 AS stale,
    scripted, title, advice, counterpart, file, line, run_id, fingerprint, since_rank,
    -- A cell never mixes sources, and a shipped one gives way to the first local measurement.
    CASE source
        WHEN 'local' THEN bool_or(source = 'local' AND attempts > 0) OVER cell
            OR NOT bool_or(source = 'shipped') OVER cell
        ELSE NOT bool_or(source = 'local' AND attempts > 0) OVER cell
    END AS shown
FROM sums
JOIN part.pools USING (source, pool_key)
JOIN part.trial_status USING (source, pool_key)
WHERE NOT removed
WINDOW cell AS (PARTITION BY model, suite, variant)
