    run_id,  -- The run; NULL for the standings.
    model,  -- The model.
    pack,  -- The pack.
    variant,  -- The system prompt's variant.
    judge,  -- The judge.
