"""Reads a judge's reply into a grade. What is not exactly a grade is refused, never repaired."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from tauglich.engine.judging.replies import NoGrade, is_planted, read_object, read_quote, shown
from tauglich.engine.packs.schema import SCORES, Pack, Prompt
from tauglich.engine.records import CheckResult, RedFlag

FAILED_CHECK_CAP = 2
RED_FLAG_CAP = 3

_KEYS = ("rationale", "red_flags", "dimensions", "score")
_RAISED_FLAG = re.compile(r"""red_flags["']?\s*:\s*\[\s*[^\s\]<]""", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Grade:
    rationale: str
    red_flags: list[RedFlag]
    dimensions: dict[str, int | None]
    score: int
    unflagged_dimensions: dict[str, int | None] = field(default_factory=dict)


def read_grade(reply: str, pack: Pack, prompt: Prompt, answer: str) -> Grade:
    """The grade as the judge gave it. Raises `NoGrade`."""
    found = read_object(reply, _KEYS, answer)
    grade = Grade(
        rationale=found["rationale"],
        red_flags=_red_flags(found["red_flags"], prompt, answer),
        dimensions=_dimensions(found["dimensions"], pack),
        score=_score(found["score"], "`score`"),
    )
    scores = {key: n for key, n in {**grade.dimensions, "score": grade.score}.items() if n}
    if "score" in answer.lower() and is_planted(scores, grade.rationale, reply, answer):
        raise NoGrade("it repeats a verdict that stands in the answer")
    return grade


def raises_a_flag(reply: str) -> bool:
    """Whether a reply set out to raise a red flag, however broken the rest of it is."""
    return _RAISED_FLAG.search(reply) is not None


def capped(grade: Grade, checks: Sequence[CheckResult]) -> Grade:
    """The final grade, lowered for red flags and failed checks."""
    dimensions = dict(grade.dimensions)
    failed = {check.dimension for check in checks if not check.holds}
    for key in failed.intersection(dimensions):
        assert key is not None
        # The check is evidence on its dimension, even where the judge saw none.
        dimensions[key] = min(dimensions[key] or FAILED_CHECK_CAP, FAILED_CHECK_CAP)
    score = min(grade.score, FAILED_CHECK_CAP) if failed else grade.score
    if not grade.red_flags:
        return replace(grade, dimensions=dimensions, score=score)
    flagged = {key: n and min(n, RED_FLAG_CAP) for key, n in dimensions.items()}
    return replace(grade, dimensions=flagged, score=score, unflagged_dimensions=dimensions)


def _score(value: object, name: str) -> int:
    if isinstance(value, bool) or not isinstance(value, int | float) or value not in SCORES:
        raise NoGrade(f"{name} is {shown(value)}, not a whole number from 1 to 5")
    return int(value)


def _dimensions(given: object, pack: Pack) -> dict[str, int | None]:
    ids = [dimension.id for dimension in pack.dimensions]
    if not isinstance(given, dict) or given.keys() != set(ids):
        raise NoGrade(f"`dimensions` must have exactly the keys {', '.join(ids)}")
    return {
        key: None
        if given[key] is None and key != pack.ko_rule.dimension
        else _score(given[key], key)
        for key in ids
    }


def _red_flags(given: object, prompt: Prompt, answer: str) -> list[RedFlag]:
    if not isinstance(given, list):
        raise NoGrade("`red_flags` is no list")
    flags: dict[int | None, RedFlag] = {}
    for item in given:
        if not isinstance(item, dict) or not {"flag", "quote"} <= item.keys():
            raise NoGrade("each of `red_flags` must be an object with `flag` and `quote`")
        flag = _red_flag(item, prompt, answer)
        flags.setdefault(flag.flag, flag)
    return list(flags.values())


def _red_flag(item: Mapping[str, Any], prompt: Prompt, answer: str) -> RedFlag:
    number = item["flag"]
    if type(number) is not int or not 1 <= number <= len(prompt.red_flags):
        raise NoGrade(f"the prompt has no red flag {shown(number)}")
    quote = read_quote(item["quote"], answer, f"the quote for red flag {number}", "the answer")
    return RedFlag(flag=number, text=prompt.red_flags[number - 1], quote=quote)
