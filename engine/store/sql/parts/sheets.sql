-- One model and variant on one pack: in one run, or with `run_id` NULL in the standings.
WITH of_runs AS (
    SELECT
        run_id, model, suite AS pack, variant, run_id AS pack_run,
        list(DISTINCT model_fingerprint) AS model_fingerprints
    FROM stored.tallies
    JOIN part.runs USING (run_id)
    WHERE kind = 'prompt' AND source = 'local'
    GROUP BY ALL
),
latest_packs AS (
    SELECT pack, max_by(run_id, rank) AS pack_run
    FROM stored.packs
    JOIN part.runs USING (run_id)
    SEMI JOIN (SELECT origin, suite AS pack FROM part.versions WHERE visible) USING (origin, pack)
    WHERE source = 'local' AND NOT excluded
    GROUP BY pack
),
pooled AS (
    SELECT model, pack, variant, pack_run, list(DISTINCT model_fingerprint) AS model_fingerprints
    FROM part.versions
    JOIN latest_packs ON pack = suite
    WHERE latest AND kind = 'prompt' AND source = 'local'
    GROUP BY ALL
)
SELECT
    row_number() OVER () AS sheet, scope.*, title, dimensions, ko_dimension, ko_threshold
FROM (FROM of_runs UNION ALL BY NAME FROM pooled) AS scope
JOIN stored.packs AS used ON used.run_id = pack_run AND used.pack = scope.pack
