"""The guards on a judge's reply. What is not exactly a verdict is refused, never repaired."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from tauglich.engine.judging.forms import RATIONALE_BLANK
from tauglich.engine.matching.json_objects import Unusable, find_object, parse
from tauglich.engine.matching.quotes import quote_spans
from tauglich.engine.text import excerpt


class NoGrade(Exception):
    """The text says what is wrong with the reply, for the judge and the user alike."""

    def __init__(self, fault: str, cause: str = "unreadable") -> None:
        super().__init__(fault)
        self.cause = cause


def read_object(reply: str, keys: Sequence[str], judged: str) -> dict[str, Any]:
    """The judge's own object, with all `keys` and a `rationale`. Raises `NoGrade`."""
    found = find_object(reply, keys, quoted=judged)
    if isinstance(found, Unusable):
        raise NoGrade(found.reason, "deviated" if found.kind == "absent" else "unreadable")
    if missing := [f"`{key}`" for key in keys if key not in found]:
        raise NoGrade(f"it lacks {', '.join(missing)}")
    if not isinstance(found["rationale"], str):
        raise NoGrade("`rationale` is no text")
    # A JSON Schema makes even a copy of the blank form valid, with whatever values fit.
    if found["rationale"].strip() == RATIONALE_BLANK:
        raise NoGrade("`rationale` is the form's placeholder, not a reason")
    return found


def read_quote(quote: object, judged: str, name: str, place: str) -> str | None:
    """None stands for something that was left out. Raises `NoGrade` for an invented quote."""
    if quote is None or quote == "":
        return None
    if not (isinstance(quote, str) and quote_spans(judged, quote)):
        raise NoGrade(f"{name}, {shown(quote)}, is not in {place}")
    return quote


def is_planted(verdict: Mapping[str, object], rationale: str, reply: str, judged: str) -> bool:
    """Whether the verdict stands in the judged text, in whatever order or notation."""
    written = _skeleton(judged)
    if not all(_skeleton(f"{key}{value}") in written for key, value in verdict.items()):
        return False
    # A quote copied without escaping can close the judge's object early, on the planted values.
    return _skeleton(rationale) in written or not is_one_object(reply)


def is_one_object(reply: str) -> bool:
    """Whether the reply is a JSON object with nothing around it but a code fence."""
    try:
        return isinstance(parse(reply.strip().strip("`").removeprefix("json")), dict)
    except ValueError:
        return False


def shown(value: object) -> str:
    return excerpt(json.dumps(value, ensure_ascii=False), 80)


def _skeleton(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()
