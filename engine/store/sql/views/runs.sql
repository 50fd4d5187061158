-- One row per local run, live ones included.
WITH cases AS (
    SELECT
        run_id,
        any_value(model) AS model,
        any_value(suite) AS suite,
        any_value(kind) = 'trial' AS is_trial,
        if(count(skipped) > 0, 0, max(planned)) AS planned,
        sum(measured) AS measured,
        sum(passes) AS passes,
        sum(reserved) AS reserved,
        sum(partial) AS partial,
        sum(deviated) AS deviated,
        sum(errors) AS errors,
        known_sum(cost_usd + error_cost_usd) AS cost_usd
    FROM stored.tallies
    GROUP BY run_id, case_key
),
totals AS (
    SELECT
        run_id,
        list_sort(list(DISTINCT model)) AS models,
        list_sort(list(DISTINCT suite)) AS suites,
        sum(planned) AS planned,
        sum(greatest(planned - measured, 0)) AS unmeasured,
        sum(measured + errors) AS attempts,
        sum(passes - reserved) AS passed,
        sum(reserved) AS reserved,
        sum(partial) AS partial,
        sum(measured - passes - partial - deviated) FILTER (is_trial) AS failed,
        sum(deviated) AS deviated,
        sum(errors) AS errors,
        sum(measured) FILTER (NOT is_trial) AS answered,
        known_sum(cost_usd) AS cost_usd
    FROM cases
    GROUP BY run_id
),
judging AS (
    SELECT run_id, known_sum(cost_usd) AS cost_usd
    FROM (
        SELECT run_id, cost_usd FROM stored.judgements
        UNION ALL
        SELECT run_id, judge_cost_usd FROM stored.tallies WHERE judge_cost_usd IS DISTINCT FROM 0
    )
    GROUP BY run_id
),
stopping AS (
    SELECT run_id, known_sum(cost_usd) AS cost_usd
    FROM stored.events
    WHERE type = 'spent'
    GROUP BY run_id
),
graded AS (
    SELECT run_id, count(*) AS answers
    FROM (
        SELECT run_id, attempt_id, list(judge) AS scored_by
        FROM stored.judgements
        WHERE score IS NOT NULL
            OR attempt_id IN (SELECT attempt_id FROM part.overrulings WHERE stands_alone)
        GROUP BY ALL
    )
    JOIN part.runs USING (run_id)
    WHERE list_has_all(scored_by, judges)
    GROUP BY run_id
)
SELECT
    run_id,  -- The run's id.
    to_timestamp(started) AS started_at,  -- When it first started.
    to_timestamp(ended) AS finished_at,  -- When it ended; NULL if it is running or died.
    state,  -- `running`, `finished`, `stopped` or `died`.
    pid,  -- The process id of its latest worker.
    if(totals.run_id IS NULL, 0, totals.cost_usd)
        + if(judging.run_id IS NULL, 0, judging.cost_usd)
        + if(stopping.run_id IS NULL, 0, stopping.cost_usd)
        AS cost_usd,  -- All that it spent: attempts, judges, and attempts cut short by a stop.
    if(judging.run_id IS NULL, 0, judging.cost_usd) AS judge_cost_usd,  -- The judges' share.
    budget_usd,  -- Its budget, if it has one.
    label,  -- What was asked for.
    reason,  -- Why it stopped.
    coalesce(models, []) AS models,  -- Its models.
    coalesce(suites, []) AS suites,  -- Its tools and packs.
    judges,  -- Its judges.
    agent,  -- The agent whose system prompt it used.
    fresh,  -- Whether it set earlier results aside.
    excluded,  -- Whether it is kept out of the matrix and the standings.
    coalesce(planned, 0)::BIGINT AS planned,  -- Attempts that it set out to measure.
    coalesce(unmeasured, 0)::BIGINT AS unmeasured,  -- Those that it still owes.
    coalesce(attempts, 0)::BIGINT AS attempts,  -- Attempts that it stored, errors included.
    coalesce(passed, 0)::BIGINT AS passed,  -- Those with the verdict `pass`.
    coalesce(reserved, 0)::BIGINT AS reserved,  -- Those with the verdict `reserved`.
    coalesce(partial, 0)::BIGINT AS partial,  -- Those with the verdict `partial`.
    coalesce(failed, 0)::BIGINT AS failed,  -- Those with the verdict `fail`.
    coalesce(deviated, 0)::BIGINT AS deviated,  -- Those with the verdict `deviated`.
    coalesce(errors, 0)::BIGINT AS errors,  -- Those with the verdict `error`, made good or not.
    coalesce(answered, 0)::BIGINT AS answered,  -- Those with the verdict `answered`.
    greatest(coalesce(answered, 0) - coalesce(answers, 0), 0)::BIGINT
        AS unjudged,  -- Answers that lack a score from one of its judges, or have none at all.
    folder,  -- The working folder in which it was started.
    rank AS position,  -- A later run has a higher one, even where a clock was wrong.
    user_label,  -- What you called it with `--label`.
    checkout."commit" AS git_commit,  -- The commit that its folder was at when it first started.
    checkout.branch AS git_branch,  -- The branch.
    checkout.dirty AS git_dirty  -- Whether a tracked file differed from that commit.
FROM part.runs
LEFT JOIN totals USING (run_id)
LEFT JOIN judging USING (run_id)
LEFT JOIN stopping USING (run_id)
LEFT JOIN graded USING (run_id)
WHERE source = 'local'
