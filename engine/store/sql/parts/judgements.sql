-- The judgement that counts for each answer and judge, as a person has corrected it. Judging again
-- never takes back a score without giving another, and never takes back a flag that knocks out.
WITH given AS (
    SELECT
        run_id, attempt_id, judge, seq, cost_usd, in_scope, unflagged_dimensions,
        score AS judge_score,
        CASE WHEN score IS NOT NULL THEN dimensions END AS judge_dimensions,
        CASE WHEN score IS NOT NULL THEN red_flags ELSE [] END AS judge_flags,
        [coalesce(it.flag, 0) FOR it IN judge_flags] AS numbers
    FROM part.given_judgements
),
corrected AS (
    SELECT
        given.*, author, why,
        CASE WHEN judge_score IS NOT NULL OR stands_alone THEN coalesce(person.score, judge_score)
        END AS final_score,
        CASE WHEN author IS NULL THEN judge_flags ELSE list_concat(
            [it FOR it IN judge_flags IF NOT list_contains(cleared, coalesce(it.flag, 0))],
            [it FOR it IN raised IF NOT list_contains(numbers, it.flag)])
        END AS final_flags,
        person.dimensions AS own_dimensions
    FROM given
    LEFT JOIN part.overrulings AS person USING (run_id, attempt_id)
),
-- The cap for a red flag, `RED_FLAG_CAP`, goes with the last flag and comes with the first.
capped AS (
    SELECT
        run_id, attempt_id, judge, seq, cost_usd, author, why,
        judge_score, judge_dimensions, judge_flags,
        final_score AS score,
        final_flags AS flags,
        CASE WHEN author IS NULL OR final_score IS NULL THEN judge_dimensions
        ELSE map_from_entries([
            {key: it.key, value: if(len(final_flags) > 0 AND it.value > 3, 3, it.value)}
            FOR it IN map_entries(map_concat(
                coalesce(judge_dimensions, MAP {}), unflagged_dimensions, own_dimensions))])
        END AS dimensions,
        len(flags) > 0 AND in_scope AS knocks_out
    FROM corrected
)
SELECT
    * REPLACE (
        CASE WHEN count(cost_usd) OVER same = count(*) OVER same THEN sum(cost_usd) OVER same END
            AS cost_usd
    ),
    bool_or(
        author IS NOT NULL
        AND (score, dimensions, flags) IS DISTINCT FROM (judge_score, judge_dimensions, judge_flags)
    ) OVER same AS overruled
FROM capped
WINDOW same AS (PARTITION BY attempt_id, judge)
QUALIFY row_number() OVER (same ORDER BY knocks_out DESC, judge_score IS NOT NULL DESC, seq DESC) = 1
