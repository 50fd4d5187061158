"""Writes exported files: whole or not at all, and never over the history."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from tauglich.engine import paths
from tauglich.engine.errors import InputError
from tauglich.engine.exports.tables import csv_lines, json_lines
from tauglich.engine.store.whole_files import replacing

if TYPE_CHECKING:
    from tauglich.engine.store.history import History
    from tauglich.engine.store.sandbox import Cancel

_TEXT_FORMATS = {".csv": csv_lines, ".json": json_lines}
_OWN_FOLDERS = ("runs", "approvals", "calibrations")
_OWN_FILES = ("history.duckdb", "history.duckdb.wal", "history.lock")


def check_target(path: Path) -> None:
    """Refuse a place at which tauglich keeps its results."""
    home, target = paths.home(), path.resolve()
    if any(target.is_relative_to((home / name).resolve()) for name in _OWN_FOLDERS + _OWN_FILES):
        raise InputError(f"{path} belongs to the history itself. Choose another file.")


def write_text(pieces: Iterable[str], path: Path) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.writelines(pieces)


def export_query(history: "History", sql: str, path: Path, cancel: "Cancel | None" = None) -> None:
    """Run the query, and write all its rows in the format that the file's name asks for."""
    check_target(path)
    if path.suffix.lower() == ".parquet":
        history.export_parquet(sql, path)
    elif lines := _TEXT_FORMATS.get(path.suffix.lower()):
        result = history.query(sql, cancel=cancel)
        write_text(lines(result.columns, result.rows), path)
    else:
        raise InputError(f"End the name {path.name!r} with .csv, .json or .parquet.")
