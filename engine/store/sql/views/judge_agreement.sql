-- Each model and variant on each pack, across its judges.
WITH agreement AS (
    SELECT sheet, avg(agreed::INTEGER) AS red_flag_agreement
    FROM (
        SELECT sheet, count(DISTINCT len(judge_flags) > 0) = 1 AS agreed
        FROM part.card_answers
        WHERE judge_score IS NOT NULL
        GROUP BY sheet, attempt_id
        HAVING count(*) > 1
    )
    GROUP BY sheet
)
SELECT
    run_id,  -- The run; NULL for the standings.
    model,  -- The model.
    pack,  -- The pack.
    variant,  -- The system prompt's variant.
    list(judge ORDER BY judge) AS judges,  -- The judges.
    avg("percent") AS mean_percent,  -- The mean over those that gave scores.
    CASE WHEN count("percent") > 1 THEN max("percent") - min("percent") END
        AS spread,  -- The highest percent less the lowest.
    red_flag_agreement,  -- The share of answers that all their judges flagged, or none did.
    CASE
        WHEN bool_or(card.ko = 'knocked_out') THEN 'knocked_out'
        WHEN bool_and(card.ko = 'clear') THEN 'clear'
        ELSE 'incomplete'
    END AS ko,  -- The worst outcome under any judge.
    bool_or(card.ko = 'knocked_out') AND bool_or(card.ko = 'clear')
        AS ko_disputed,  -- Whether one judge knocks out what another clears.
    len(list_distinct(flatten(list([it.attempt_id FOR it IN overrulings]))))
        AS overruled  -- Answers on which a person has overruled any of them.
FROM part.scorecards AS card
LEFT JOIN agreement USING (sheet)
WHERE judge IS NOT NULL
GROUP BY run_id, model, pack, variant, red_flag_agreement
