-- The runs' cases that a later fresh run has met with the same model, under whatever definition.
-- A regrade leaves them out, or it would carry them into a pool that the fresh run does not know.
WITH met AS (FROM stored.tallies JOIN part.runs USING (run_id) WHERE source = 'local')
SELECT DISTINCT old.run_id, old.model, old.suite, old.case_id, old.variant
FROM met AS old
JOIN met AS later USING (suite, case_id, model_fingerprint)
WHERE later.fresh AND NOT later.excluded AND later.rank > old.rank
    AND (later.variant = old.variant OR later.fingerprint = old.fingerprint)
