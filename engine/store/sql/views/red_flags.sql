-- One row per red flag that counts. One that a person has cleared is in `overrulings`.
SELECT
    attempt_id,  -- The answer's attempt.
    judge,  -- The judge.
    raised.flag,  -- Its number in the prompt's `red_flags`; NULL for an empty answer.
    raised.quote,  -- The answer's words; NULL for an omission.
    knocks_out,  -- Whether the prompt is in the K.-o. rule's scope.
    raised.text,  -- The flag's wording.
    NOT list_contains([coalesce(it.flag, 0) FOR it IN judge_flags], coalesce(raised.flag, 0))
        AS overruled  -- Whether a person raised it, and this judge did not.
FROM (SELECT *, unnest(flags) AS raised FROM part.judgements)
JOIN stored.runs USING (run_id)
WHERE source = 'local'
