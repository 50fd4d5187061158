-- One row per run, model, pack, variant and judge.
SELECT
    run_id,  -- The run.
    -- columns: scorecard
FROM part.scorecards
WHERE run_id IS NOT NULL
