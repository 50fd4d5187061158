-- Each model on each tool, counting trials.
SELECT
    model, suite, variant, source, shown,
    count(*) FILTER (standing = 'passed') AS passed,
    count(*) FILTER (standing = 'partial') AS partial,
    count(*) FILTER (standing = 'flaky') AS flaky,
    count(*) FILTER (standing = 'failed') AS failed,
    count(*) FILTER (standing <> 'unmeasured') AS total,
    count(*) FILTER (standing = 'unmeasured') AS unmeasured,
    count(*) FILTER (standing = 'passed' AND trial.reserved) AS reserved,
    count(*) FILTER (trial.deviated) AS deviated,
    sum(trial.attempts)::BIGINT AS attempts,
    CASE WHEN count(trial.steps) = total THEN sum(trial.steps) END AS steps,
    CASE WHEN count(trial.cost_usd) = total THEN sum(trial.cost_usd) END AS cost_usd,
    coalesce(list_sort(list(case_id) FILTER (standing NOT IN ('passed', 'unmeasured'))), [])
        AS failed_cases,
    max(trial.measured_at) AS measured_at,
    bool_or(trial.stale) AS stale,
    list(model_fingerprint) AS model_fingerprints
FROM part.trials AS trial
GROUP BY model, suite, variant, source, shown
