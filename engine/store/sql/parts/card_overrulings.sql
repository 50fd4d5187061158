-- The answers on each card whose judge a person has overruled.
WITH found AS (
    SELECT
        card,
        list(
            {attempt_id: attempt_id, case_id: case_id, author: author, why: why}
            ORDER BY case_id, attempt_id
        ) AS answers
    FROM part.card_answers
    WHERE overruled
    GROUP BY card
)
SELECT card, coalesce(answers, []) AS overrulings, coalesce(len(answers), 0) AS overruled
FROM part.cards
LEFT JOIN found USING (card)
