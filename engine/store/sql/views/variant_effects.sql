-- Each variant against `none`, under the same judge.
SELECT
    -- columns: card_key
    "percent",  -- The variant's result.
    plain_percent,  -- The result under `none`.
    "percent" - plain_percent AS difference  -- In percentage points.
FROM (
    SELECT
        *,
        max("percent") FILTER (variant = 'none') OVER (PARTITION BY run_id, model, pack, judge)
            AS plain_percent
    FROM part.scorecards
)
WHERE variant <> 'none'
