-- Each model on the trials of one tool that have one tag.
SELECT
    model, suite, variant, tag, source, shown,
    count(*) FILTER (standing = 'passed') AS passed,
    count(*) FILTER (standing <> 'unmeasured') AS total,
    count(*) FILTER (standing = 'unmeasured') AS unmeasured,
    bool_or(trial.stale) AS stale
FROM (SELECT *, unnest(list_distinct(tags)) AS tag FROM part.trials) AS trial
GROUP BY model, suite, variant, tag, source, shown
