-- Every run, local or shipped. `rank` is the order in which results supersede each other.
WITH heads AS (
    SELECT
        run_id,
        min("at") AS started_at,
        min_by(coalesce(place, "at"), seq) FILTER (type = 'started') AS place,
        min_by(folder, seq) AS folder,
        min_by(label, seq) AS label,
        min_by(user_label, seq) AS user_label,
        min_by(checkout, seq) AS checkout,
        min_by(agent, seq) AS agent,
        nullif(max_by(pid, seq), 2147483647) AS pid,
        arg_max_null(budget_usd, seq) FILTER (type = 'started') AS budget_usd,
        bool_or(fresh) AS fresh,
        list_sort(list_distinct(flatten(list(judges)))) AS judges,
        max_by({type: type, "at": "at", state: state, reason: reason}, seq)
            FILTER (type IN ('started', 'ended')) AS last
    FROM stored.events
    GROUP BY run_id
),
-- A run whose opening line is missing keeps its results.
headless AS (
    SELECT run_id, min(measured_at) AS started_at
    FROM stored.tallies
    WHERE run_id IN (SELECT run_id FROM heads WHERE started_at IS NULL)
    GROUP BY run_id
)
SELECT
    known.*,
    coalesce(heads.started_at, headless.started_at) AS started,
    coalesce(heads.place, started) AS run_place,
    row_number() OVER (ORDER BY source = 'local', run_place, started, run_id) AS rank,
    coalesce(heads.folder, '') AS folder,
    dense_rank() OVER (ORDER BY source, heads.folder) AS origin,
    coalesce(label, '') AS label,
    coalesce(fresh, false) AS fresh,
    agent, pid, budget_usd, user_label, checkout,
    [name FOR name IN judges IF NOT list_contains(coalesce(withdrawn, []), name)] AS judges,
    CASE WHEN running THEN 'running' ELSE coalesce(last.state, 'died') END AS state,
    CASE WHEN NOT running AND last.type = 'ended' THEN last."at" END AS ended,
    CASE WHEN running THEN '' ELSE coalesce(last.reason, '') END AS reason
FROM stored.runs AS known
JOIN heads USING (run_id)
LEFT JOIN headless USING (run_id)
LEFT JOIN (SELECT run_id, list(judge) AS withdrawn FROM part.withdrawn_judges GROUP BY run_id)
    USING (run_id)
WHERE started IS NOT NULL
