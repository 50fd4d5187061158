-- The audit log: one row per call that a model made.
SELECT
    attempt_id,  -- The attempt.
    made.step,  -- The reply that made the call, counted from 1.
    made.tool,  -- The function's name.
    made.arguments,  -- As the model wrote them, so not always valid JSON.
    made.result,  -- What the model got back.
    made.ok,  -- False if the call was refused or failed.
    position  -- The call's place in its attempt, counted from 1.
FROM (
    SELECT attempt_id, unnest(calls) AS made, generate_subscripts(calls, 1) AS position
    FROM stored.attempts
    JOIN stored.runs USING (run_id)
    WHERE source = 'local'
)
