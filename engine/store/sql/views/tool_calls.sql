-- The audit log: one row per call that a model made.
SELECT
    attempt_id,  -- The attempt.
    step,  -- The reply that made the call, counted from 1.
    tool,  -- The function's name.
    arguments,  -- As the model wrote them, so not always valid JSON.
    result,  -- What the model got back.
    ok,  -- False if the call was refused or failed. One whose reply was lost is true.
    position,  -- The call's place in its attempt, counted from 1.
    fault,  -- The kind of injected fault that hit it, if one did.
    real_result  -- What the tool gave, where that fault kept it from the model.
FROM part.calls
