"""Makes a trial of each row of a table. They share one definition, and the cells are its values."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from tauglich.engine.errors import FileError, Problem, suggest
from tauglich.engine.files.nodes import Location
from tauglich.engine.files.tables import Row, Table, column_key, read_table
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.models.function_definitions import DefinitionError
from tauglich.engine.text import counted, excerpt
from tauglich.engine.tools.canned import defined_functions
from tauglich.engine.trials.format.schema import MAX_ID_CHARS, TrialSpec
from tauglich.engine.trials.format.setup import RowSetup
from tauglich.engine.trials.format.templates import fill_text, lone_placeholder, near_placeholders

FAULTY_ROWS_SHOWN = 10

_DIGEST_CHARS = 12  # Enough that no two of a table's rows share one.
_NOT_IN_AN_ID = re.compile(r"[^\w.-]+")
_TOLD = {"task", "frame", "system_prompt", "turns", "faults", "setup", "functions"}

Place = Callable[[Location, str], Problem]
Uses = Sequence[tuple[Location, str]]  # Each column, and where the trial uses it.


class TableRow(NamedTuple):
    path: Path
    line: int
    deciding: tuple[str, ...]  # The columns on which a result depends.


class _Columns(NamedTuple):
    told: tuple[str, ...]  # What the model meets.
    checked: tuple[str, ...]
    naming: tuple[str, ...]

    @classmethod
    def of(cls, uses: Uses) -> "_Columns":
        told, checked, naming = set(), set(), set()
        for at, name in uses:
            if at[0] in ("expect", "prefer") or (at[0] == "turns" and at[2] != "user"):
                checked |= set() if at[-1] == "label" else {name}
            elif at[0] in _TOLD:
                told.add(name)
            elif at[0] == "id":
                naming.add(name)
        return cls(tuple(sorted(told)), tuple(sorted(checked)), tuple(sorted(naming)))


def trials_of_rows(
    template: TrialSpec, uses: Uses, path: Path, place: Place, warnings: list[Problem]
) -> list[tuple[TrialSpec, TableRow]]:
    """Raises `FileError`."""
    table = read_table(path, dict.fromkeys(name for _, name in uses))
    if problems := list(_misfits(template, uses, table, path, place)):
        raise FileError(dict.fromkeys(problems))
    columns = _Columns.of(uses)
    deciding = tuple(sorted({*columns.told, *columns.checked}))
    if not deciding:
        names = ", ".join(f"{{{{{key}}}}}" for key in map(column_key, table.header[:5]) if key)
        message = f"Every row would be the same trial. Use a column in the task: {names}."
        raise FileError([place(("cases",), message)])
    rows = table.rows
    if not columns.naming:
        rows = _without_repeats(rows, deciding, path, warnings)
    setup = RowSetup.model_construct(template.setup.model_fields_set, **dict(template.setup))
    trials, lines = [], dict[str, int]()
    for row, name in zip(rows, _ids(template.id, rows, columns), strict=True):
        try:
            _refuse_gaps(template, row.cells, columns)
            if lines.setdefault(name, row.line) != row.line:
                raise ValueError(f"Line {lines[name]} has the id {name} too. Change one.")
            own = {"id": name, "setup": setup.model_copy(update={"row": row.cells})}
            spec = template.model_copy(update=own | _filled(template, row.cells))
            trials.append((spec, TableRow(path, row.line, deciding)))
        except ValueError as error:
            problems.append(Problem(str(path), row.line, str(error)))
            if len(problems) == FAULTY_ROWS_SHOWN:
                break
    if problems:
        raise FileError(problems)
    return trials


def _misfits(
    template: TrialSpec, uses: Uses, table: Table, path: Path, place: Place
) -> Iterator[Problem]:
    keys = {column_key(excerpt(name, 60)) for name in table.header} - {""}
    for at, name in uses:
        if name in table.missing:
            advice = suggest(column_key(name), keys)
            yield place(at, f"The header at {path}:{table.line} has no column {name!r}. {advice}")
    for at, name in near_placeholders(template):
        if (key := column_key(name)) in keys:
            fix = f"Write {{{{{key}}}}}."
            if not lone_placeholder(f"{{{{{key}}}}}"):
                fix = "Give the column a name that starts with a letter from A to Z."
            yield place(at, f"{{{{{name}}}}} would be sent as it stands. {fix}")


def _without_repeats(
    rows: Sequence[Row], deciding: Sequence[str], path: Path, warnings: list[Problem]
) -> list[Row]:
    kept: dict[tuple[str, ...], Row] = {}
    repeats = []
    for row in rows:
        if (first := kept.setdefault(tuple(map(row.cells.__getitem__, deciding)), row)) is not row:
            repeats.append((row.line, first.line))
    for line, earlier in repeats[:1]:
        left_out = f"Left out as repeats: {counted(len(repeats), 'row')}."
        message = f"This row makes the same trial as line {earlier}. {left_out}"
        warnings.append(Problem(str(path), line, message))
    return list(kept.values())


def _ids(written: str, rows: Sequence[Row], columns: _Columns) -> list[str]:
    """Without a column, from what the model meets, so a row keeps its id when a check is mended."""
    if columns.naming:
        return [_as_id(fill_text(written, row.cells)) for row in rows]
    digests = [_digest(row, columns.told) for row in rows]
    uses, stem = Counter(digests), written[: MAX_ID_CHARS - _DIGEST_CHARS - 1]
    return [
        f"{stem}-{digest if uses[digest] == 1 else _digest(row, columns.told + columns.checked)}"
        for row, digest in zip(rows, digests, strict=True)
    ]


def _digest(row: Row, columns: Sequence[str]) -> str:
    return fingerprint(*map(row.cells.__getitem__, columns))[:_DIGEST_CHARS]


def _as_id(text: str) -> str:
    name = _NOT_IN_AN_ID.sub("-", text).strip("-.")
    if 0 < len(name) <= MAX_ID_CHARS:
        return name
    digest = fingerprint(text)[:_DIGEST_CHARS]
    return f"{name[: MAX_ID_CHARS - _DIGEST_CHARS - 1]}-{digest}".lstrip("-")


def _refuse_gaps(template: TrialSpec, cells: Mapping[str, str], columns: _Columns) -> None:
    """Every answer contains the empty text, so a gap would pass every model."""
    empty = [name for name, cell in cells.items() if not cell or cell.isspace()]
    for name in empty:
        if name in columns.checked or name in columns.naming:
            user = "a check" if name in columns.checked else "the id"
            raise ValueError(
                f"{name} is empty, and {user} needs it. Fill it in, or remove the row."
            )
    for message in template.messages[1:] if empty else ():
        if not fill_text(message, cells).strip():
            raise ValueError("This row gives the model an empty message. Fill it in, or remove it.")


def _filled(template: TrialSpec, cells: Mapping[str, str]) -> dict[str, Any]:
    """What is needed before an attempt. The rest is filled in for each."""
    changes: dict[str, Any] = {
        "trap": fill_text(template.trap, cells),
        "advice": fill_text(template.advice, cells),
        "tags": list(dict.fromkeys(t for tag in template.tags for t in _tags(tag, cells))),
    }
    if isinstance(template.functions, str):
        changes["functions"] = _definitions(fill_text(template.functions, cells))
    return changes


def _tags(written: str, cells: Mapping[str, str]) -> list[str]:
    """A cell that is the whole tag may list several. An empty one gives none."""
    if (name := lone_placeholder(written)) is None:
        return [_as_id(fill_text(written, cells))]
    return [_as_id(part) for part in re.split("[,;\n]", cells[name]) if part.strip(" []")]


def _definitions(cell: str) -> list[dict[str, Any]]:
    try:
        return list(map(asdict, defined_functions(json.loads(cell.strip() or "[]"))))
    except DefinitionError as error:
        raise ValueError(f"In this row's functions, {error}") from None
    except (ValueError, RecursionError):
        raise ValueError("This row's functions are not valid JSON. Mend the cell.") from None
