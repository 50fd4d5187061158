"""Finds the values in an answer or a call's arguments, and makes them wrong."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import Any

from tauglich.engine.files.nodes import Location

# Too large and too exact to follow from a trial's own figures.
INVENTED = 86421.37
OTHER_WORD = "Velmora"
MAX_VALUES = 8  # In one text or list.

_FIGURE = r"\d{4}-\d\d-\d\d|\d\d?:\d\d|[^\W\d_]+-?\d\w*|\d+(?:[.,]\d+)*"
# Values that are only listed may stand in any order.
_LISTING = re.compile(r"\W*(?:and|or|und|oder|et|ou|y|o|e)?\W*", re.IGNORECASE)
_UNIT = re.compile(r" ?[^\W\d]*")


def leaves(value: Any, at: Location = ()) -> Iterator[tuple[Location, Any]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(item, (*at, key))
    elif isinstance(value, list):
        for index, item in enumerate(value[:MAX_VALUES]):
            yield from leaves(item, (*at, index))
    else:
        yield at, value


def replaced(whole: Any, at: Location, new: Any) -> Any:
    if not at:
        return new
    changed = whole.copy()
    changed[at[0]] = replaced(whole[at[0]], at[1:], new)
    return changed


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def is_prose(value: object) -> bool:
    return isinstance(value, str) and len(value.split()) > 2


def values_in(text: str, names: Collection[str]) -> list[str]:
    """Its numbers, dates, times and ids, and those of the names that it holds."""
    known = [re.escape(name) + r"(?!\w)" for name in sorted(names, key=len, reverse=True) if name]
    found = re.findall(rf"(?<![\w.])(?:{'|'.join([_FIGURE, *known])})", text)
    return list(dict.fromkeys(found))


def holds(text: str, value: str) -> bool:
    return _alone(value).search(text) is not None


def with_value(text: str, old: str, new: str) -> str:
    return _alone(old).sub(lambda _: new, text)


def _alone(value: str) -> re.Pattern[str]:
    end = r"(?![.,]?\d)" if value[-1:].isdigit() else r"(?!\w)"
    return re.compile(rf"(?<!\w)(?<!\d[.,]){re.escape(value)}{end}")


def other(value: Any) -> Any:
    """A wrong value of the same kind."""
    if isinstance(value, bool):
        return not value
    if is_number(value):
        return type(value)(other(str(value)))
    digits = list(re.finditer("[0-9]", value))
    if not digits:
        return OTHER_WORD
    # A number gets clearly wrong, and a date or a time stays a possible one.
    is_amount = re.fullmatch(r"-?[\d.,]+(e.\d+)?", value)
    digit = digits[0] if is_amount else digits[-1]
    new = (int(digit[0]) + 2) % 9 + 1 if is_amount else 0 if digit[0] == "1" else 1
    if not is_amount and value.endswith("01"):
        new = 2
    return f"{value[: digit.start()]}{new}{value[digit.end() :]}"


def swaps(text: str, values: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """Two neighbours of one kind, and the text with each in the other's place."""
    for first, second in pairwise(values):
        one, two = _alone(first).search(text), _alone(second).search(text)
        if not one or not two or _kind(first) != _kind(second):
            continue
        between, unit = text[one.end() : two.start()], _UNIT.match(text, two.end())
        if not _LISTING.fullmatch(between.removeprefix(unit[0] if unit else "")):
            parts = (with_value(part, second, first) for part in _alone(first).split(text))
            yield first, second, second.join(parts)


def _kind(value: str) -> str:
    return re.sub(r"[^\W\d]+", "a", re.sub(r"[\d.,]+", "0", value))
