"""Reads numbers and calendar dates out of German and English text."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple


class Number(NamedTuple):
    text: str
    value: Decimal  # The likeliest reading. Signs are left to the judge: a dash is rarely one.
    readings: frozenset[Decimal]  # Every reading: 1.650 may also be 1.65.


class Day(NamedTuple):
    text: str
    day: int
    month: int
    year: int | None

    def same_as(self, other: "Day") -> bool:
        same_year = self.year is None or other.year is None or self.year == other.year
        return same_year and (self.day, self.month) == (other.day, other.month)


_GAP = " \u00a0\u202f\u2009'’"
_NUMBER = re.compile(
    rf"""(?<![0-9])(?:
        (?P<grouped>[1-9][0-9]{{0,2}}(?P<gap>[.,{_GAP}])[0-9]{{3}}(?:(?P=gap)[0-9]{{3}}){{0,5}})
        (?![0-9]) | (?P<plain>[0-9]+)
    )(?:[.,](?P<fraction>[0-9]+))?
    (?:\s?(?P<unit>k|T(?=€|EUR)|Tsd|[Tt]ausend|thousand|Mio|[Mm]illion(?:en)?|Mrd)(?![a-zäöüß]))?""",
    re.VERBOSE,
)
_LATEX_GAP = re.compile(r"(?<=[0-9])(?:\{([.,])\}|\\[,;])(?=[0-9])")
_DATE_OR_TIME = re.compile(r"[0-3]?[0-9]\.[0-5][0-9]")
_LIST_NUMBER = re.compile(r"^[ \t#*]*[0-9]{1,2}[.)](?=[\s*])", re.MULTILINE)
_NUMBER_WORDS = (
    "null|zero",
    "ein(?:s|e[mnrs]?)?|one",
    "zwei|two",
    "drei|three",
    "vier|four",
    "fünf|five",
    "sechs|six",
    "sieben|seven",
    "acht|eight",
    "neun|nine",
    "zehn|ten",
    "elf|eleven",
    "zwölf|twelve",
)
_MONTHS = (
    "januar|january|jänner|jan",
    "februar|february|feb",
    "märz|maerz|march|mär|mrz",
    "april|apr",
    "mai|may",
    "juni|june|jun",
    "juli|july|jul",
    "august|aug",
    "september|sept|sep",
    "oktober|october|okt|oct",
    "november|nov",
    "dezember|december|dez|dec",
)
_MONTH_NUMBERS = {name: n for n, names in enumerate(_MONTHS, 1) for name in names.split("|")}
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})\b"
_YEAR = r"(?:\.?,? (?P<year>[0-9]{4})\b)?"
_DATES = (
    r"\b(?P<year>[0-9]{4})-(?P<month>[0-9]{2})-(?P<day>[0-9]{2})\b",
    r"(?<![\w.])(?P<day>[0-9]{1,2})\.(?P<month>[0-9]{1,2})\.(?P<year>[0-9]{4}|[0-9]{2})\b",
    # Without a year the month needs two digits, since "2.1." numbers a section.
    r"(?<![\w.])(?P<day>[0-9]{1,2})\.(?P<month>[0-9]{2})\.(?![0-9])(?P<year>)",
    rf"\b(?P<day>[0-9]{{1,2}})(?:\.|st|nd|rd|th)?[ \u00a0\u202f]?{_MONTH}{_YEAR}",
    rf"\b{_MONTH} (?P<day>[0-9]{{1,2}})(?:st|nd|rd|th|(?=, [0-9]{{4}})){_YEAR}",
)


def read_numbers(text: str) -> list[Number]:
    """The numbers written in digits."""
    plain = _LATEX_GAP.sub(lambda found: found[1] or " ", text)
    return [_number(found) for found in _NUMBER.finditer(plain)]


def without_list_numbers(text: str) -> str:
    return _LIST_NUMBER.sub("", text)


def _number(found: re.Match[str]) -> Number:
    groups = re.findall("[0-9]+", found["grouped"] or found["plain"])
    fraction = found["fraction"] or "0"
    value = Decimal(f"{''.join(groups)}.{fraction}")
    readings = {value}
    if found["gap"] and found["gap"] in _GAP:
        readings.update(map(Decimal, groups))
    elif len(groups) == 2 and not found["fraction"]:
        readings.add(Decimal(".".join(groups)))
    elif _DATE_OR_TIME.fullmatch(found[0]):
        readings.update(map(Decimal, found[0].split(".")))
    if unit := found["unit"]:
        power = 9 if unit == "Mrd" else 6 if unit[0] in "Mm" else 3
        value = Decimal(f"{value:f}e{power}")
        readings.update([Decimal(f"{reading:f}e{power}") for reading in readings])
    return Number(found[0], value, frozenset(readings))


def mentions_number(text: str, value: Decimal) -> bool:
    """Whether the text can be read as naming it, in digits or, up to twelve, as a word."""
    if any(value in number.readings for number in read_numbers(text)):
        return True
    words = (word for number, word in enumerate(_NUMBER_WORDS) if number == value)
    return any(re.search(rf"\b(?:{word})\b", text, re.IGNORECASE) for word in words)


def read_dates(text: str) -> Iterator[Day]:
    """The dates that name a day and a month."""
    for pattern in _DATES:
        for found in re.finditer(pattern, text.lower()):
            day, month = (
                int(found["day"]),
                _MONTH_NUMBERS.get(found["month"]) or int(found["month"]),
            )
            year = int(found["year"]) if found["year"] else None
            if year is not None and year < 100:
                year += 2000
            if 1 <= day <= 31 and 1 <= month <= 12:
                yield Day(found[0], day, month, year)
