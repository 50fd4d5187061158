"""Finds a value in prose, however its letters, quotes, numbers and dates are spelt."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from tauglich.engine.matching.dates import standard_dates
from tauglich.engine.matching.numbers import without_magnitudes

_MARKS = str.maketrans(
    dict.fromkeys("‘’‚‛‹›′", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("*`\u00ad\u200b\u2060\ufeff", "")
    | {"—": " - "}
)
_ESCAPED_MARK = re.compile(r"\\(?=[_#.|-])")
_THIN_GROUPING = re.compile("(?<=[0-9])[\u00a0\u2009\u202f'’](?=[0-9]{3}(?![0-9]))")
_SPACE_GROUPING = re.compile(r"(?<![0-9.,:-])[0-9]{1,3}(?: [0-9]{3})+(?![0-9])")
_DECIMAL_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9])")
_NUMBER = re.compile(r"([0-9]+(?:[.,][0-9]+)*)")
_ENGLISH = re.compile(r"([0-9]+|[1-9][0-9]{0,2}(?:,[0-9]{3})+)(?:\.([0-9]+))?")
_GERMAN = re.compile(r"([0-9]+|[1-9][0-9]{0,2}(?:\.[0-9]{3})+)(?:,([0-9]+))?")
_MINUS = re.compile(r"(?:^|[ (=:,;\[\"'])-$")

# "One" and "ein" are left out, since they are mostly not numbers.
_NUMBER_WORDS = {
    "0": "zero",
    "2": "two|zwei",
    "3": "three|drei",
    "4": "four|vier",
    "5": "five|fünf",
    "6": "six|sechs",
    "7": "seven|sieben",
    "8": "eight|acht",
    "9": "nine|neun",
    "10": "ten|zehn",
    "11": "eleven|elf",
    "12": "twelve|zwölf",
}


class _Pieces(NamedTuple):
    words: list[str]  # What stands before, between and after the numbers.
    numbers: list[frozenset[str]]  # Every value that each one can mean.


def plain(text: str) -> str:
    """The text without typographic marks and Markdown's emphasis."""
    text = unicodedata.normalize("NFKC", _THIN_GROUPING.sub("", text))
    return _ESCAPED_MARK.sub("", text.translate(_MARKS))


def with_decimal_points(text: str) -> str:
    """`21,5` as `21.5`. Every character keeps its place."""
    return _DECIMAL_COMMA.sub(".", text)


def spellings(text: str) -> list[str]:
    """The text as written, then in each standard form that a pattern may have in mind."""
    simple = plain(text)
    dated = standard_dates(simple)
    return list(dict.fromkeys([text, simple, with_decimal_points(simple), dated]))


def whole_numbers(text: str, start: int, end: int) -> str:
    """That part of the text, widened so that it cuts no number in two."""
    for number in _NUMBER.finditer(text, max(0, start - 40), end + 40):
        if number.start() < start < number.end():
            start = number.start()
        if number.start() < end < number.end():
            end = number.end()
    return text[start:end]


def mentions(text: str, wanted: str, *, in_data: bool = False) -> bool:
    """Whether the text holds `wanted`. A number must be whole: 21 is not in 121 or in 21.5.

    `in_data` is for a tool's result or a file, in which a comma may also part two numbers.
    """
    text, wanted = _fold(text), _fold(wanted) or wanted
    if not _NUMBER.search(wanted):
        return wanted in text
    if _aligned(text, wanted, in_data):
        return True
    if wanted in _NUMBER_WORDS and re.search(rf"\b(?:{_NUMBER_WORDS[wanted]})\b", text):
        return True
    other = _standard(text), _standard(wanted)
    if other != (text, wanted) and _aligned(*other, in_data):
        return True
    in_full = without_magnitudes(other[0]), without_magnitudes(other[1])
    return in_full != other and _aligned(*in_full, in_data)


@lru_cache(maxsize=4096)
def readings(number: str) -> frozenset[str]:
    """What the digits mean in English and in German: `1,250` is 1250 or 1.25."""
    values = set()
    for style in (_ENGLISH, _GERMAN):
        if found := style.fullmatch(number):
            whole = found[1].replace(",", "").replace(".", "").lstrip("0") or "0"
            fraction = (found[2] or "").rstrip("0")
            values.add(f"{whole}.{fraction}" if fraction else whole)
    return frozenset(values)


def _fold(text: str) -> str:
    return " ".join(plain(text).casefold().split())


def _standard(text: str) -> str:
    return _SPACE_GROUPING.sub(lambda found: found[0].replace(" ", ""), standard_dates(text))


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
    parts = _NUMBER.split(text)
    words, numbers = [parts[0]], []
    for number, after in zip(parts[1::2], parts[2::2], strict=True):
        split = _split(number, commas_part)
        numbers += [readings(digits) for digits in split[::2]]
        words += [*split[1::2], after]
    # A space beside a number carries no meaning: `21.5 °C` is `21.5°C`.
    return _Pieces([_tight(word, at) for at, word in enumerate(words)], numbers)


def _tight(word: str, position: int) -> str:
    is_sign = word == " -"
    if is_sign or (word.endswith("- ") and word.strip()):
        return word
    return (word.lstrip() if position else word).rstrip()


def _split(number: str, commas_part: bool) -> list[str]:
    """Numbers and separators in turn: a list such as `1,2,3` or `1.2.3` is not one number."""
    if readings(number) and not (commas_part and "," in number):
        return [number]
    separator = "," if "," in number else "."
    parts = [
        piece for part in number.split(separator) for piece in (separator, *_split(part, False))
    ]
    return parts[1:]
