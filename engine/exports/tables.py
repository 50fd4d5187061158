"""A query's result as JSON or CSV that any reader takes for data, and for nothing else."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from tauglich.engine.errors import InputError
from tauglich.engine.store.whole_files import check_target, write_text
from tauglich.engine.text import printable

if TYPE_CHECKING:
    from tauglich.engine.store.history import History
    from tauglich.engine.store.sandbox import Cancel

Rows = Iterable[Sequence[object]]

# A spreadsheet runs a cell that starts like a formula, also behind white space.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")


def attempts_query(run_ids: Sequence[str]) -> str:
    """The `attempts` view with each judge's score beside an answer. No runs means all."""
    from tauglich.engine.store.tables import sql_list  # It loads DuckDB.

    return f"""
        WITH judged AS (
            SELECT attempt_id,
                list({{judge: judge, score: score, red_flag: red_flag}} ORDER BY judge) AS scores,
                bool_or(overruled) AS overruled
            FROM judgements GROUP BY attempt_id)
        SELECT attempts.*, scores, overruled FROM attempts LEFT JOIN judged USING (attempt_id)
        WHERE {f"run_id IN {sql_list(run_ids)}" if run_ids else "true"}
        ORDER BY finished_at, attempt_id"""


def export_query(history: "History", sql: str, path: Path, cancel: "Cancel | None" = None) -> None:
    """Run the query, and write all its rows in the format that the file's name asks for."""
    check_target(path)
    if path.suffix.lower() == ".parquet":
        history.export_parquet(sql, path)
    elif lines := {".csv": csv_lines, ".json": json_lines}.get(path.suffix.lower()):
        history.stream(sql, lambda columns, rows: write_text(lines(columns, rows), path), cancel)
    else:
        raise InputError(f"End the name {path.name!r} with .csv, .json or .parquet.")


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
    line = io.StringIO()
    write = csv.writer(line, lineterminator="\n").writerow
    for row in chain([unique_names(columns)], rows):
        write(map(_csv_field, row))
        yield line.getvalue()
        line.truncate(line.seek(0))


def _csv_field(value: object) -> str:
    if type(value) is int:
        return str(value)
    field = printable(plain_value(value))
    is_number = isinstance(value, int | float | Decimal | timedelta)
    return f"'{field}" if not is_number and _FORMULA.match(field) else field
