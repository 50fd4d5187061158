-- The answers of each card with its judge's view of them. `score` is NULL where it has none.
SELECT
    card, answer.*, score, judgement.dimensions,
    judgement.dimensions[ko_dimension] AS ko_score,
    coalesce(flags, []) AS flags,
    coalesce(overruled, false) AS overruled, author, why, judge_score, judge_flags,
    CASE WHEN judgement.judge IS NULL THEN 0 ELSE judgement.cost_usd END AS judge_cost_usd
FROM part.cards
JOIN part.sheet_answers AS answer USING (sheet)
LEFT JOIN part.judgements AS judgement USING (attempt_id, judge)
