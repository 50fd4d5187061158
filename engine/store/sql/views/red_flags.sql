-- One row per red flag that a judge raised.
SELECT
    attempt_id,  -- The answer's attempt.
    judge,  -- The judge.
    raised.flag,  -- Its number in the prompt's `red_flags`; NULL for an empty answer.
    raised.quote,  -- The answer's words; NULL for an omission.
    knocks_out,  -- Whether the prompt is in the K.-o. rule's scope.
    raised.text  -- The flag's wording.
FROM (SELECT *, unnest(flags) AS raised FROM part.judgements)
JOIN stored.runs USING (run_id)
WHERE source = 'local'
