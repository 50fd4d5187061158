"""Types for unquoted values. YAML would guess false for `no`, and 1020 for `17:00`."""

import json
import math
import re
from types import NoneType

from tauglich.engine.files.nodes import LineMessage, Node, Scalar, Sequence, is_blank
from tauglich.engine.files.schema import Shape

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,99})(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_NULLS = frozenset({"null", "Null", "NULL", "~"})
_BOOLEANS = {"true": True, "false": False}
_ANSWERS = {"yes": True, "on": True, "no": False, "off": False}
OPENING_QUOTES = "“„‘‚”«»"
SMART_QUOTES = "Typographic quotes do not quote in YAML. Use straight ones (\" or ')."
_CLOSING_QUOTES = "”“’‘"
_BACKSLASH_N = (
    "Outside double quotes, \\n stays a backslash and an n. For a line break, use double quotes; "
    'to keep it as it is, write "\\\\n".'
)


class SpeltNumber(float):
    """A number that Python would spell otherwise, such as 1.10, which may be meant as text."""

    text: str


def written(value: object) -> str:
    """A value from a free-form place, as text again."""
    if isinstance(value, SpeltNumber):
        return value.text
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def plain_data(node: Node, shape: Shape, warnings: list[LineMessage]) -> object:
    if isinstance(node, Scalar):
        return _scalar(node, shape, warnings)
    if isinstance(node, Sequence):
        return [plain_data(item, shape.item, warnings) for item in node.items]
    return {
        key: plain_data(value, shape.entry(key), warnings)
        for key, value in node.entries.items()
        if not (key in shape.optional_keys and _is_left_empty(value, shape.entry(key)))
    }


def _is_left_empty(node: Node, shape: Shape) -> bool:
    """A section whose entries are all commented out counts as absent."""
    return is_blank(node) and not shape.is_free and not shape.kinds


def _scalar(node: Scalar, shape: Shape, warnings: list[LineMessage]) -> object:
    text, wanted = node.text, shape.scalar
    if "\\n" in text and node.style in ("", "'") and not wanted.is_pattern:
        warnings.append((node.line, _BACKSLASH_N))
    if node.style:
        return text
    if text and text[0] in OPENING_QUOTES and text[-1] in _CLOSING_QUOTES:
        warnings.append((node.line, f"{SMART_QUOTES} These are now part of the value."))
    if shape.is_free or wanted.is_free or not wanted.kinds - {NoneType}:
        return _free_value(text)
    return _value_of_kind(text, wanted.kinds | shape.kinds)


def _free_value(text: str) -> object:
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
    spelt = SpeltNumber(text)
    spelt.text = text
    return spelt


def _value_of_kind(text: str, kinds: set[type]) -> object:
    """The value as one of the kinds that the schema takes; failing that, the text as written."""
    value = _free_value(text)
    if not text or (type(value) in kinds and not isinstance(value, str)):
        return value
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if is_number and (float in kinds or str not in kinds):
        return value
    if bool in kinds and str not in kinds:
        return _ANSWERS.get(text.lower(), text)
    return text
