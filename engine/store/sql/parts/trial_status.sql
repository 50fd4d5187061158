-- Each trial under each name: its pool, and whether it is still what its file, or else the latest
-- run, says it is.
WITH seen AS (FROM part.versions WHERE visible AND kind = 'trial'),
latest_models AS (
    SELECT model, coalesce(any_value(today), max_by(model_fingerprint, rank)) AS latest_model
    FROM seen
    LEFT JOIN (
        SELECT case_id AS model, case_fingerprint AS today FROM stored.definitions WHERE suite = ''
    ) USING (model)
    GROUP BY model
),
latest_cases AS (
    SELECT
        suite, variant, case_id, max(recency) AS latest_recency,
        max_by(case_fingerprint, recency) AS latest_case,
        max_by(tool_fingerprint, recency) AS latest_tool
    FROM seen
    GROUP BY ALL
),
-- Trials of one tool may offer different tools beside it. So a tool's fingerprint is outdated
-- not when another is newer, but when a trial that had it has moved on.
replaced_tools AS (
    SELECT suite, variant, tool_fingerprint, max(latest_recency) AS replaced_recency
    FROM seen
    JOIN latest_cases USING (suite, variant, case_id)
    WHERE tool_fingerprint <> latest_tool
    GROUP BY ALL
),
today AS (
    SELECT
        trial.source, trial.case_key, trial.pool_key,
        list(defined.case_fingerprint) AS cases,
        list(defined.tool_fingerprint)
            FILTER (defined.variant = trial.variant AND defined.tool_fingerprint IS NOT NULL) AS tools
    FROM seen AS trial
    JOIN stored.definitions AS defined
        ON defined.suite = trial.suite AND defined.case_id = plain(trial.case_id)
    WHERE latest AND (trial.source = 'shipped' OR trial.file = defined.file)
    GROUP BY ALL
)
SELECT
    seen.*, pool_row,
    source = 'local' AND cases IS NULL AND file IN (SELECT file FROM stored.definitions) AS removed,
    model_fingerprint <> latest_model
        OR coalesce(plain(case_fingerprint) NOT IN cases, case_fingerprint <> latest_case)
        OR coalesce(tool_fingerprint NOT IN tools, replaced_recency > recency, false)
        OR (source = 'shipped' AND cases IS NULL AND suite IN (SELECT suite FROM stored.definitions))
        AS outdated
FROM seen
JOIN (SELECT rowid AS pool_row, source, pool_key FROM part.pools) USING (source, pool_key)
JOIN latest_models USING (model)
JOIN latest_cases USING (suite, variant, case_id)
LEFT JOIN replaced_tools USING (suite, variant, tool_fingerprint)
LEFT JOIN today USING (source, case_key, pool_key)
WHERE latest
