-- One row per dimension of each scorecard and of the standings.
SELECT
    -- columns: card_key
    id AS dimension,  -- The dimension's id.
    name,  -- Its name.
    weight,  -- Its weight.
    score,  -- The mean over prompts, repeats averaged first.
    overruled  -- The scorecard's answers on which a person has overruled the judge.
FROM part.cards
JOIN part.card_overrulings USING (card)
JOIN part.card_dimensions USING (card)
