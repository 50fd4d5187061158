-- The results that the matrix counts.
FROM part.trial_results WHERE condition_of(case_id) IS NULL
