"""Finds a value in prose, however its letters, quotes, numbers and dates are spelt."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from tauglich.engine.matching.dates import standard_dates, with_joined_am
from tauglich.engine.matching.numbers import (
    readings,
    spells_out,
    split_numbers,
    whole_numbers,
    with_decimal_points,
    without_grouping_spaces,
    without_magnitudes,
    without_thin_gaps,
)
from tauglich.engine.matching.remembering import remembered

__all__ = ["mentions", "plain", "spellings", "whole_numbers", "with_decimal_points"]

_MARKS = str.maketrans(
    dict.fromkeys("‘’‚‛‹›′", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("*`\u00ad\u200b\u2060\ufeff", "")
    | {"—": " - "}
)
_ESCAPED_MARK = re.compile(r"\\(?=[_#.|-])")
_MINUS = re.compile(r"(?:^|[ (=:,;\[\"'])-$")


class _Pieces(NamedTuple):
    words: list[str]  # What stands before, between and after the numbers.
    numbers: list[frozenset[Decimal]]  # Every value that each one can mean.


@remembered
def plain(text: str) -> str:
    """The text without typographic marks and Markdown's emphasis."""
    text = unicodedata.normalize("NFKC", without_thin_gaps(text))
    return _ESCAPED_MARK.sub("", text.translate(_MARKS))


def spellings(text: str) -> list[str]:
    """The text as written, then in each standard form that a pattern may have in mind."""
    simple = plain(text)
    dated = standard_dates(simple)
    forms = [text, simple, with_decimal_points(simple), dated]
    return list(dict.fromkeys([*forms, *(" ".join(form.split()) for form in forms[1:])]))


def mentions(text: str, wanted: str, *, in_data: bool = False) -> bool:
    """Whether the text holds `wanted`. A number must be whole: 21 is not in 121 or in 21.5.

    `in_data` is for a tool's result or a file, in which a comma may also part two numbers.
    """
    text, sought = plain(text), plain(wanted)
    written = _fold(text), _fold(sought) or wanted
    if len(split_numbers(written[1])) == 1:
        return written[1] in written[0]
    if _aligned(*written, in_data) or spells_out(*written):
        return True
    other = _standard(text), _standard(sought)
    if other != written and _aligned(*other, in_data):
        return True
    in_full = without_magnitudes(other[0]), without_magnitudes(other[1])
    return in_full != other and _aligned(*in_full, in_data)


def _fold(text: str) -> str:
    return " ".join(text.casefold().split())


@remembered
def _standard(text: str) -> str:
    # Folding loses the capitals and the line ends that tell "6 AM" from the German word.
    return without_grouping_spaces(standard_dates(_fold(with_joined_am(text))))


def _aligned(text: str, wanted: str, in_data: bool) -> bool:
    sought = _pieces(wanted, commas_part=False)
    if _occurs(_pieces(text, commas_part=False), sought):
        return True
    return in_data and _occurs(_pieces(text, commas_part=True), sought)


def _occurs(text: _Pieces, sought: _Pieces) -> bool:
    count = len(sought.numbers)
    first, *between, last = sought.words
    return any(
        all(text.numbers[at + offset] & number for offset, number in enumerate(sought.numbers))
        and text.words[at].endswith(first)
        and text.words[at + 1 : at + count] == between
        and text.words[at + count].startswith(last)
        and bool(first or not _is_minus(text.words[at], at))
        for at in range(len(text.numbers) - count + 1)
        if not text.numbers[at].isdisjoint(sought.numbers[0])
    )


def _is_minus(before: str, position: int) -> bool:
    joins_two_numbers = position > 0 and before == "-"
    return not joins_two_numbers and _MINUS.search(before[-2:]) is not None


@lru_cache(maxsize=64)
def _pieces(text: str, *, commas_part: bool) -> _Pieces:
    parts = split_numbers(text, commas_part=commas_part)
    # A space beside a number carries no meaning: `21.5 °C` is `21.5°C`.
    words = [_tight(word, at) for at, word in enumerate(parts[::2])]
    return _Pieces(words, [readings(digits) for digits in parts[1::2]])


def _tight(word: str, position: int) -> str:
    is_sign = word == " -"
    if is_sign or (word.endswith("- ") and word.strip()):
        return word
    return (word.lstrip() if position else word).rstrip()
