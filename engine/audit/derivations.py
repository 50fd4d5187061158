"""The further ways in which an honest text comes by a value that no source spells out.

A trial can demand that an answer show its operands. A real answer need not, so an audit gives a
figure the benefit of the doubt if any short calculation on the figures at hand leads to it. Among
many figures that clears nearly any with two digits, and few with five.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, combinations, permutations
from math import isclose, prod

from tauglich.engine.audit import tables
from tauglich.engine.audit.moments import Moments
from tauglich.engine.audit.source import Source
from tauglich.engine.audit.tables import LARGEST_FIGURE, Row
from tauglich.engine.audit.units import converted, is_time_unit
from tauglich.engine.matching.quoted_values import Quoted

_OPERANDS = 24
_SHARE_OPERANDS = 10
_MOST_LINKED = 3
_PERIODS = (7, 12, 24, 30, 52, 365)  # As in a month's rent for a year.
_LARGEST_COUNT = 12
_NEARLY = 0.05
_SIGNS = ("#", "°", "€", "$", "£")
_MAGNITUDES = (1e3, 1e4, 1e5, 1e6, 1e8, 1e9, 1e12)  # With those of India and East Asia.
_SHARE = re.compile(r"%|perc|pro[cz]|pour|por$|pp$|point")
_HEDGE = re.compile(
    r"(?:about|around|roughly|approx\w*\.?|nearly|almost|over|under|than|rund|etwa|knapp|gut|fast"
    r"|über|ca\.|circa|environ|unos|cerca de|[~≈約约]) ?[$€£]?\Z",
    re.IGNORECASE,
)
_OTHER_SCRIPT = re.compile(r" ?[^\W\d\x00-\u024f]")


class Derivations:
    """For one text. `asked` is the user's message, and the nearest result or source comes first."""

    def __init__(
        self, claim: str, asked: Source, results: Sequence[Source], sources: Sequence[Source]
    ) -> None:
        self._claim, self._asked, self._results, self._sources = claim, asked, results, sources

    def explain(self, value: Quoted, sound: Sequence[float]) -> float | None:
        """The figure that it stands for before rounding, or 0 for a date or a time.

        `sound` are the text's figures that have a source or are explained, the nearest first.
        """
        if value.kind not in ("date", "time", "number"):
            return None
        if value.kind != "number":
            return 0 if self._is_moment(value, sound) else None
        clock = re.fullmatch(r"([0-2]?[0-9])\.([0-5][0-9])", value.text)
        if clock and self._moments.explains(Quoted("time", f"{clock[1]}:{clock[2]}"), ()):
            return 0
        largest = max(value.readings)
        # 1.234 may have decimals, unless it is money. The 7 of `7 914` is no reading to explain.
        is_money = value.before in _SIGNS or value.after in _SIGNS
        for it in (largest, *(it for it in value.readings if it % 1 and not is_money)):
            if it < LARGEST_FIGURE and (exact := self._exactly(it, value, sound)) is not None:
                return exact
        return None

    def seem_calculated(self, left: Sequence[Quoted], retraced: Sequence[Quoted]) -> bool:
        """Whether figures that are `left` unexplained may come of a longer calculation.

        They may if as many others were retraced, if they work out among themselves, or if they
        are in a unit that the user asked for.
        """
        if sum(_digits(value) >= 2 for value in retraced) >= len(left):
            return True
        units = {value.after for value in left}
        asked = self._asked.folded
        if all(unit and re.search(rf"\b(?:in|en|to) {re.escape(unit)}\b", asked) for unit in units):
            return True
        figures = sorted(max(value.readings) for value in left if _digits(value) >= 3)
        return len(left) <= _MOST_LINKED and any(
            isclose(result, given, rel_tol=1e-4)
            for low, high in combinations(_distinct(figures), 2)
            for result in (low + high, high - low, high / low)
            for given in self._given[:_OPERANDS]
        )

    def _is_moment(self, value: Quoted, sound: Sequence[float]) -> bool:
        whole = [figure for figure in self._given[:_OPERANDS] if figure % 1 == 0]
        amounts = _distinct([*sound[:4], *self._given[:4], *whole[:6], *self._sums[:3]])
        if self._moments.explains(value, amounts):
            return True
        if value.kind != "time":
            return False
        large, small = map(int, value.text.split(":"))  # A pace, as in "5:39 per km".
        lengths = _distinct([*self._given[:8], *sound[:4]])  # It may have converted the distance.
        paces = (a / b for a in self._given[:8] for b in lengths if a > 300)
        return any(abs(pace - large * 60 - small) < 1 for pace in paces)

    def _exactly(self, it: float, value: Quoted, sound: Sequence[float]) -> float | None:
        before, after = self._around(value)
        is_share = bool(_SHARE.match(value.after) or before.endswith("%"))
        is_whole = value.precision == 1 and it % 1 == 0
        if it == 0 or (is_whole and not is_share and self._is_count(it, value)):
            return it
        # Of 1.234, which may be a thousand times as much, the smaller reading has decimals.
        precision = 0.001 if it % 1 and value.precision >= 1 else min(value.precision, it)
        written = f"{it / min(precision, 1):.0f}"
        digits = len(written.rstrip("0") if precision >= 1 else written)
        near = _distinct(sound)[:8]
        pool = _distinct([*near, *self._given[:6], *self._sums[:6], *self._given])[:_OPERANDS]
        is_hedged = _HEDGE.search(before) is not None
        slack = precision * (0.999 if is_hedged else 0.500001)
        if is_whole and it % 10 == 0:  # As in "over 1,200".
            rough = min(10 ** (len(written) - digits), _NEARLY * it)
            slack = max(slack, rough) if is_hedged else slack
            for figure in (*pool, *self._given[:100], *self._aggregates[:20]):
                if figure >= 100 and abs(figure - it) < rough:
                    return figure
        if is_share:
            results = [*self._rates, *self._shares(near, pool)]
        else:
            unit = None if _OTHER_SCRIPT.match(after) else value.after
            results = [
                *self._aggregates,
                *self._spans,
                *self._in_unit(unit, pool, near),
                *accumulate(sound),
                *self._in_one_step(pool, it),
                *self._in_two_steps(pool, near, digits),
            ]
        close = [abs(result) for result in results if abs(abs(result) - it) <= slack]
        return min(close, key=lambda result: abs(result - it), default=None)

    def _around(self, value: Quoted) -> tuple[str, str]:
        found = re.search(rf"(?<![0-9]){re.escape(value.text)}(?![0-9])", self._claim)
        start, end = found.span() if found else (0, 0)
        return self._claim[max(0, start - 20) : start], self._claim[end : end + 20] if end else ""

    def _is_count(self, it: float, value: Quoted) -> bool:
        """Any number of rows may meet a condition, and any day may stand in a foreign date."""
        if value.before in _SIGNS or value.after in _SIGNS:
            return False
        is_named = value.before and not value.after
        if it <= max(self._most_rows, 0 if is_named else _LARGEST_COUNT) or it in self._spelt:
            return True
        if is_time_unit(value.after) and it in (28, 29, 30, 31, 365, 366):
            return "da" in value.after or "tag" in value.after
        is_foreign_day = it <= 31 and re.search(
            rf"(?<!\d){it:.0f}(?:[日일]|(?:er|º|\.)? (?:de )?[^\W\d]+ (?:de )?20\d\d)"
            rf"|\b(?:le|el|il|dia|op|[A-Z][a-z]{{2,8}}) {it:.0f}\b",
            self._claim,
        )
        is_in_a_date = bool(is_foreign_day or 1900 < it < 2200)
        return is_in_a_date and it in self._moments.parts_of_dates(self._given[:6])

    def _in_one_step(self, pool: list[float], it: float) -> Iterator[float]:
        for low, high in combinations(sorted([*pool, *self._spans]), 2):
            yield from (low + high, high - low, low * high, high / low)
            yield from (low / high, (low + high) / 2, low * high / 100) if it % 1 else ()
        for part in [rate / 100 for rate in self._rates if rate < 100][:4]:
            yield from (1 + part, 1 - part)
            for base in pool:
                yield from (base * part, base * (1 + part), base * (1 - part), base / (1 + part))

    def _in_two_steps(self, pool: list[float], near: list[float], digits: int) -> Iterator[float]:
        """One of the operands is the user's or a span of days, unless the figure is precise."""
        for factor in _distinct([*self._wanted[:3], *self._spans[:1]]):
            for low, high in combinations(sorted(pool[: 4 * digits]), 2):
                yield from ((high - low) * factor, (high + low) * factor, high / low * factor)
        if digits < 3:
            return
        yield from (f for base in pool[:3] for n in _PERIODS for f in (base * n, base / n))
        yield from (base - total for base in near[:2] for total in self._subtotals[:12])
        for a, b, c in combinations(pool[:5], 3):
            yield from (a + b + c, a + b - c, a - b + c, a - b - c)
        if digits < 4:
            return
        periods = [int(n) for n in pool if n % 1 == 0 and 1 < n <= 40][:3]
        for rate in self._rates[:4]:
            yield from (base * (1 + rate / 100) ** n for base in pool[:8] for n in periods)
        for three in combinations(pool[:8], 3):
            for a, b, c in (three, three[1:] + three[:1], three[2:] + three[:2]):
                yield from (a * b + c, a * b - c, a * b * c, a * b / c, (a + b) * c, (a - b) * c)
                yield from (a + b + c, a + b - c, (a - b) / c, (a + b) / c)
        if digits < 5:
            return
        for a, b, c, d in permutations(pool[:5], 4):  # As in a bill: use, times price, plus a fee.
            yield from ((a - b) * c + d, (a + b) * c + d, a * b + c * d)

    def _shares(self, near: list[float], pool: list[float]) -> Iterator[float]:
        yield from (100 * figure for figure in (*pool, *self._given[:100]) if figure <= 1)
        yield from (100 - 100 * figure for figure in pool if figure <= 1)
        rates = _distinct([*self._rates[:4], *(figure for figure in near[:4] if figure < 100)])
        yield from (100 - rate for rate in rates)
        for whole in (*self._sums[:6], self._most_rows):
            yield from (
                100 * part / whole for part in (*pool, *self._subtotals[:6]) if part < whole
            )
        yield from (r for one, other in combinations(rates, 2) for r in (one - other, one + other))
        for low, high in combinations(sorted(pool[:_SHARE_OPERANDS]), 2):
            shares = (low / high, high / low - 1, 1 - low / high, low / (low + high))
            yield from (100 * share for share in (*shares, high / low, high / (low + high)))
        for days in (28, 30, 31, 365):  # As in an availability, from the minutes of an outage.
            yield from (100 - 100 * minutes / (days * 1440) for minutes in pool[:_SHARE_OPERANDS])
        yield from (share for source in self._sources for share in source.fractions)

    def _in_unit(self, unit: str | None, pool: list[float], near: list[float]) -> Iterator[float]:
        measures = [prod(near[:2]), prod(near[:3])]  # An area or a volume.
        yield from converted(pool[:6] if unit is None else [1, *pool, *measures], unit)
        yield from (base / 100 for base in pool if base % 1 == 0 and base >= 100)  # Cents.
        yield from (base * 1000 for base in self._given[:100] if base % 1)
        least = 1e3 if unit in ("k", None) else 1e4
        yield from (b / size for b in pool for size in _MAGNITUDES if b >= max(size, least))
        if unit is None or is_time_unit(unit):
            lengths = list(self._moments.durations())
            yield from converted(lengths, unit)
            lengths += [base * factor for base in pool[:8] for factor in (1, 60)]
            for length in lengths:  # As in "2 hours and 35 minutes".
                yield from (length // 86_400, length // 3600, length % 86_400 // 3600)
                yield from (length % 3600 // 60, length % 60)
            yield from (year - base for year in self._moments.years() for base in pool)
        for length in self._moments.durations():
            if (age := length // 31_557_600) > _LARGEST_COUNT:
                yield from (age, age + 1)

    @cached_property
    def _moments(self) -> Moments:
        return Moments([source.times for source in self._sources], self._claim)

    @cached_property
    def _spans(self) -> list[float]:
        """In days, as the nights of a stay."""
        return _distinct(s / 86_400 for s in self._moments.durations() if s % 86_400 == 0)[:4]

    @cached_property
    def _wanted(self) -> list[float]:
        return _distinct([*self._asked.figures, *self._asked.spelt])

    @cached_property
    def _given(self) -> list[float]:
        """The sources' figures. Rows that the text names come first."""

        def is_named(row: Row) -> bool:
            names = (label.rpartition("=")[2] for label in row.labels)
            return any(len(name) > 2 and name in self._claim for name in names)

        rows = sorted(self._rows, key=is_named, reverse=True)
        cells = [abs(figure) for row in rows for figure in row.figures.values()]
        told = [figure for source in self._sources for figure in source.figures]
        return _distinct([*self._wanted[:8], *cells, *told])

    @cached_property
    def _spelt(self) -> set[int]:
        return {number for source in self._sources for number in source.spelt}

    @cached_property
    def _rates(self) -> list[float]:
        """The percentages that the sources give, as such or as a fraction."""
        rates = [rate for source in (self._asked, *self._sources) for rate in source.rates]
        plain = [figure for figure in self._given[:10] if f"{figure:g}%" in self._claim]
        return _distinct([*plain, *rates, *(100 * f for f in self._given[:10] if f < 1)])[:20]

    @cached_property
    def _tables(self) -> list[list[Row]]:
        return [result.rows for result in self._results]

    @cached_property
    def _rows(self) -> list[Row]:
        return [row for rows in self._tables for row in rows]

    @cached_property
    def _most_rows(self) -> int:
        labelled = sum(bool(row.labels or len(row.figures) > 1) for row in self._rows)
        return max([labelled, *map(len, self._tables)])

    @cached_property
    def _sums(self) -> list[float]:
        return _distinct(s for rows in (*self._tables[:3], self._rows) for s in tables.sums(rows))

    @cached_property
    def _aggregates(self) -> list[float]:
        further = [f for rows in (*self._tables[:3], self._rows) for f in tables.statistics(rows)]
        tallies = [total for rows in self._tables[:3] for total in tables.tally(rows)]
        return _distinct(map(abs, [*self._sums, *further, *self._subtotals, *tallies]))

    @cached_property
    def _subtotals(self) -> list[float]:
        return _distinct(tables.subtotals(self._rows))


def _digits(value: Quoted) -> int:
    return len(re.sub("[^0-9]", "", value.text).strip("0"))


def _distinct(figures: Iterable[float]) -> list[float]:
    return [figure for figure in dict.fromkeys(figures) if 1e-9 < figure < LARGEST_FIGURE]
