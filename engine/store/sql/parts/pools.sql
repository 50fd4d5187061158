-- The pooling rule: a case counts under its latest fingerprint, from its latest fresh run on.
SELECT *, coalesce(max(fresh_rank) OVER same_case, 0) AS since_rank
FROM part.versions
WINDOW same_case AS (PARTITION BY source, case_key)
QUALIFY rank = max(rank) OVER same_case
