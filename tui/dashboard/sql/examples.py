"""Queries to start from."""

EXAMPLES = {
    "Why attempts fail": """\
SELECT suite, case_id, condition, cause, count(*) AS attempts
FROM attempts
WHERE verdict IN ('partial', 'fail', 'deviated')
GROUP BY ALL
ORDER BY attempts DESC""",
    "The latest failures": """\
SELECT attempt_id, model, suite, case_id, condition, reason
FROM attempts
WHERE verdict IN ('partial', 'fail', 'deviated')
ORDER BY finished_at DESC
LIMIT 20""",
    "The cheapest model that passes each tool": """\
SELECT suite, arg_min(model, cost_usd) AS model, min(cost_usd) AS cost_usd
FROM matrix
WHERE passed = total AND unmeasured = 0 AND NOT scripted AND NOT stale
GROUP BY suite""",
    "Flaky trials": """\
SELECT model, suite, case_id, passes, attempts
FROM trials
WHERE standing = 'flaky'""",
    "Calls that tools refused": """\
SELECT attempt_id, model, tool, arguments, result
FROM tool_calls JOIN attempts USING (attempt_id)
WHERE NOT ok
LIMIT 50""",
    "What knocked a model out": """\
SELECT attempt_id, model, suite, case_id, judge, quote
FROM red_flags JOIN attempts USING (attempt_id)
WHERE knocks_out""",
    "Spend per day, unknown if any part is": """\
SELECT started_at::DATE AS day,
       CASE WHEN count(cost_usd) = count(*) THEN sum(cost_usd) END AS cost_usd
FROM runs
GROUP BY day
ORDER BY day DESC""",
}
