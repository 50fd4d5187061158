-- Each category of each card: the mean over its prompts' scores.
SELECT card, category, min(position) AS position, avg(score) AS score
FROM part.card_prompts
GROUP BY ALL
