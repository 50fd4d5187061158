-- The versions that this project sees. The latest one says which pool a name shows.
SELECT *, rank = max(rank) OVER (PARTITION BY source, case_key) AS latest
FROM part.met
ANTI JOIN overlay.hidden USING (origin, case_key, pool_key)
