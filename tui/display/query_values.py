"""The values in a query's result, as text for a table."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from itertools import chain, islice

from rich.cells import cell_len

from tauglich.engine.exports.tables import plain_value
from tauglich.engine.store.rows import QueryResult
from tauglich.engine.text import excerpt

NULL = "NULL"
LONGEST_VALUE = 200
_ROWS_THAT_SET_WIDTHS = 10_000


def value_line(value: object) -> str:
    """One printable line, with times in the local zone and without the noise of binary floats."""
    match value:
        case None:
            return NULL
        case float():
            return repr(float(f"{value:.12g}"))
        case datetime() if 1 < value.year < 9999:
            return f"{value.astimezone() if value.tzinfo else value:%Y-%m-%d %H:%M:%S}"
    return excerpt(plain_value(value), LONGEST_VALUE)


def holds_numbers(result: QueryResult, column: int) -> bool:
    first = next((row[column] for row in result.rows if row[column] is not None), None)
    return _is_number(first)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def result_lines(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """A wider value in a late row pushes its line out, since the earlier ones are printed."""
    header, right = [excerpt(name, LONGEST_VALUE) for name in columns], [False] * len(columns)
    first, rest = [], iter(rows)
    for row in islice(rest, _ROWS_THAT_SET_WIDTHS):
        first.append([value_line(value) for value in row])
        right = [was or _is_number(value) for was, value in zip(right, row, strict=True)]
    widths = [max(map(cell_len, column)) for column in zip(header, *first, strict=True)]
    later = ([value_line(value) for value in row] for row in rest)
    for cells in chain([header, ["─" * width for width in widths]], first, later):
        yield _line(cells, widths, right)


def _line(cells: Sequence[str], widths: Sequence[int], right: Sequence[bool]) -> str:
    padded = []
    for cell, width, is_right in zip(cells, widths, right, strict=True):
        padding = " " * (width - cell_len(cell))
        padded.append(padding + cell if is_right else cell + padding)
    return "  ".join(padded).rstrip()
