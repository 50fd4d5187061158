-- The pooling rule: attempts at a case count together if their fingerprint is equal, whatever the
-- model and the variant were called and whichever project ran them, from the latest fresh run
-- with that fingerprint on.
-- Those are the runs ranked from `since_rank` to `until_rank`, which are all of one source.
SELECT
    source, pool_key, kind, suite, case_id, fingerprint,
    coalesce(max(fresh_rank), min(first_rank)) AS since_rank,
    max(rank) AS until_rank,
    bool_or(latest) AS in_use
FROM part.versions
GROUP BY ALL
