-- The prompts of each pack, as each run knew them.
SELECT run_id, pack, prompt.id AS case_id, position, prompt.* EXCLUDE (id)
FROM (
    SELECT run_id, pack, unnest(prompts) AS prompt, generate_subscripts(prompts, 1) AS position
    FROM stored.packs
)
