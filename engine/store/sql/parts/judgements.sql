-- The judgement that counts for each answer and judge. Judging again never takes back a score
-- without giving another, and never takes back a flag that knocks out.
WITH given AS (
    SELECT
        run_id, attempt_id, judge, seq, score, cost_usd,
        CASE WHEN score IS NOT NULL THEN dimensions END AS dimensions,
        CASE WHEN score IS NOT NULL THEN red_flags ELSE [] END AS flags,
        len(flags) > 0 AND in_scope AS knocks_out
    FROM part.given_judgements
)
SELECT
    * REPLACE (
        CASE WHEN count(cost_usd) OVER same = count(*) OVER same THEN sum(cost_usd) OVER same END
            AS cost_usd
    )
FROM given
WINDOW same AS (PARTITION BY attempt_id, judge)
QUALIFY row_number() OVER (same ORDER BY knocks_out DESC, score IS NOT NULL DESC, seq DESC) = 1
