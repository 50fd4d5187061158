-- Judges that were added to a run and turned out not to exist, unless they were asked for again.
WITH unknown AS (
    SELECT run_id, judge, max(seq) AS seq
    FROM stored.judgements
    WHERE cause = 'judge_unknown'
    GROUP BY ALL
)
SELECT run_id, judge
FROM unknown
ANTI JOIN stored.events AS later
    ON later.run_id = unknown.run_id AND later.seq > unknown.seq
    AND list_contains(later.judges, unknown.judge)
