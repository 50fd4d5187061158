-- Each trial over its pooled attempts, for local and shipped cells alike.
WITH sums AS (
    SELECT
        pool_row,
        sum(measured)::BIGINT AS attempts,
        sum(passes)::BIGINT AS passes,
        sum(errors)::BIGINT AS errors,
        sum(partial) AS partials,
        sum(reserved) > 0 AS reserved,
        sum(deviated) > 0 AS deviated,
        sum(steps) / nullif(sum(measured), 0) AS steps,
        known_sum(cost_usd) / nullif(sum(measured), 0) AS cost_usd,
        to_timestamp(max(measured_at)) AS measured_at
    FROM (FROM part.folded_sums UNION ALL BY NAME FROM part.pooled_tallies WHERE NOT folded)
    GROUP BY ALL
),
kept AS (FROM sums JOIN part.trial_status USING (pool_row) WHERE NOT removed),
-- A cell never mixes sources, and a shipped one gives way to the first local measurement, also
-- to one under another name.
sources AS (
    SELECT
        model, suite, variant,
        bool_and(source = 'local')
            OR bool_or(pool_key IN (SELECT pool_key FROM kept WHERE source = 'local' AND attempts > 0))
            AS local_wins
    FROM kept
    GROUP BY ALL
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
    title, advice, counterpart, file, line, run_id,
    fingerprint, tool_fingerprint, model_fingerprint,
    (source = 'local') = local_wins AS shown
FROM kept
JOIN sources USING (model, suite, variant)
