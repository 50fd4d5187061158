"""Writes a query's result to a file, in the format that the file's name asks for."""

from pathlib import Path
from typing import TYPE_CHECKING

from tauglich.engine.errors import InputError
from tauglich.engine.exports.tables import csv_lines, json_lines
from tauglich.engine.store.rows import QueryResult

if TYPE_CHECKING:
    from tauglich.engine.store.history import History
    from tauglich.engine.store.sandbox import Cancel

_TEXT_FORMATS = {".csv": csv_lines, ".json": json_lines}


def export_query(history: "History", sql: str, path: Path, cancel: "Cancel | None" = None) -> None:
    """Run the query, and write all its rows."""
    if path.suffix.lower() == ".parquet":
        history.export_parquet(sql, path)
    elif path.suffix.lower() in _TEXT_FORMATS:
        _write_text(history.query(sql, cancel=cancel), path)
    else:
        raise InputError(f"End the name {path.name!r} with .csv, .json or .parquet.")


def _write_text(result: QueryResult, path: Path) -> None:
    lines = _TEXT_FORMATS[path.suffix.lower()](result.columns, result.rows)
    try:
        with path.open("w", encoding="utf-8", newline="") as file:
            file.writelines(lines)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
