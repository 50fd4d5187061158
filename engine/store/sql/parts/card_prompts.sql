-- Every prompt of the whole pack on each card, answered or not.
WITH asked AS (
    SELECT sheet, case_id, max(planned) AS planned, bool_or(outdated) AS outdated
    FROM part.sheet_sources
    GROUP BY ALL
),
given AS (
    SELECT
        card, case_id,
        count(*) AS answers,
        count(score) AS scores,
        avg(score) AS score,
        bool_or(len(flags) > 0) AS flagged,
        count(*) FILTER (overruled) AS overruled,
        known_sum(cost_usd) AS cost_usd,
        list(attempt_id ORDER BY len(flags) = 0, score, rank DESC, finished_at DESC, attempt_id)
            AS ids
    FROM part.card_answers
    GROUP BY ALL
)
SELECT
    card, case_id, category, position, score, cost_usd,
    prompt.knocks_out AS in_scope,
    coalesce(asked.outdated, false) AS superseded,
    greatest(repeats, planned) AS required,
    coalesce(answers, 0) AS answered,
    coalesce(scores, 0) AS judged,
    CASE WHEN superseded THEN required ELSE greatest(required - answered, 0) END AS missing,
    coalesce(flagged, false) AS red_flag,
    coalesce(overruled, 0) AS overruled,
    coalesce(ids, []) AS attempt_ids
FROM part.cards AS scope
JOIN part.pack_prompts AS prompt ON prompt.run_id = pack_run AND prompt.pack = scope.pack
LEFT JOIN asked USING (sheet, case_id)
LEFT JOIN given USING (card, case_id)
