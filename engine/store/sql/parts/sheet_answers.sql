-- The answers that count on each sheet.
SELECT
    sheet, attempt.case_id, attempt_id, rank, cost_usd, ttft_ms, finished_at,
    CASE WHEN duration_ms > ttft_ms THEN output_tokens * 1000 / (duration_ms - ttft_ms) END
        AS tokens_per_second
FROM part.sheet_sources AS origin
JOIN part.sheets AS scope USING (sheet)
JOIN part.runs AS run ON run.run_id = origin.run_id
JOIN stored.attempts AS attempt
    ON (attempt.run_id, attempt.case_id) = (origin.run_id, origin.case_id)
    AND (attempt.model, attempt.suite, attempt.variant) = (scope.model, scope.pack, scope.variant)
    AND attempt.fingerprint = origin.fingerprint
WHERE verdict = 'answered'
