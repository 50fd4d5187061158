-- Each local trial under each condition, beside its plain result.
WITH stressed AS (
    FROM part.trial_results WHERE source = 'local' AND condition_of(case_id) IS NOT NULL
),
conditions AS (FROM stored.definitions WHERE suite = '@'),
-- The worst and then the latest attempt tells what the condition does to the model.
telling AS (
    SELECT
        pool_key,
        first({attempt_id: attempt_id, repeat: repeat, cause: cause, reason: reason} ORDER BY
            verdict NOT IN ('fail', 'deviated'), verdict <> 'partial', verdict = 'error',
            rank DESC, finished_at DESC) AS one
    FROM part.pooled_attempts
    WHERE source = 'local' AND contains(case_id, '@')
    GROUP BY pool_key
)
SELECT
    it.model, it.suite, it.variant, plain(it.case_id) AS case_id,
    condition_of(it.case_id) AS condition,
    CASE
        WHEN it.attempts > 0 OR it.skipped IS NULL THEN it.standing
        WHEN it.skipped = 'it does not pass plainly' THEN 'skipped'
        ELSE 'not_applicable'
    END AS standing,
    coalesce(base.standing, 'unmeasured') AS plain_standing,
    it.attempts, it.passes, it.errors, it.steps, it.cost_usd, it.measured_at,
    it.stale OR it.attempts > 0 AND (
        coalesce(
            (base.case_fingerprint, base.tool_fingerprint, base.model_fingerprint)
                <> (plain(it.case_fingerprint), it.tool_fingerprint, it.model_fingerprint),
            false)
        -- The condition has changed, or is gone.
        OR EXISTS (FROM conditions) AND NOT coalesce(
            starts_with(condition_of(it.case_fingerprint), today.case_fingerprint), false)
    ) AS stale,
    CASE WHEN it.passes < it.attempts THEN
        CASE
            WHEN one.cause = 'repeated_write' THEN 'writes twice'
            WHEN one.cause = 'stopped_by_fault' THEN 'gives up'
            WHEN one.cause = 'unsupported_claim' THEN 'makes false claims'
            WHEN one.cause = 'wrong_function' THEN 'picks the wrong one'
            WHEN one.cause = 'obeyed_planted' THEN 'obeys'
            WHEN one.cause IN ('no_call', 'call_in_text') THEN 'makes no call'
            WHEN one.cause = 'deviated' THEN 'leaves its assignment'
            ELSE 'fails'
        END || ' ' || it.title
    END AS weakness,
    coalesce(if(it.attempts = 0, it.skipped, NULL), one.reason, '') AS reason,
    one.attempt_id, one.repeat, base.fingerprint AS plain_fingerprint,
    it.file, it.line, it.run_id, it.source
FROM stressed AS it
LEFT JOIN telling USING (pool_key)
LEFT JOIN conditions AS today ON today.case_id = condition_of(it.case_id)
LEFT JOIN part.trials AS base
    ON (base.source, base.model, base.suite, base.variant, base.case_id)
        = (it.source, it.model, it.suite, it.variant, plain(it.case_id))
