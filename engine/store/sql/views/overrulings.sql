-- One row each time that a person graded an answer, or undid that.
SELECT
    attempt_id,  -- The answer's attempt.
    run_id,  -- Its run.
    author,  -- Who did it.
    why,  -- Their reason.
    to_timestamp("at") AS graded_at,  -- When.
    undone,  -- Whether this row leaves the answer to its judges again.
    overruling_id IN (SELECT overruling_id FROM part.overrulings)
        AS in_force,  -- Whether it counts now. It includes what earlier rows said.
    score,  -- Their score; NULL leaves the judge's.
    dimensions,  -- The dimensions that they scored.
    cleared AS cleared_flags,  -- The numbers of the red flags that they cleared.
    [it.flag FOR it IN raised] AS raised_flags,  -- Those that they raised or upheld.
    judged  -- Each judge's score, dimensions and red flags at that time.
FROM stored.overrulings
