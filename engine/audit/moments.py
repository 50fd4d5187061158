"""The dates and times in a conversation's sources, and those that follow from them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from itertools import combinations
from typing import NamedTuple

from tauglich.engine.matching.dates import Day, read_dates
from tauglich.engine.matching.quoted_values import Quoted

_DAY_MINUTES = 24 * 60
_NEAREST = 12
_NEARLY_SECONDS = 600  # As in "just before 7 am".
_NUMERIC_DATE = re.compile(
    r"(?<![0-9])(?:([0-9]{1,4})[/年년.,-] ?([0-9]{1,2})[/月월.,-] ?([0-9]{1,4})"
    r"|(20[0-9]{2})([01][0-9])([0-3][0-9]))(?![0-9])"
)
_FOREIGN_DATE = re.compile(r"\b([0-3]?[0-9]) (?:de )?[^\W\d]{3,12} (?:de )?([12][0-9]{3})\b")
# As `date`, git and web servers write it: `Feb 27 16:42:10 2026` and `27/Feb/2026`.
_TIME_BEFORE_YEAR = re.compile(r" +([0-9]{1,2}) [0-9:]{8} (?:[A-Z]{3,4} )?(?=[12][0-9]{3})")
_JOINED_MONTH = re.compile(r"(?<=[0-9])[/-]([A-Za-z]{3})[/-](?=[0-9])")
_CLOCK = re.compile(
    r"(?:(?<![0-9:])|(?<=[0-9]{4}:))([0-2]?[0-9])[:h]([0-5][0-9])(?::([0-5][0-9]))?"
)
_INSTANT = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9]{2}:[0-9]{2}(?::[0-9]{2})?")
_LENGTH = re.compile(r"\b(?:[0-9]{1,4}[dhms] ?){2,4}\b")  # As `3d4h`.
_SECONDS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}
_EPOCH = re.compile(r"(?<![0-9.])([12][0-9]{9})(?:[0-9]{3})?(?![0-9])")
_ZONE = re.compile(r"[0-9](?:Z\b|:[0-9]{2}[+-][0-9]{2}:?[0-9]{2})|\b(?:UTC|GMT|[CEMP]E?[SD]?T)\b")
_WEEKDAY = re.compile(
    r"(?i)\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|week(?:end)?|woche\w*|semaine|semana"
    r"|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|(?:lun|mar|mercre|jeu|vendre|same)di"
    r"|dimanche|lunes|martes|miércoles|jueves|viernes|sábado|domingo)\b"
)


class Times(NamedTuple):
    """What one text says of days and times, each in the order in which it stands there."""

    days: list[date]
    seconds: list[int]  # Since midnight.
    instants: list[float]  # Since 1970.
    lengths: list[int]  # In seconds.
    yearless: list[tuple[int, int]]  # Month and day.
    monthless: list[tuple[int, int]]  # Day and year, around a month in another language.
    has_zone: bool
    names_weekday: bool


def times_in(text: str) -> Times:
    stamps = [datetime.fromtimestamp(int(seconds), UTC) for seconds in _EPOCH.findall(text)]
    clocks = [(int(h), int(m), int(s or 0)) for h, m, s in _CLOCK.findall(text)]
    clocks += [(stamp.hour, stamp.minute, stamp.second) for stamp in stamps]
    instants = [stamp.timestamp() for stamp in stamps]
    for written in _INSTANT.findall(text)[:_NEAREST]:
        with suppress(ValueError):
            instants.append(datetime.fromisoformat(f"{written}Z").timestamp())
    lengths = [re.findall("([0-9]+)([dhms])", length) for length in _LENGTH.findall(text)]
    spelt = read_dates(_JOINED_MONTH.sub(r" \1 ", _TIME_BEFORE_YEAR.sub(r" \1, ", text)))
    return Times(
        list(dict.fromkeys([*_days(text, spelt), *(stamp.date() for stamp in stamps)])),
        [h * 3600 + m * 60 + s for h, m, s in clocks],
        instants,
        [sum(int(count) * _SECONDS[unit] for count, unit in parts) for parts in lengths],
        [(day.month, day.day) for day in spelt if day.year is None],
        [(int(day), int(year)) for day, year in _FOREIGN_DATE.findall(text)],
        bool(stamps or _ZONE.search(text)),
        _WEEKDAY.search(text) is not None,
    )


class Moments:
    """The nearest source comes first. `amounts` are figures that may be durations."""

    def __init__(self, sources: Sequence[Times], claim: str) -> None:
        self._days = list(dict.fromkeys(day for each in sources for day in each.days))
        self._seconds = list(dict.fromkeys(at for each in sources for at in each.seconds))
        self._instants = [at for each in sources for at in each.instants][:_NEAREST]
        self._lengths = [length for each in sources for length in each.lengths][:_NEAREST]
        self._yearless = {day for each in sources for day in each.yearless}
        self._monthless = {day for each in sources for day in each.monthless}
        self._has_zones = any(each.has_zone for each in sources) or bool(_ZONE.search(claim))
        self._names_weekday = any(each.names_weekday for each in sources)

    def explains(self, value: Quoted, amounts: Sequence[float]) -> bool:
        if value.kind == "date":
            year, month, day = map(int, value.text.split("-"))
            is_respelt = (month, day) in self._yearless or (day, year) in self._monthless
            return is_respelt or any(str(day) == value.text for day in self._reachable(amounts))
        hour, minute = map(int, value.text.split(":"))
        if not minute and any(abs(hour * 3600 - at) <= _NEARLY_SECONDS for at in self._seconds):
            return True
        return hour * 60 + minute in set(self._minutes(amounts))

    def parts_of_dates(self, amounts: Sequence[float]) -> set[float]:
        """For a date in a language whose months are not known, which leaves bare numbers."""
        days = list(self._reachable(amounts))
        return {*(day.year for day in days), *(day.day for day in days[: 4 * _NEAREST])}

    def years(self) -> set[int]:
        return {day.year for day in self._days[:_NEAREST]}

    def durations(self) -> Iterator[float]:
        """In seconds: between two days, with or without the last, and between two times."""
        for one, other in combinations(self._days[:_NEAREST], 2):
            days = abs((one - other).days)
            yield from (days * 86_400, (days + 1) * 86_400)
        for first, second in combinations(self._seconds[:_NEAREST], 2):
            yield from (abs(first - second), 86_400 - abs(first - second))
        yield from self._lengths
        yield from (abs(one - other) for one, other in combinations(self._instants, 2))
        starts, ends = self._seconds[::2], self._seconds[1::2]
        yield sum(abs(end - start) for start, end in zip(starts, ends, strict=False))

    def _reachable(self, amounts: Sequence[float]) -> Iterator[date]:
        yield from self._days
        whole = [int(amount) for amount in amounts if amount % 1 == 0 and amount <= 1000]
        steps = [1, *whole, *(7 * amount for amount in whole if amount <= 12)]
        steps += range(2, 14) if self._names_weekday else ()
        near = self._days[:_NEAREST]
        with suppress(ValueError, OverflowError):  # A day such as 9999-12-31.
            for step in steps:
                yield from (day + timedelta(sign * step) for day in near for sign in (1, -1))
            for day in near:
                yield from (day.replace(day=1), _later(day.replace(day=1), 1) - timedelta(1))
                for months in (12, *whole, *(12 * amount for amount in whole if amount <= 30)):
                    yield from (_later(day, months), _later(day, months) - timedelta(1))

    def _minutes(self, amounts: Sequence[float]) -> Iterator[int]:
        """Times of day, and durations that are written like one."""
        shifts = [round(amount * unit) for amount in amounts for unit in (1, 60)]
        shifts += [round(amount / 60) for amount in amounts if amount > 300]
        zones = [*range(0, _DAY_MINUTES, 60), 330, -330] if self._has_zones else [0, 720]
        for at, seconds in enumerate(self._seconds):
            steps = [*zones, *shifts, *(-shift for shift in shifts)] if at < _NEAREST else zones
            yield from ((seconds // 60 + step) % _DAY_MINUTES for step in steps)
        yield from shifts
        for length in (*self.durations(), *amounts, *(a / 1000 for a in amounts)):
            yield from (int(length // 60), round(length / 60), round(length))


def _days(text: str, read: Sequence[Day]) -> Iterator[date]:
    spelt = [(day.year, day.month, day.day) for day in read if day.year]
    for found in _NUMERIC_DATE.finditer(text):
        first, second, third = map(int, filter(None, found.groups()))
        if "," in found[0] and first < 1900:  # A list, and not `date(2026, 3, 2)`.
            continue
        year = third if third > 99 else 2000 + third
        either = [(year, first, second), (year, second, first)]
        spelt += [(first, second, third)] if first > 31 else either
    for year, month, day in (each for each in spelt if each[0] >= 1000):
        with suppress(ValueError):
            yield date(year, month, day)


def _later(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    last = (date(year + (month == 11), (month + 1) % 12 + 1, 1) - timedelta(1)).day
    return date(year, month + 1, min(day.day, last))
