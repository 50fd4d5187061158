-- What models were offered: one row per local run, offer and function, or a tool's instructions.
SELECT
    run_id,  -- The run.
    offered,  -- The offer. Join it with `attempts` on this and `run_id`.
    position,  -- The place in the offer, counted from 1.
    nullif(tool, '') AS tool,  -- NULL for `report`, and for what a condition adds.
    nullif(name, '') AS function,  -- Its own name. NULL for the tool's instructions.
    nullif(offered_as, '') AS offered_as,  -- The name that the model saw, where that is another.
    description,  -- The function's description, or the instructions.
    nullif(parameters, '') AS parameters  -- The JSON Schema, before it is adapted to a provider.
FROM part.offers
JOIN stored.runs USING (run_id)
WHERE source = 'local'
