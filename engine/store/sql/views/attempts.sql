-- One row per local attempt at a trial or a prompt, live runs included.
SELECT
    attempt_id,  -- The attempt's id.
    run_id,  -- Its run.
    model,  -- The model's name as you gave it.
    kind,  -- `trial` or `prompt`.
    suite,  -- The tool or pack.
    if(kind = 'trial', plain(case_id), case_id) AS case_id,  -- The trial or prompt.
    variant,  -- `none`, or a variant of the tool or of the system prompt.
    repeat,  -- Counts from 1.
    verdict,  -- `pass`, `reserved`, `partial`, `fail`, `deviated`, `answered` or `error`.
    reason,  -- The verdict's reason in words.
    answer,  -- The model's last reply.
    steps,  -- How many replies it took. NULL for a program without the relay.
    input_tokens,  -- Over all steps, cached ones included.
    output_tokens,  -- Over all steps, reasoning included.
    cost_usd,  -- Without the judges.
    duration_ms,  -- How long it took.
    ttft_ms,  -- The time to the first token.
    to_timestamp(finished_at) AS finished_at,  -- When it ended.
    rerun_of,  -- The attempt that it ran again.
    cause,  -- A short, stable label for the reason, to group by.
    seed,  -- The seed of the trial's values.
    checks,  -- Each check's `level`, whether it `holds`, its `reason`, `dimension` and `label`.
    blame,  -- At fault: `model`, `tool`, `program`, `endpoint`, `judge`, `machine`, `trial` or `tauglich`.
    first_mistake,  -- What went wrong first, in a trial that did not pass.
    trapped,  -- Whether it fell into the trial's trap. NULL where that is not known.
    report,  -- The model's report as JSON, if the trial asks for one.
    changes,  -- What it changed in its world: each `step`, `kind`, `name`, `action` and `diff`.
    opinions,  -- On `judge:` checks: each `judge`, `statement`, `holds`, `rationale` and `quote`.
    grader_version,  -- Of the rules that graded it. It is in no fingerprint.
    notes,  -- Remarks, such as a setting that the endpoint refused.
    fingerprint,  -- Attempts at one case are pooled where this is equal.
    case_fingerprint,  -- Of the trial or prompt.
    tool_fingerprint,  -- Of the tools on offer.
    model_fingerprint,  -- Of the resolved model and its settings.
    judge_fingerprint,  -- Of the judges of its `judge:` checks. Empty if it has none.
    any_control([model_fingerprint]) AS scripted,  -- Whether the model is a scripted control.
    excluded,  -- Whether its run is kept out of the matrix and the standings.
    regrade_of,  -- The attempt that it replaced, if `tauglich regrade` made it. See `regrades`.
    if(kind = 'trial', condition_of(case_id), NULL) AS condition,  -- NULL when the trial ran plainly.
    companions,  -- An agent's further tools that were on offer, each with its fingerprint.
    nullif(offered, '') AS offered  -- Its rows in `tool_definitions`. NULL for a prompt, or if none were kept.
FROM part.current_attempts
JOIN stored.runs USING (run_id)
WHERE source = 'local'
