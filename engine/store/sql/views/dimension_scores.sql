-- One row per answer, judge and dimension.
SELECT
    attempt_id,  -- The answer's attempt.
    judge,  -- The judge.
    unnest(map_keys(dimensions)) AS dimension,  -- The dimension's id.
    unnest(map_values(dimensions)) AS score,  -- From 1 to 5; NULL where there was no evidence.
    overruled  -- Whether a person has overruled the judge on this answer.
FROM part.judgements
JOIN stored.runs USING (run_id)
WHERE source = 'local'
