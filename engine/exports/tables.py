"""A query's result as JSON or CSV that any reader takes for data, and for nothing else."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time, timedelta
from decimal import Decimal

from tauglich.engine.text import printable

Rows = Iterable[Sequence[object]]

# A spreadsheet runs a cell that starts like a formula, also behind white space.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")


def json_value(value: object) -> object:
    """The nearest thing that JSON has. It has no NaN or infinity, so those are unknown."""
    match value:
        case None | bool() | int() | str():
            return value
        case float():
            return value if math.isfinite(value) else None
        case Decimal():
            return int(value) if value.as_tuple().exponent == 0 else float(value)
        case date() | time():
            return value.isoformat()
        case timedelta():
            return value.total_seconds()
        case bytes():
            return value.decode(errors="backslashreplace")
        case list() | tuple():
            return [json_value(item) for item in value]
        case dict():
            return {plain_value(key): json_value(item) for key, item in value.items()}
    return str(value)


def plain_value(value: object) -> str:
    """One value as text. NULL is empty."""
    if isinstance(value, float | Decimal):
        return format(value, "f") if isinstance(value, Decimal) else repr(value)
    converted = json_value(value)
    if converted is None or isinstance(converted, str):
        return converted or ""
    return json.dumps(converted, ensure_ascii=False)


def unique_names(columns: Sequence[str]) -> list[str]:
    """Repeated names get a number, so that no column hides another."""
    taken, names = set(columns), list[str]()
    for column in columns:
        name, number = column, 0
        while name in names or (number and name in taken):
            number += 1
            name = f"{column}_{number}"
        names.append(name)
    return names


def json_lines(columns: Sequence[str], rows: Rows) -> Iterator[str]:
    """One array of objects, a row to a line. In ASCII, so that nothing can steer a terminal."""
    names, opening = unique_names(columns), "["
    for row in rows:
        yield opening + json.dumps(dict(zip(names, map(json_value, row), strict=True)))
        opening = ",\n "
    yield "[]\n" if opening == "[" else "]\n"


def csv_lines(columns: Sequence[str], rows: Rows) -> Iterator[str]:
    yield _csv_line(unique_names(columns))
    yield from map(_csv_line, rows)


def _csv_line(row: Sequence[object]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(map(_csv_field, row))
    return line.getvalue()


def _csv_field(value: object) -> str:
    field = printable(plain_value(value))
    is_number = isinstance(value, int | float | Decimal | timedelta)
    return f"'{field}" if not is_number and _FORMULA.match(field) else field
