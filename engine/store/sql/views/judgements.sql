-- One row per answer and judge: the judgement that counts, as a person has corrected it.
SELECT
    counted.attempt_id,  -- The answer's attempt.
    counted.judge,  -- The judge's name as you gave it.
    counted.score,  -- From 1 to 5, with the caps applied; NULL when unjudged.
    if(counted.score IS NULL AND len(flags) = 0, NULL, len(flags) > 0)
        AS red_flag,  -- Whether any counts.
    rationale,  -- The judge's reasons, or why the answer is unjudged.
    counted.cost_usd,  -- Of all the times that this judge was asked about this answer.
    cause,  -- A short, stable label for why it is unjudged.
    to_timestamp("at") AS judged_at,  -- When it was given.
    overruled,  -- Whether a person has changed its score, dimensions or flags.
    judge_score,  -- The judge's own score.
    if(judge_score IS NULL, NULL, len(judge_flags) > 0) AS judge_red_flag  -- Whether it raised any.
FROM part.judgements AS counted
JOIN stored.judgements USING (run_id, seq)
JOIN stored.runs USING (run_id)
WHERE source = 'local'
