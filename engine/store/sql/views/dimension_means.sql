-- One row per dimension of each scorecard and of the standings.
SELECT
    -- columns: card_key
    id AS dimension,  -- The dimension's id.
    name,  -- Its name.
    weight,  -- Its weight.
    score  -- The mean over prompts, repeats averaged first.
FROM part.cards
JOIN part.card_dimensions USING (card)
