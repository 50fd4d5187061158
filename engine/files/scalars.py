"""Types for unquoted values. YAML would guess false for `no`, and 1020 for `17:00`."""

import json
import math
import re

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,99})(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_NULLS = frozenset({"null", "Null", "NULL", "~"})
_BOOLEANS = {"true": True, "false": False}
_ANSWERS = {"yes": True, "on": True, "no": False, "off": False}

# A number that Python would spell otherwise, such as 1.10, is one float object for each spelling,
# known by its identity. A subclass could carry the spelling, but JSON encoders refuse those.
_NUMBERS: dict[str, float] = {}
_SPELLINGS: dict[int, str] = {}


def written(value: object) -> str:
    """A value from a free-form place, as text again."""
    if id(value) in _SPELLINGS:
        return _SPELLINGS[id(value)]
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def free_value(text: str) -> object:
    """Only what JSON would read as null, a boolean or a number is anything but text."""
    if not text or text in _NULLS:
        return None
    if len(text) <= 5 and text.lower() in _BOOLEANS:
        return _BOOLEANS[text.lower()]
    found = _NUMBER.fullmatch(text)
    if not found:
        return text
    number = float(text) if found[1] or found[2] else int(text)
    if not math.isfinite(number):
        return text
    if repr(number) == text:
        return number
    spelt = _NUMBERS.setdefault(text, float(text))
    _SPELLINGS[id(spelt)] = text
    return spelt


def value_of_kind(text: str, kinds: set[type]) -> object:
    """The value as one of the kinds that the schema takes; failing that, the text as written."""
    value = free_value(text)
    if not text or (type(value) in kinds and not isinstance(value, str)):
        return value
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if is_number and (float in kinds or str not in kinds):
        return value
    if bool in kinds and str not in kinds:
        return _ANSWERS.get(text.lower(), text)
    return text
