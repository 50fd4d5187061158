-- What each run planned, measured and spent.
WITH cases AS (
    SELECT
        run_id,
        any_value(model) AS model,
        any_value(suite) AS suite,
        any_value(kind) = 'trial' AS is_trial,
        max(planned) AS planned,
        sum(measured) AS measured,
        sum(passes) AS passes,
        sum(reserved) AS reserved,
        sum(partial) AS partial,
        sum(deviated) AS deviated,
        sum(errors) AS errors,
        known_sum(cost_usd + error_cost_usd) AS cost_usd
    FROM stored.tallies
    GROUP BY run_id, pool_key
)
SELECT
    run_id,
    list_sort(list(DISTINCT model)) AS models,
    list_sort(list(DISTINCT suite)) AS suites,
    sum(planned) AS planned,
    sum(greatest(planned - measured, 0)) AS unmeasured,
    sum(measured + errors) AS attempts,
    sum(passes - reserved) AS passed,
    sum(reserved) AS reserved,
    sum(partial) AS partial,
    sum(measured - passes - partial - deviated) FILTER (is_trial) AS failed,
    sum(deviated) AS deviated,
    sum(errors) AS errors,
    sum(measured) FILTER (NOT is_trial) AS answered,
    known_sum(cost_usd) AS cost_usd
FROM cases
GROUP BY run_id
