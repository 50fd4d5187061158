-- The answers that count on each sheet.
SELECT
    sheet, attempt.case_id, attempt_id, rank, cost_usd, ttft_ms, finished_at,
    CASE WHEN duration_ms > ttft_ms THEN output_tokens * 1000 / (duration_ms - ttft_ms) END
        AS tokens_per_second
FROM part.sheet_sources
JOIN part.runs USING (run_id)
JOIN stored.attempts AS attempt USING (run_id, model, variant, case_id, fingerprint)
WHERE suite = pack AND verdict = 'answered'
