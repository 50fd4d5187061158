"""Dates and times in English and German prose, read, or rewritten as `2026-03-02` and `17:00`."""

import re
from typing import NamedTuple

from tauglich.engine.matching.remembering import remembered


class Day(NamedTuple):
    text: str
    span: tuple[int, int]
    day: int
    month: int
    year: int | None

    def same_as(self, other: "Day") -> bool:
        same_year = self.year is None or other.year is None or self.year == other.year
        return same_year and (self.day, self.month) == (other.day, other.month)


_MONTHS = (
    "jan(?:uary?)?|jänner",
    "feb(?:ruary?)?",
    "mar(?:ch)?|mär(?:z)?|maerz|mrz",
    "apr(?:il)?",
    "ma[yi]",
    "jun[ei]?",
    "jul[yi]?",
    "aug(?:ust)?",
    "sep(?:t(?:ember)?)?",
    "o[ck]t(?:ober)?",
    "nov(?:ember)?",
    "de[cz](?:ember)?",
)
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})"
_DAY = r"(?P<day>[0-3]?[0-9])"
_ORDINAL = r"(?:\.|st|nd|rd|th)"
_YEAR = r"(?P<year>[12][0-9]{3})(?![0-9])"
# Of two that overlap, the earlier in this list counts.
_DATES = (
    rf"(?<![0-9.]){_DAY}\. ?(?P<month>[01]?[0-9])\. ?{_YEAR}",
    rf"(?<![0-9]){_YEAR}/(?P<month>[01]?[0-9])/{_DAY}(?![0-9])",
    rf"\b{_YEAR}-(?P<month>[0-9]{{2}})-(?P<day>[0-9]{{2}})\b",
    rf"(?<![0-9]){_DAY}{_ORDINAL}? ?(?:of )?{_MONTH}\.?,? {_YEAR}",
    rf"\b{_MONTH}\.? {_DAY}{_ORDINAL}?,? {_YEAR}",
    rf"(?<![\w.]){_DAY}\.(?P<month>[01]?[0-9])\.(?P<year>[0-9]{{2}})\b(?!\.[0-9])",
    # Without a year the month needs two digits, since "2.1." numbers a section.
    rf"(?<![\w.]){_DAY}\.(?P<month>[0-9]{{2}})\.(?![0-9])(?P<year>)",
    rf"\b{_DAY}{_ORDINAL}? ?{_MONTH}\b(?P<year>)",
    rf"\b{_MONTH} {_DAY}(?:st|nd|rd|th)(?P<year>)",
)
_TIME = (
    r"(?<![0-9.,:])(?P<hour>[0-2]?[0-9])(?:[.:](?P<minute>[0-5][0-9]))? ?"
    r"(?P<unit>uhr\b|o'clock|p\.m\.|pm\b|a\.m\.|(?<=:[0-9]{2} )am\b|(?<=[0-9])am\b)"
)
# After a bare number, "am" is the German word, unless it is in capitals or ends the clause.
_SPACED_AM = re.compile(
    r"(?<![0-9.,:])((?:0?[0-9]|1[0-2])(?:\.[0-5][0-9])?)[ \u00a0\u202f]"
    r"""(?:AM\b|am(?=[ \t\r]*(?:[.,;:!?)\]|"]|$)))""",
    re.MULTILINE,
)
_DATE_THEN_TIME = r"(?<=[0-9]{4}-[0-9]{2}-[0-9]{2})(?:t|,? (?:at |um )?)(?=[0-9]{1,2}:[0-9]{2})"


def read_dates(text: str) -> list[Day]:
    """The dates that name a day and a month, in the order in which they stand."""
    rest = re.sub("[\u00a0\u2009\u202f]", " ", text)
    days: list[Day] = []

    def take(found: re.Match[str]) -> str:
        day, month = int(found["day"]), _month(found["month"])
        if not (1 <= day <= 31 and 1 <= month <= 12):
            return found[0]
        year = int(found["year"].rjust(3, "0").rjust(4, "2")) if found["year"] else None
        days.append(Day(text[found.start() : found.end()], found.span(), day, month, year))
        return "\0" * len(found[0])

    for pattern in _DATES:
        rest = re.sub(pattern, take, rest, flags=re.IGNORECASE)
    return sorted(days, key=lambda day: day.span)


@remembered
def standard_dates(text: str) -> str:
    parts, end = [], 0
    for day in read_dates(text):
        if day.year is not None:
            parts += [text[end : day.span[0]], f"{day.year}-{day.month:02}-{day.day:02}"]
            end = day.span[1]
    text = "".join([*parts, text[end:]])
    text = re.sub(_TIME, _time, with_joined_am(text), flags=re.IGNORECASE)
    return re.sub(_DATE_THEN_TIME, " ", text, flags=re.IGNORECASE)


def with_joined_am(text: str) -> str:
    """`6 AM` as `6am`, which is a time wherever it stands."""
    return _SPACED_AM.sub(r"\1am", text)


def _month(spelling: str) -> int:
    named = (n for n, name in enumerate(_MONTHS, 1) if re.fullmatch(name, spelling, re.IGNORECASE))
    return int(spelling) if spelling.isdigit() else next(named)


def _time(found: re.Match[str]) -> str:
    hour, half = int(found["hour"]), found["unit"][0].lower()
    if half in "ap" and hour <= 12:
        hour = hour % 12 + (12 if half == "p" else 0)
    return f"{hour:02}:{found['minute'] or '00'}"
