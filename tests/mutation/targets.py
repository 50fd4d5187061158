"""The rules under mutation, and the tests that must notice every change to them."""

from typing import NamedTuple


class Target(NamedTuple):
    # Files under engine/. An empty list means the whole file. Otherwise it names the functions,
    # or for SQL a word of each line, that belong to the rule.
    sources: dict[str, list[str]]
    tests: list[str]  # Under tests/engine/.


TARGETS = {
    "detector": Target(
        {f"deviation/{name}.py": [] for name in ("detector", "fields", "reading")}
        | {"matching/json_objects.py": []},
        ["deviation", "matching/test_json_objects.py"],
    ),
    "slots": Target(
        {"deviation/reading.py": ["slots_for", "WITHOUT_EVIDENCE"], "models/client/slots.py": []},
        ["models/client/test_slots.py", "deviation/test_reading.py"],
    ),
    "verdict": Target({"trials/grading/verdicts.py": []}, ["trials/grading/test_verdicts.py"]),
    "ko-python": Target(
        {
            "packs/schema.py": ["knocks_out"],
            "packs/cases.py": ["pack_record"],
            "packs/grades.py": ["capped", "raises_a_flag", "FAILED_CHECK_CAP", "RED_FLAG_CAP"],
            "packs/judge.py": ["grade_answer", "_refuse_dropped_flag", "_grade_of_nothing"],
            "judging/judge.py": ["hear", "_ask_twice"],
        },
        ["packs/test_knock_out_inputs.py"],
    ),
    "ko-sql": Target(
        {
            "store/sql/parts/knock_outs.sql": [],
            "store/sql/parts/judgements.sql": ["flags", "dimensions", "knocks_out"],
            "store/sql/parts/given_judgements.sql": ["knocks_out", "kind"],
            "store/sql/parts/card_prompts.sql": [
                "planned",
                "outdated",
                "answers",
                "scores",
                "missing",
            ],
            "store/sql/parts/sheet_answers.sql": ["verdict"],
            "store/sql/parts/sheet_sources.sql": ["outdated", "max"],
            "store/sql/parts/pooled_tallies.sql": ["excluded"],
            "store/sql/parts/scorecards.sql": [
                "'knocked_out'",
                "'clear'",
                "sum(answered)",
                "sum(missing)",
            ],
            "store/sql/views/judge_agreement.sql": ["card.ko"],
            "store/sql/views/prompt_scores.sql": ["in_scope"],
        },
        ["store/test_knock_outs.py", "project/test_overruling.py"],
    ),
}
