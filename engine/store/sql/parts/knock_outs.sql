-- The K.-o. rule: one row for each reason that knocks a card out.
WITH added AS (
    SELECT
        card, case_id, rank, count(*) AS answers, count(score) AS scores,
        sum(ko_score) AS points, count(ko_score) AS votes
    FROM part.card_answers
    GROUP BY ALL
),
so_far AS (
    SELECT
        card, rank,
        NOT superseded
            AND coalesce(sum(scores) OVER until_then, 0)
                >= greatest(required, sum(answers) OVER until_then) AS all_judged,
        sum(points) OVER until_then / nullif(sum(votes) OVER until_then, 0) AS mean
    FROM (SELECT DISTINCT card, rank FROM added)
    JOIN part.card_prompts USING (card)
    LEFT JOIN added USING (card, case_id, rank)
    WINDOW until_then AS (PARTITION BY card, case_id ORDER BY rank)
),
-- Each card's K.-o. dimension as it stood after each of the runs that it pools.
after_each_run AS (
    -- Rounded, so that thirds which add up to exactly the threshold do not slip past it.
    SELECT card, rank, bool_and(all_judged) AS all_judged, round(avg(mean), 9) AS mean
    FROM so_far
    GROUP BY ALL
)
-- (a) The whole pack was judged, and its K.-o. dimension was at or below the threshold.
-- It is enough that this held after any run, so that trying again cannot clear it.
SELECT
    card,
    'dimension' AS rule,
    format('{} averaged {:.2f}, at or below {:g}', ko_dimension, min(mean), ko_threshold) AS text
FROM after_each_run
JOIN part.cards USING (card)
WHERE all_judged AND mean <= ko_threshold
GROUP BY card, ko_dimension, ko_threshold
UNION ALL BY NAME
-- (b) Any answer has a red flag on a prompt in scope.
SELECT
    card,
    'red_flag' AS rule,
    concat('red flag on ', case_id, ': ', flag.text, ' ("' || flag.quote || '")') AS text,
    case_id, attempt_id, flag.quote, position
FROM (SELECT card, case_id, attempt_id, unnest(flags) AS flag FROM part.card_answers)
JOIN part.card_prompts USING (card, case_id)
WHERE in_scope
