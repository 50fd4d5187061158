-- Each dimension of each card: the mean over prompts, repeats averaged first.
WITH listed AS (
    SELECT card, unnest(dimensions, max_depth := 2), generate_subscripts(dimensions, 1) AS position
    FROM part.cards
),
by_prompt AS (
    SELECT card, id, avg(score) AS score
    FROM (
        SELECT card, case_id, unnest(map_keys(dimensions)) AS id,
            unnest(map_values(dimensions)) AS score
        FROM part.card_answers
    )
    GROUP BY card, id, case_id
)
SELECT card, id, name, weight, position, avg(score) AS score
FROM listed
LEFT JOIN by_prompt USING (card, id)
GROUP BY ALL
