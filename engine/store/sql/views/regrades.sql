-- One row per local attempt that a regrade has replaced, and that has so left the other views.
SELECT
    original.attempt_id,  -- The replaced attempt. `tauglich show` still takes its id.
    original.run_id,  -- Its run.
    original.verdict,  -- The verdict that it had.
    original.reason,  -- That verdict's reason.
    original.case_fingerprint,  -- Of the trial that it was graded on.
    original.grader_version,  -- Of the rules that graded it.
    successor.attempt_id AS regraded_as,  -- The attempt that took its place.
    successor.verdict AS new_verdict,  -- That attempt's verdict.
    to_timestamp(successor.regraded_at) AS regraded_at  -- When it did.
FROM stored.attempts AS original
JOIN stored.runs USING (run_id)
JOIN stored.attempts AS successor ON successor.regrade_of = original.attempt_id
WHERE source = 'local'
