-- One row per prompt of each scorecard and of the standings.
SELECT
    -- columns: card_key
    case_id,  -- The prompt.
    category,  -- Its category.
    position,  -- Its place in the pack.
    required,  -- Answers that it needs.
    answered,  -- Answers that count.
    judged,  -- Those with a score.
    missing,  -- Answers that it still needs.
    score,  -- Their mean score.
    red_flag,  -- Whether any has a red flag.
    red_flag AND in_scope AS knocks_out,  -- Whether that knocks the model out.
    cost_usd,  -- Of the answers.
    attempt_ids,  -- The answers, the worst first.
    overruled  -- Those on which a person has overruled the judge.
FROM part.cards
JOIN part.card_prompts USING (card)
