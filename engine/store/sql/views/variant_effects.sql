-- Each variant against `none`, under the same judge.
SELECT
    -- columns: card_key
    "percent",  -- The variant's result.
    plain_percent,  -- The result under `none`.
    "percent" - plain_percent AS difference,  -- In percentage points.
    overruled + coalesce(plain_overruled, 0) AS overruled  -- Overruled answers on the two sides.
FROM (
    SELECT
        *,
        max("percent") FILTER (variant = 'none') OVER same AS plain_percent,
        max(overruled) FILTER (variant = 'none') OVER same AS plain_overruled
    FROM part.scorecards
    WINDOW same AS (PARTITION BY run_id, model, pack, judge)
)
WHERE variant <> 'none'
