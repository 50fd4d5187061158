-- One row per dimension of each scorecard and of the standings.
SELECT
    run_id,  -- The run; NULL for the standings.
    model,  -- The model.
    pack,  -- The pack.
    variant,  -- The system prompt's variant.
    judge,  -- The judge.
    id AS dimension,  -- The dimension's id.
    name,  -- Its name.
    weight,  -- Its weight.
    score  -- The mean over prompts, repeats averaged first.
FROM part.cards
JOIN part.card_dimensions USING (card)
