"""The rows in a result, and what can be added up or counted in them."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import median
from typing import NamedTuple

from tauglich.engine.matching.json_objects import parse
from tauglich.engine.matching.numbers import read_numbers

LARGEST_FIGURE = 1e15

_WIDEST_PRODUCTS = 4
_MOST_GROUPS = 40
_NAME = re.compile(r"[0-9]{4}-[0-9]{2}(?:-[0-9]{2})?(?:T[0-9:.]+Z?)?|[0-9]+:[0-9:]+|[^\W\d][\w-]*")
_CELL = re.compile(r"[;|\t]|,(?= )")
_ID_KEY = re.compile(r"(?:^|_)id$|[a-z]Id$")


class Row(NamedTuple):
    figures: dict[object, float]  # By a key of the JSON, or by their position in the line.
    labels: set[str]


def rows_in(text: str) -> list[Row]:
    try:
        value = parse(text)
    except ValueError:
        value = None
    return list(_json_rows(value, "")) if isinstance(value, list | dict) else _text_rows(text)


def sums(rows: Sequence[Row]) -> list[float]:
    """Of each column and of the product of two: all, what came in, and what went out."""
    parts = (
        (sum(column), sum(f for f in column if f > 0), sum(f for f in column if f < 0))
        for column in _columns(rows)
    )
    return [abs(total) for own in parts for total in own]


def tally(rows: Sequence[Row]) -> Iterator[float]:
    """The total of a closing line that counts, such as "1 failed, 318 passed in 9.4s"."""
    for row in rows[-1:]:
        if len(counts := [figure for figure in row.figures.values() if figure % 1 == 0]) > 2:
            yield sum(counts)


def statistics(rows: Sequence[Row]) -> Iterator[float]:
    """Of each column: the mean, the median and the range."""
    for column in _columns(rows):
        yield from (sum(column) / len(column), median(column), max(column) - min(column))


def subtotals(rows: Sequence[Row]) -> list[float]:
    """The sums and means of the rows that share a label, such as a region or a status."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        for label in row.labels:
            groups.setdefault(label, []).append(row)
    shared = [group for group in groups.values() if 1 < len(group) < len(rows)]
    columns = [
        column
        for group in sorted(shared, key=len, reverse=True)[:_MOST_GROUPS]
        for column in _columns(group)
    ]
    return [*(abs(sum(c)) for c in columns), *(abs(sum(c)) / len(c) for c in columns)]


def _columns(rows: Sequence[Row]) -> list[list[float]]:
    columns: dict[object, list[float]] = {}
    for row in rows:
        for key, figure in row.figures.items():
            columns.setdefault(key, []).append(figure)
        if len(row.figures) <= _WIDEST_PRODUCTS:
            for (one, first), (other, second) in combinations(row.figures.items(), 2):
                columns.setdefault((one, other), []).append(first * second)
    return [column for column in columns.values() if len(column) > 1]


def _json_rows(value: object, key: str, is_item: bool = False) -> Iterator[Row]:
    if isinstance(value, list):
        for item in value:
            if isinstance(item, list) and not any(isinstance(cell, list | dict) for cell in item):
                item = {f"{key}[{at}]": cell for at, cell in enumerate(item)}
            is_plain = not isinstance(item, list | dict)
            yield from _json_rows({key: item} if is_plain else item, key, is_item=True)
    elif isinstance(value, dict):
        row = Row({}, set())
        for name, item in value.items():
            if isinstance(item, list | dict):
                yield from _json_rows(item, name)
            elif isinstance(item, str) and "\n" in item:
                yield from _text_rows(item)
            elif (figure := _figure(item)) is not None and not _ID_KEY.search(name):
                row.figures[name] = figure
            else:
                row.labels.update([f"{name}={item}", f"{name}={str(item)[:7]}"])  # And the month.
        # An object can be a column itself, as in {"north": 12, "south": 30}.
        if not is_item:
            yield from (Row({f"{key}.*": figure}, set()) for figure in row.figures.values())
        yield row


def _figure(item: object) -> float | None:
    if isinstance(item, str) and re.fullmatch(r"[$€£]?-?[0-9][0-9.,]{0,18} ?[^\W\d]{0,3}\W?", item):
        return next(iter(_figures(item)), None)
    if isinstance(item, int | float) and not isinstance(item, bool) and abs(item) < LARGEST_FIGURE:
        return float(item)
    return None


def _text_rows(text: str) -> list[Row]:
    rows = []
    lines = [line for line in text.split("\n") if line.strip()]
    # Where the header has commas too, they part cells and are no decimal marks.
    is_csv = len(lines) > 1 and re.search(r"[^\W\d],\w", lines[0]) is not None
    for line in lines:
        bare = _NAME.sub("¦", _CELL.sub("¦", line.replace(",", ";") if is_csv else line))
        figures = _figures(re.sub(" {2,}", "¦", bare))
        names = _NAME.findall(line)
        rows.append(Row(dict(enumerate(figures[::-1])), {*names, *(name[:7] for name in names)}))
    if len(rows) == 1:
        rows += [Row({"*": figure}, set()) for figure in rows[0].figures.values()]
    return rows


def _figures(text: str) -> list[float]:
    return [
        float(number.value)
        * (-1 if re.search(r"(?<!\d)-\Z", text[max(0, number.start - 2) : number.start]) else 1)
        for number in read_numbers(text)
        if number.value < LARGEST_FIGURE
    ]
