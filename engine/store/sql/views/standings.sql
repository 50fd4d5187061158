-- The current scorecards, pooled over runs.
SELECT
    -- columns: scorecard
FROM part.scorecards
WHERE run_id IS NULL
