-- The judgement that counts for each answer and judge. Judging again never takes back a score
-- without giving another, and never takes back a flag that knocks out.
WITH given AS (
    SELECT
        judgement.run_id, attempt_id, judge, seq, score, judgement.cost_usd,
        CASE WHEN score IS NOT NULL THEN dimensions END AS dimensions,
        CASE WHEN score IS NOT NULL THEN red_flags ELSE [] END AS flags,
        len(flags) > 0 AND coalesce(prompt.knocks_out, false) AS knocks_out
    FROM stored.judgements AS judgement
    JOIN stored.attempts AS attempt USING (run_id, attempt_id)
    LEFT JOIN part.pack_prompts AS prompt
        ON (prompt.run_id, prompt.pack, prompt.case_id)
            = (attempt.run_id, attempt.suite, attempt.case_id)
    WHERE attempt.kind = 'prompt'
)
SELECT
    * REPLACE (
        CASE WHEN count(cost_usd) OVER same = count(*) OVER same THEN sum(cost_usd) OVER same END
            AS cost_usd
    )
FROM given
WINDOW same AS (PARTITION BY attempt_id, judge)
QUALIFY row_number() OVER (same ORDER BY knocks_out DESC, score IS NOT NULL DESC, seq DESC) = 1
