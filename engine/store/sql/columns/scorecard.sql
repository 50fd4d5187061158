    model,  -- The model's name as you gave it.
    pack,  -- The pack.
    variant,  -- The system prompt's variant.
    judge,  -- The judge; NULL if there was none.
    weighted,  -- The sum of each dimension's mean times its weight.
    max_weighted,  -- Five times the weights of the dimensions that have a score.
    "percent",  -- `weighted` as a share of `max_weighted`.
    ko,  -- `clear`, `knocked_out` or `incomplete`.
    ko_reason,  -- Every reason for a K.-o., with prompt and quote.
    cost_usd,  -- Of the answers that count, without the judge.
    judge_cost_usd,  -- Of judging them.
    answered,  -- Answers that count.
    judged,  -- Those with a score.
    unjudged,  -- Those without one.
    missing,  -- Answers that the whole pack still needs.
    unscored_dimensions,  -- Dimensions that are left out for lack of any score.
    ttft_median_ms,  -- The median time to the first token.
    ttft_p95_ms,  -- Its 95th percentile.
    tokens_per_second_median,  -- The median speed of output after the first token.
    tokens_per_second_p95,  -- Its 95th percentile.
    measured_at,  -- When the latest answer came in.
    any_control(model_fingerprints) AS scripted,  -- Whether the model is a scripted control.
    overruled  -- Answers on which a person has overruled the judge.
