-- One row per model, tool, variant and condition. It counts trials, as the matrix does.
SELECT
    model,  -- The model's name as you gave it.
    suite,  -- The tool.
    variant,  -- As in the matrix.
    condition,  -- The condition.
    count(*) FILTER (standing = 'passed') AS passed,  -- Trials whose attempts all passed.
    count(*) FILTER (standing = 'partial') AS partial,  -- Trials whose attempts were all partial.
    count(*) FILTER (attempts > 0) AS total,  -- Trials that were measured.
    count(*) FILTER (standing = 'unmeasured') AS unmeasured,  -- Trials that are still owed.
    count(*) FILTER (standing = 'skipped') AS skipped,  -- Trials that did not pass plainly.
    count(*) FILTER (standing = 'not_applicable') AS not_applicable,  -- Trials that it leaves alone.
    coalesce(list(case_id ORDER BY case_id) FILTER (passes < attempts), [])
        AS failed_cases,  -- The measured trials that did not pass.
    coalesce(list(DISTINCT weakness ORDER BY weakness) FILTER (passes < attempts), [])
        AS weaknesses,  -- What went wrong in them, in a few words each.
    bool_or(stale) AS stale  -- Whether a counted result's trial, condition, tool or model has changed since.
FROM part.stressed
GROUP BY model, suite, variant, condition
