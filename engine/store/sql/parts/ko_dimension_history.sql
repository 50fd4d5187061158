-- Each card's K.-o. dimension as it stood after each of the runs that it pools.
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
)
-- Rounded, so that thirds which add up to exactly the threshold do not slip past it.
SELECT card, rank, bool_and(all_judged) AS all_judged, round(avg(mean), 9) AS mean
FROM so_far
GROUP BY ALL
