-- One row per category of each scorecard and of the standings.
SELECT
    -- columns: card_key
    category,  -- The category.
    score,  -- The mean over its prompts' scores, repeats averaged first.
    overruled  -- The scorecard's answers on which a person has overruled the judge.
FROM (SELECT *, unnest(categories, max_depth := 2) FROM part.scorecards)
