-- The K.-o. rule: one row for each reason that knocks a card out.
-- (a) The whole pack was judged, and its K.-o. dimension was at or below the threshold.
-- It is enough that this held after any run, so that trying again cannot clear it.
SELECT
    card,
    'dimension' AS rule,
    format('{} averaged {:.2f}, at or below {:g}', ko_dimension, min(mean), ko_threshold) AS text
FROM part.ko_dimension_history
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
