-- A sheet under each judge that was asked for it or has graded it, or else under none.
WITH judges AS (
    SELECT sheet, unnest(judges) AS judge
    FROM (SELECT DISTINCT sheet, run_id FROM part.sheet_sources)
    JOIN part.runs USING (run_id)
    UNION
    SELECT sheet, judge
    FROM part.sheet_answers
    JOIN (FROM part.judgements ANTI JOIN part.withdrawn_judges USING (run_id, judge))
        USING (attempt_id)
)
SELECT row_number() OVER () AS card, * FROM part.sheets LEFT JOIN judges USING (sheet)
