-- What runs reported along the way.
SELECT
    run_id,  -- The run.
    to_timestamp("at") AS noted_at,  -- When.
    level,  -- `info`, `warning` or `deviation`.
    text,  -- The message.
    attempt_id  -- The attempt that it is about, if any.
FROM stored.events
JOIN stored.runs USING (run_id)
WHERE type = 'notice' AND source = 'local'
