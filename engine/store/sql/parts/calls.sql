-- The local calls. For a query that reads their texts, `whole_calls.py` replaces this view.
SELECT
    attempt_id, made.step, made.tool, made.ok, position, made.fault,
    if(made.whole_in IS NULL, made.arguments, error('only the start of a long call')) AS arguments,
    if(made.whole_in IS NULL, made.result, error('only the start of a long call')) AS result,
    if(made.whole_in IS NULL, made.real_result, error('only the start of a long call'))
        AS real_result
FROM (
    SELECT attempt_id, unnest(calls) AS made, generate_subscripts(calls, 1) AS position
    FROM part.current_attempts
    JOIN stored.runs USING (run_id)
    WHERE source = 'local'
)
