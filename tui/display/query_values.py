"""The values in a query's result, as text for a table."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from decimal import Decimal

from rich.cells import cell_len

from tauglich.engine.exports.tables import plain_value
from tauglich.engine.store.rows import QueryResult
from tauglich.engine.text import excerpt

NULL = "NULL"
LONGEST_VALUE = 200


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
    return isinstance(first, int | float | Decimal) and not isinstance(first, bool)


def result_lines(result: QueryResult) -> Iterator[str]:
    header = [excerpt(name, LONGEST_VALUE) for name in result.columns]
    rows = [[value_line(value) for value in row] for row in result.rows]
    widths = [max(map(cell_len, column)) for column in zip(header, *rows, strict=True)]
    right = [holds_numbers(result, column) for column in range(len(header))]
    for cells in (header, ["─" * width for width in widths], *rows):
        yield _line(cells, widths, right)


def _line(cells: Sequence[str], widths: Sequence[int], right: Sequence[bool]) -> str:
    padded = []
    for cell, width, is_right in zip(cells, widths, right, strict=True):
        padding = " " * (width - cell_len(cell))
        padded.append(padding + cell if is_right else cell + padding)
    return "  ".join(padded).rstrip()
