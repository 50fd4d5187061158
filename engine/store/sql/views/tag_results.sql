-- One row per cell of the matrix and tag. A trial counts under each of its tags.
SELECT
    model,  -- The model's name as you gave it.
    suite,  -- The tool or suite.
    variant,  -- As in the matrix.
    tag,  -- The tag.
    passed,  -- Trials whose attempts all passed.
    total,  -- Trials that were measured.
    unmeasured,  -- Trials that were planned and have no measured attempt.
    source,  -- `local` or `shipped`.
    stale  -- Whether a counted result's trial, tool or model has changed since.
FROM part.tagged_cells
WHERE shown
