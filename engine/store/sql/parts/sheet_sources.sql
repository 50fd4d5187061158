-- Where each sheet finds its answers to each prompt: in which runs, and under which names.
WITH planned AS (
    SELECT run_id, model, suite AS pack, variant, case_id, fingerprint, max(planned) AS planned
    FROM stored.tallies
    WHERE kind = 'prompt'
    GROUP BY ALL
),
asked AS (
    SELECT
        *,
        -- Answers from before a change of settings or system prompt cannot make a model clear.
        (model_fingerprint, system_fingerprint) IS DISTINCT FROM
            max_by((model_fingerprint, system_fingerprint), rank)
            OVER (PARTITION BY model, suite, variant) AS outdated
    FROM part.versions
    WHERE latest AND kind = 'prompt' AND source = 'local'
),
pooled AS (
    SELECT DISTINCT pool_row, run_id, model, variant FROM part.pooled_tallies WHERE kind = 'prompt'
)
SELECT sheet, case_id, run_id, model, pack, variant, fingerprint, planned, false AS outdated
FROM part.sheets
JOIN planned USING (run_id, model, pack, variant)
UNION ALL
SELECT
    sheet, asked.case_id, pooled.run_id, pooled.model, scope.pack, pooled.variant,
    asked.fingerprint, 0, outdated
FROM part.sheets AS scope
JOIN part.pack_prompts AS prompt ON prompt.run_id = pack_run AND prompt.pack = scope.pack
JOIN asked
    ON (asked.model, asked.suite, asked.variant) = (scope.model, scope.pack, scope.variant)
    AND (asked.case_id, asked.case_fingerprint) = (prompt.case_id, prompt.case_fingerprint)
JOIN part.pools AS pool USING (source, pool_key)
JOIN pooled ON pool_row = pool.rowid
WHERE scope.run_id IS NULL
