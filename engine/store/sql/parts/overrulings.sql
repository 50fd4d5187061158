-- The grade of a person that is in force for each answer.
FROM stored.overrulings
QUALIFY NOT undone AND row_number() OVER (
    PARTITION BY run_id, attempt_id ORDER BY number DESC, "at" DESC, overruling_id DESC) = 1
