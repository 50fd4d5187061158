"""Tables in CSV, TSV or JSON Lines, as people and spreadsheets save them. Every cell is text."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from tauglich.engine.errors import FileError, Problem
from tauglich.engine.files.decoding import read_text
from tauglich.engine.files.json_values import json_values
from tauglich.engine.files.scalars import SpeltNumber, written
from tauglich.engine.limits import MAX_TABLE_BYTES, MAX_TABLE_ROWS
from tauglich.engine.text import counted, excerpt, whole_characters

_DELIMITERS = ",;\t|"
_ROWS_BEFORE_THE_HEADER = 50
_QUOTE = 'Put a cell with a separator, a line break or a quote in quotes, and write "" for a quote.'


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # By the names that were asked for.


class Table(NamedTuple):
    line: int  # Of the header.
    header: list[str]
    missing: list[str]  # Columns that were asked for. If there is one, no row is read.
    rows: list[Row]


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """`Expected Answer` is `expected_answer`, and `Übung` is `ubung`."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    return "_".join(re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", letters)))


def read_table(path: Path, columns: Collection[str]) -> Table:
    """Only these columns of it. Raises `FileError`."""
    readers = {
        ".csv": _delimited,
        ".tsv": _delimited,
        ".jsonl": _json_lines,
        ".ndjson": _json_lines,
    }
    if (read := readers.get(path.suffix.lower())) is None:
        raise _refusal(path, None, "This is no table. Save it as .csv, .tsv or .jsonl.")
    # A Mac may save an accent apart from its letter, which no model's answer would equal.
    table = read(unicodedata.normalize("NFC", read_text(path, MAX_TABLE_BYTES)), path, columns)
    if not table.header or not (table.rows or table.missing):
        raise _refusal(path, None, "The table has no rows. Add one for each trial.")
    if len(table.rows) > MAX_TABLE_ROWS:
        raise _refusal(path, None, f"It is over the limit of {MAX_TABLE_ROWS:,} rows. Split it.")
    return table


def _missing(columns: Collection[str], header: Sequence[str]) -> list[str]:
    keys = set(map(column_key, header))
    return [name for name in columns if column_key(name) not in keys]


def _places(columns: Collection[str], header: Sequence[str]) -> dict[str, int]:
    """Raises `ValueError` for a column that is not there exactly once."""
    places, keys = {}, list(map(column_key, header))
    for name in columns:
        if keys.count(key := column_key(name)) > 1:
            raise ValueError(f"Two columns are named {name!r}. Rename one.")
        if key not in keys:
            raise ValueError(f"This row has no {name!r}. Add it, with null if it is empty.")
        places[name] = keys.index(key)
    return places


class _Layout(NamedTuple):
    delimiter: str
    line: int
    header: list[str]


def _delimited(text: str, path: Path, columns: Collection[str]) -> Table:
    """The header is the first of the rows that name the most columns, under any separator."""
    csv.field_size_limit(MAX_TABLE_BYTES)
    lines = io.StringIO(text, newline="\n")
    layouts = [
        _Layout(delimiter, line, cells)
        for delimiter in _DELIMITERS
        for line, cells in islice(_records(lines, delimiter, path), _ROWS_BEFORE_THE_HEADER)
    ]
    if not layouts:
        return Table(1, [], [], [])

    def fit(layout: _Layout) -> tuple[int, bool, int]:
        is_divided = sum(map(bool, layout.header)) > 1
        return -len(_missing(columns, layout.header)), is_divided, -layout.line

    best = max(layouts, key=fit)
    if missing := _missing(columns, best.header):
        return Table(best.line, best.header, missing, [])
    # A single column shows no separator, so any will do under which no row falls apart.
    for layout in (layout for layout in layouts if layout[1:] == best[1:]):
        with suppress(FileError):
            return _below(layout, lines, path, columns)
    return _below(best, lines, path, columns)


def _records(
    lines: io.StringIO, delimiter: str, path: Path, start: int = 1, strict: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """Those that are not empty, from the line `start` on, each with its first line."""
    lines.seek(0)
    rest = islice(lines, start - 1, None)
    reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = start
    try:
        for record in reader:
            if any(cells := [cell.strip() for cell in record]):
                yield line, cells
            line = start + reader.line_num
    except csv.Error:
        raise _refusal(path, line, f"A quote in this row does not end its cell. {_QUOTE}") from None


def _below(layout: _Layout, lines: io.StringIO, path: Path, columns: Collection[str]) -> Table:
    delimiter, start, header = layout
    try:
        places = _places(columns, header).items()
    except ValueError as error:
        raise _refusal(path, start, str(error)) from None
    needed = 1 + max((place for _, place in places), default=0)
    rows, widths = [], dict[int, int]()

    def misfit(line: int, width: int) -> FileError:
        sizes = f"This row has {counted(width, 'cell')}, and the header has {len(header)}."
        fix = _QUOTE if width > len(header) else "Complete it, or remove it."
        return _refusal(path, line, f"{sizes} {fix}")

    for line, cells in islice(_records(lines, delimiter, path, start, True), MAX_TABLE_ROWS + 2):
        if len(cells) < needed or any(cells[len(header) :]):
            raise misfit(line, len(cells))
        if cells != header:  # Joined files repeat it.
            widths.setdefault(len(cells), line)
            rows.append(Row(line, {name: cells[place] for name, place in places}))
    # A separator at the end of every row is a habit. In some rows only, it has shifted their cells.
    if len(widths) > 1 and (widest := max(widths)) > len(header):
        raise misfit(widths[widest], widest)
    return Table(start, header, [], rows)


def _json_lines(text: str, path: Path, columns: Collection[str]) -> Table:
    decoder = json.JSONDecoder(
        parse_float=_as_spelt, parse_constant=lambda _: None, object_pairs_hook=_without_doubles
    )
    rows, places = [], dict[tuple[str, ...], dict[str, int]]()
    header: dict[str, None] = {}
    fault, first = None, 0
    for line, record in islice(json_values(text, str(path), decoder), MAX_TABLE_ROWS + 1):
        if not isinstance(record, dict):
            raise _refusal(path, line, 'Write one object to a line, like {"question": "Why?"}.')
        keys, values, first = tuple(record), list(record.values()), first or line
        try:
            if keys not in places:
                header |= dict.fromkeys(keys)
                places[keys] = _places(columns, keys)
            rows.append(Row(line, {name: _text(values[at]) for name, at in places[keys].items()}))
        except ValueError as error:
            fault = fault or _refusal(path, line, str(error))
    if fault and not (missing := _missing(columns, list(header))):
        raise fault
    return Table(first, list(header), missing if fault else [], rows)


def _as_spelt(text: str) -> SpeltNumber:
    number = SpeltNumber(text)
    number.text = text
    return number


def _without_doubles(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        keys = sorted(key for key, _ in pairs)
        twice = next(key for key, after in pairwise(keys) if key == after)
        raise ValueError(f"it has the key {excerpt(twice, 40)!r} twice. Remove one")
    return fields


def _text(value: object) -> str:
    return "" if value is None else whole_characters(written(value))


def _refusal(path: Path, line: int | None, message: str) -> FileError:
    return FileError([Problem(str(path), line, message)])
