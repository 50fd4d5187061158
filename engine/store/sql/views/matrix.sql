-- One row per model, tool and variant. It counts trials, each over its pooled attempts.
SELECT
    model,  -- The model's name as you gave it.
    suite,  -- The tool.
    variant,  -- `none`, a variant of the tool, or an agent's system prompt.
    passed,  -- Trials whose attempts all passed.
    partial,  -- Trials whose attempts were all partial.
    flaky,  -- Trials of which only some attempts passed.
    total,  -- Trials that were measured.
    unmeasured,  -- Trials that were planned and have no measured attempt.
    steps,  -- For one pass through the measured trials: each one's mean, summed.
    cost_usd,  -- Likewise for one pass.
    failed_cases,  -- The measured trials that did not pass.
    measured_at,  -- When the latest counted attempt ended.
    source,  -- `local` or `shipped`.
    stale,  -- Whether a counted result's trial, tool or model has changed since.
    failed,  -- Measured trials that are neither passed, partial nor flaky.
    reserved,  -- Passed trials with a reservation.
    deviated,  -- Trials in which the model left its assignment.
    attempts,  -- Measured attempts behind the cell.
    any_control(model_fingerprints) AS scripted  -- Whether the model is a scripted control.
FROM part.cells
WHERE shown
