-- Every judgement of an answer, and whether its prompt is in the K.-o. rule's scope.
SELECT judgement.*, coalesce(prompt.knocks_out, false) AS in_scope
FROM stored.judgements AS judgement
JOIN stored.attempts AS attempt USING (run_id, attempt_id)
LEFT JOIN part.pack_prompts AS prompt
    ON (prompt.run_id, prompt.pack, prompt.case_id)
        = (attempt.run_id, attempt.suite, attempt.case_id)
WHERE attempt.kind = 'prompt'
