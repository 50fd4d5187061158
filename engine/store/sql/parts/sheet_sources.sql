-- The runs from which each sheet takes its answers to each prompt.
WITH planned AS (
    SELECT run_id, pool_key, model, suite AS pack, variant, case_id, fingerprint,
        max(planned) AS planned
    FROM stored.tallies
    WHERE kind = 'prompt'
    GROUP BY ALL
),
pooled AS (
    SELECT
        *,
        -- Answers from before a change of settings or system prompt cannot make a model clear.
        (model_fingerprint, system_fingerprint) IS DISTINCT FROM
            max_by((model_fingerprint, system_fingerprint), rank)
            OVER (PARTITION BY model, suite, variant) AS outdated
    FROM part.pools
    WHERE kind = 'prompt' AND source = 'local'
)
SELECT sheet, case_id, run_id, fingerprint, planned, false AS outdated
FROM part.sheets
JOIN planned USING (run_id, model, pack, variant)
UNION ALL
SELECT sheet, pool.case_id, run.run_id, pool.fingerprint, 0, outdated
FROM part.sheets AS scope
JOIN part.pack_prompts AS prompt ON prompt.run_id = pack_run AND prompt.pack = scope.pack
JOIN pooled AS pool
    ON (pool.model, pool.suite, pool.variant) = (scope.model, scope.pack, scope.variant)
    AND (pool.case_id, pool.case_fingerprint) = (prompt.case_id, prompt.case_fingerprint)
JOIN planned USING (pool_key)
JOIN part.runs AS run ON run.run_id = planned.run_id
WHERE scope.run_id IS NULL AND run.source = 'local' AND NOT excluded AND run.rank >= since_rank
