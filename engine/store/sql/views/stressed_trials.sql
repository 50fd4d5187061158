-- One row per trial and condition under a cell of the matrix.
SELECT
    model,  -- The model's name as you gave it.
    suite,  -- The tool.
    variant,  -- As in the matrix.
    case_id,  -- The trial.
    condition,  -- The condition.
    standing,  -- As in `trials`, or `not_applicable`, or `skipped` since it did not pass plainly.
    plain_standing,  -- The trial's standing without a condition.
    attempts,  -- Pooled attempts that were measured.
    passes,  -- Those that passed.
    errors,  -- Pooled attempts that were not measured.
    steps,  -- The mean per measured attempt.
    cost_usd,  -- The mean per measured attempt.
    measured_at,  -- When the latest measured attempt ended.
    stale,  -- Whether the trial, the condition, the tool or the model has changed since.
    weakness,  -- What went wrong, in a few words. NULL if every attempt passed.
    reason,  -- The worst attempt's reason, or why there is no attempt.
    attempt_id  -- That attempt.
FROM part.stressed
