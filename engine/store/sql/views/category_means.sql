-- One row per category of each scorecard and of the standings.
SELECT
    run_id,  -- The run; NULL for the standings.
    model,  -- The model.
    pack,  -- The pack.
    variant,  -- The system prompt's variant.
    judge,  -- The judge.
    category,  -- The category.
    score  -- The mean over its prompts' scores, repeats averaged first.
FROM (SELECT *, unnest(categories, max_depth := 2) FROM part.scorecards)
