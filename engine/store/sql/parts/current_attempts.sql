-- The attempts that no regrade has replaced.
SELECT *
FROM stored.attempts
ANTI JOIN (SELECT regrade_of AS attempt_id FROM stored.attempts WHERE regrade_of IS NOT NULL)
    USING (attempt_id)
