-- The pooling rule: a case counts under its latest fingerprint, from its latest fresh run on.
-- Those are the runs ranked from `since_rank` to `rank`, which are all of one source.
SELECT *, coalesce(max(fresh_rank) OVER same_case, first_rank) AS since_rank
FROM part.versions
WINDOW same_case AS (PARTITION BY source, case_key)
QUALIFY rank = max(rank) OVER same_case
