-- The attempts in each pool, errors included.
SELECT attempt.*, pool_key, source, rank, run_place
FROM part.current_attempts AS attempt
JOIN part.runs USING (run_id)
JOIN part.pools USING (source, kind, suite, case_id, fingerprint)
WHERE NOT excluded AND rank BETWEEN since_rank AND until_rank
