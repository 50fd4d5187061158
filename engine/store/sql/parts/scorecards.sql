-- Each card in full: of one run, or with `run_id` NULL of the standings.
WITH counts AS (
    SELECT
        card, sum(answered)::BIGINT AS answered, sum(judged)::BIGINT AS judged,
        sum(missing)::BIGINT AS missing
    FROM part.card_prompts
    GROUP BY card
),
totals AS (
    SELECT
        card,
        sum(score * weight) AS weighted,
        5 * sum(weight) FILTER (score IS NOT NULL) AS max_weighted,
        list({id: id, name: name, weight: weight, score: score} ORDER BY position) AS means,
        list(id ORDER BY position) FILTER (score IS NULL) AS unscored
    FROM part.card_dimensions
    GROUP BY card
),
groups AS (
    SELECT card, list({category: category, score: score} ORDER BY position) AS categories
    FROM (
        SELECT card, category, min(position) AS position, avg(score) AS score
        FROM part.card_prompts
        GROUP BY ALL
    )
    GROUP BY card
),
reasons AS (
    SELECT
        card,
        list(
            {rule: rule, text: text, case_id: case_id, attempt_id: attempt_id, quote: quote}
            ORDER BY rule, position, attempt_id, text
        ) AS found
    FROM part.knock_outs
    GROUP BY card
),
usage AS (
    SELECT
        card,
        known_sum(cost_usd) AS cost_usd,
        known_sum(judge_cost_usd) AS judge_cost_usd,
        median(ttft_ms) AS ttft_median_ms,
        quantile_cont(ttft_ms, 0.95) AS ttft_p95_ms,
        median(tokens_per_second) AS tokens_per_second_median,
        quantile_cont(tokens_per_second, 0.95) AS tokens_per_second_p95,
        to_timestamp(max(finished_at)) AS measured_at
    FROM part.card_answers
    GROUP BY card
)
SELECT
    card, sheet, run_id, model, pack, title, variant, judge, model_fingerprints,
    weighted, max_weighted,
    round(100 * weighted / max_weighted, 9) AS "percent",
    CASE
        WHEN found IS NOT NULL THEN 'knocked_out'
        WHEN missing = 0 AND judged = answered THEN 'clear'
        ELSE 'incomplete'
    END AS ko,
    array_to_string([reason.text FOR reason IN found], '; ') AS ko_reason,
    coalesce(found, []) AS ko_reasons,
    coalesce(means, []) AS dimensions,
    coalesce(unscored, []) AS unscored_dimensions,
    categories, answered, judged, answered - judged AS unjudged, missing, overruled, overrulings,
    usage.* EXCLUDE (card)
FROM part.cards
JOIN counts USING (card)
JOIN groups USING (card)
JOIN part.card_overrulings USING (card)
LEFT JOIN totals USING (card)
LEFT JOIN reasons USING (card)
LEFT JOIN usage USING (card)
