-- One row per trial under a cell of the matrix.
SELECT
    model,  -- The model's name as you gave it.
    suite,  -- The tool.
    variant,  -- As in the matrix.
    case_id,  -- The trial.
    standing,  -- `passed`, `flaky`, `partial`, `failed` or `unmeasured`.
    attempts,  -- Pooled attempts that were measured.
    passes,  -- Those that passed, with or without a reservation.
    errors,  -- Pooled attempts that were not measured.
    reserved,  -- Whether any passed with a reservation.
    deviated,  -- Whether the model left its assignment in any.
    steps,  -- The mean per measured attempt.
    cost_usd,  -- The mean per measured attempt.
    measured_at,  -- When the latest measured attempt ended.
    source,  -- `local` or `shipped`.
    stale,  -- Whether the trial, the tool or the model has changed since.
    any_control([model_fingerprint]) AS scripted,  -- Whether the model is a scripted control.
    title,  -- The trial's trap.
    advice,  -- What the trial advises when it fails.
    counterpart,  -- The trial whose result is shown beside this one's; empty without one.
    file,  -- Where the trial was defined.
    line,  -- Its line in that file.
    run_id,  -- The latest run that planned it.
    fingerprint,  -- The fingerprint under which its attempts are pooled.
    tags  -- Its tags, as of that run.
FROM part.trials
WHERE shown
