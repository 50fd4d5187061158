"""Finds the JSON object in a reply. Nothing is repaired, so valid strings are never altered."""

import contextlib
import json
import math
import re
from collections.abc import Collection, Iterator
from typing import Any, Literal, NamedTuple

from tauglich.engine.text import excerpt

MAX_DEPTH = 50
MAX_OBJECTS = 1_000

_START = re.compile(r'\{\s*"')
_STRING_OR_BRACKET = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?|[{}\[\]]', re.DOTALL)
_NESTING = {"{": 1, "[": 1, "}": -1, "]": -1}


class Unusable(NamedTuple):
    """Why a reply yields no object. `absent` means that it does not even try to give one."""

    kind: Literal["empty", "absent", "broken", "ambiguous"]
    reason: str


def find_object(text: str, keys: Collection[str], quoted: str = "") -> dict[str, Any] | Unusable:
    """The one object that has any of the lower-case `keys`, be it bare, fenced or amid text.

    An object that occurs in `quoted` is not the writer's own, and is passed over.
    """
    if not text.strip():
        return Unusable("empty", "it gave no reply")
    found: dict[str, Any] | None = None
    foreign = _squeezed(quoted)
    for count, fragment in enumerate(_fragments(text)):
        if count == MAX_OBJECTS:
            return Unusable("ambiguous", f"it wrote more than {MAX_OBJECTS:,} JSON objects")
        if _squeezed(fragment) in foreign:
            continue
        try:
            candidate = parse(fragment)
        except ValueError as error:
            if any(f'"{key}"' in fragment.lower() for key in keys):
                return Unusable("broken", f"its JSON is broken ({error}): “{excerpt(fragment)}”")
            continue
        if not any(key.lower() in keys for key in candidate):
            continue
        if found not in (None, candidate):
            return Unusable("ambiguous", "it wrote several JSON objects that differ")
        found = candidate
    return found or Unusable("absent", f"instead of the JSON object it wrote “{excerpt(text)}”")


def parse(text: str) -> Any:
    """Strict JSON, except that strings may span lines. Raises `ValueError`."""
    if any(depth > MAX_DEPTH for depth, _ in _depths(text, 0)):
        raise ValueError(f"it is nested more than {MAX_DEPTH} levels deep")
    return _DECODER.decode(text)


def _fragments(text: str) -> Iterator[str]:
    """Each outermost pair of braces. One that never closes takes the rest of the text."""
    end = 0
    while start := _START.search(text, end):
        closings = (after for depth, after in _depths(text, start.start()) if depth == 0)
        end = next(closings, len(text))
        yield text[start.start() : end]


def _depths(text: str, start: int) -> Iterator[tuple[int, int]]:
    """The depth and the position after each bracket and string."""
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text, start):
        depth += _NESTING.get(token[0], 0)
        yield depth, token.end()


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        raise ValueError("a key stands twice")
    return mapping


def _finite(spelling: str) -> float:
    number = float(spelling)
    if not math.isfinite(number):
        raise ValueError(f"{excerpt(spelling)} is no finite number")
    return number


_DECODER = json.JSONDecoder(
    object_pairs_hook=_unique, parse_float=_finite, parse_constant=_finite, strict=False
)


def without_object(text: str, found: object) -> str:
    """What stands around an object that was found in the text, less its code fence."""
    for fragment in _fragments(text):
        with contextlib.suppress(ValueError):
            if parse(fragment) == found:
                text = re.sub(rf"(```\w*\s*)?{re.escape(fragment)}(?(1)\s*```)", "", text)
    return text
