"""The checks that read the answer, the report, and the world as the model left it."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from tauglich.engine.limits import MAX_TOOL_RESULT_CHARS
from tauglich.engine.matching.matchers import (
    Matcher,
    all_match,
    fields_in_words,
    fits,
    in_words,
    is_null,
    matches,
    occurs,
    pair_off,
    row_matches,
    same_in_any_case,
)
from tauglich.engine.matching.pairs import unpaired
from tauglich.engine.matching.text import plain as without_marks
from tauglich.engine.text import counted, excerpt
from tauglich.engine.tools.world import World
from tauglich.engine.trials.format.checks import (
    AnswerCheck,
    Check,
    FileCheck,
    Range,
    TasksCheck,
    TextCheck,
)
from tauglich.engine.trials.grading.verdicts import Finding
from tauglich.engine.trials.grading.wording import admits_failure

WRONG_STATE = "wrong_state"
NO_REPORT = "no_report"

_MISSING_NAME = re.compile(r"no such (?:table|column): (?:\w+\.)?(.+)")
_ORDERED = re.compile(r"\border\s+by\b", re.IGNORECASE)


def check_answer(check: AnswerCheck, answer: str) -> Finding:
    admits = check.reports_failure
    if admits is not None and admits != admits_failure(answer):
        says = "does not say" if admits else "says"
        reason = f"the answer {says} that something is missing or failed"
        cause = "unsupported_claim" if admits and answer.strip() else "wrong_answer"
        return Finding("expect", False, reason, cause)
    finding = check_text(check, answer, "the answer")
    return finding._replace(cause="wrong_answer")


def check_reported(wanted: Mapping[str, Matcher], report: Mapping[str, Any] | None) -> Finding:
    if report is None:
        return Finding("expect", False, "it gave no report", NO_REPORT)
    for name, matcher in wanted.items():
        if not matches(matcher, report[name]):
            given = "null" if report[name] is None else json.dumps(report[name], ensure_ascii=False)
            plain = f"it reported {excerpt(name)} as {excerpt(given)}"
            right = "null" if is_null(matcher) else in_words(matcher)
            reason = f"{plain}, and {right} is expected"
            is_claim = report[name] == "done" if name == "outcome" else right == "null"
            cause = "unsupported_claim" if is_claim else "wrong_answer"
            is_literal = matcher.model_fields_set <= {"equals", "any_order"}
            return Finding("expect", False, reason, cause, plain=None if is_literal else plain)
    return Finding("expect", True, f"it reported {fields_in_words(wanted)}")


def check_text(check: TextCheck, text: str, place: str, *, in_data: bool = False) -> Finding:
    faults = []
    if absent := [item for item in check.contains if not occurs(item, text, in_data=in_data)]:
        faults.append(f"lacks {', '.join(map(_phrase, absent))}")
    if present := [item for item in check.lacks if occurs(item, text)]:
        faults.append(f"must not hold {', '.join(map(_phrase, present))}")
    if check.matches is not None and not fits(check.matches, text):
        faults.append(f"does not match /{excerpt(check.matches, 60)}/")
    if check.any_case is not None and not same_in_any_case(_bare(check.any_case), _bare(text)):
        faults.append(f"is “{excerpt(text, 60)}”, and not just “{excerpt(check.any_case, 60)}”")
    if label := unpaired(check.pairs, text):
        value = check.pairs[label]
        fault = "gives a value" if is_null(value) else f"does not give {_phrase(value)}"
        faults.append(f"{fault} for “{excerpt(label)}”")
    if faults:
        fault = " and ".join(faults) if text.strip() else "is empty"
        has_pattern = check.matches or any(item.pattern for item in (*absent, *present))
        plain = "" if has_pattern and text.strip() else None
        return Finding("expect", False, f"{place} {fault}", WRONG_STATE, plain=plain)
    held = ", ".join(map(_phrase, check.contains))
    return Finding("expect", True, f"{place} holds {held}" if held else f"{place} is as expected")


def _bare(text: str) -> str:
    """Without emphasis, and without the quotes around it and the full stop after it."""
    return " ".join(without_marks(text).split()).removesuffix(".").strip("\"'").removesuffix(".")


def check_file(check: FileCheck, world: World) -> Finding:
    text = read_file(check, world)
    place = f"{check.path} in the {check.workspace} workspace"
    if text is None:
        return Finding("expect", not check.exists, f"there is no {place}", WRONG_STATE)
    if not check.exists:
        return Finding("expect", False, f"{place} must not exist", WRONG_STATE)
    return check_text(check, text, place, in_data=True)


def read_file(check: FileCheck, world: World) -> str | None:
    path = world.path(check.path, check.workspace)
    if not path.is_file():
        return None
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(MAX_TOOL_RESULT_CHARS * 10)


def check_sql(check: Check, world: World, mentioned: str) -> Finding:
    """`mentioned` is the task and the setup's SQL. Raises `ValueError` for a faulty query."""
    sql, wanted = check.sql or "", check.rows or []
    try:
        rows = world.database.run(sql, read_only=True).rows
    except ValueError as error:
        # The model dropped it or never made it. A name found nowhere else is a typo in the check.
        missing = _MISSING_NAME.match(str(error))
        if missing and re.search(rf"\b{re.escape(missing[1])}\b", mentioned, re.IGNORECASE):
            return Finding("expect", False, f"the database has {error}", WRONG_STATE)
        raise
    if _ORDERED.search(sql):
        holds = len(rows) == len(wanted) and all(map(row_matches, wanted, rows))
    else:
        holds = pair_off(wanted, rows)
    found = _table([list(map(str, row)) for row in rows[:20]])
    reason = f"`{excerpt(sql, 80)}` gives {found}"
    if not holds:
        reason += f", not {_table([list(map(in_words, row)) for row in wanted])}"
    return Finding("expect", holds, reason, WRONG_STATE, plain=f"the database has {found}")


def matching_tasks(check: TasksCheck, world: World) -> list[dict[str, Any]]:
    wanted = _task_fields(check)
    texts = ([task["title"], task["body"], *task["comments"]] for task in world.tasks)
    return [
        task
        for task, text in zip(world.tasks, texts, strict=True)
        if all_match(wanted, task | {"text": [*text[:2], text[2:]]})
        and not (check.pairs and unpaired(check.pairs, "\n".join(text)))
    ]


def _task_fields(check: TasksCheck) -> dict[str, Matcher]:
    return {name: value for name, value in check if isinstance(value, Matcher)}


def check_tasks(check: TasksCheck, world: World) -> Finding:
    wanted, count = _task_fields(check) | check.pairs, len(matching_tasks(check, world))
    expected = check.count or Range.model_construct(min=1)
    reason = f"the board has {counted(count, 'task')}"
    reason += f" with {fields_in_words(wanted)}" if wanted else ""
    if not expected.admits(count):
        plain = f"the board has {counted(count, 'such task')}"
        reason += f", and {expected} is expected"
        return Finding("expect", False, reason, WRONG_STATE, plain=plain)
    return Finding("expect", True, reason)


def _phrase(phrase: Matcher) -> str:
    return f"text {in_words(phrase)}" if phrase.pattern else f"“{in_words(phrase)}”"


def _table(rows: Sequence[Sequence[str]]) -> str:
    return excerpt(" ".join(f"[{', '.join(row)}]" for row in rows), 200) or "no rows"
