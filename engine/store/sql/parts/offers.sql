-- The definitions in each offer. A run holds a definition once, however many offers have it.
WITH listed AS (
    SELECT DISTINCT * FROM (
        SELECT run_id, key AS offered, len(keys) AS size,
            unnest(keys) AS key, generate_subscripts(keys, 1) AS position
        FROM stored.offers)
),
defined AS (SELECT DISTINCT * FROM (SELECT run_id, unnest("new", recursive := true) FROM stored.offers))
SELECT * FROM listed JOIN defined USING (run_id, key)
