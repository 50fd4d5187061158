"""The forms of a matrix cell, from roomy to tight, and the choice of one for the room there is."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.text import Text

from tauglich.engine.store.rows import Cell
from tauglich.tui.display.cells import MatrixRow, cell_effort, cell_remarks, cell_score
from tauglich.tui.display.figures import money
from tauglich.tui.display.marks import ACCENT, QUIET, joined, model_text
from tauglich.tui.display.safe import fit, safe_line

PADDING = 1  # On the left of each cell.
_NARROWEST_LABEL = 16
_ROOMIEST_CELL = 40
_USUAL_HEAD = 9


class Form(NamedTuple):
    height: int
    lines: Callable[[Cell, str | None], list[Text]]
    gap: int


def _head(cell: Cell, state: str | None) -> Text:
    return joined(cell_score(cell, state), cell_remarks(cell), between=" ")


def _one_line(cell: Cell, state: str | None) -> list[Text]:
    head, effort = _tight(cell, state)
    return [Text.assemble(fit(head, max(head.cell_len, _USUAL_HEAD)), " ", effort)]


def _two_lines(cell: Cell, state: str | None) -> list[Text]:
    return [_head(cell, state), cell_effort(cell)]


def _tight(cell: Cell, state: str | None) -> list[Text]:
    if not cell.total:
        return [cell_score(cell, state), Text()]
    steps = "?" if cell.steps is None else f"{cell.steps:.0f}"
    return [_head(cell, state), Text(f"{steps} st {_small_change(cell.cost_usd)}", QUIET)]


def _small_change(usd: float | None) -> str:
    shown = f"${usd:.3f}" if usd and 0.001 <= usd < 0.1 else money(usd, "$?")
    return shown.replace("$0.", "$.")


ONE_LINE = Form(1, _one_line, 2)
TWO_LINES = Form(2, _two_lines, 2)
TIGHT = Form(2, _tight, PADDING)


def label_lines(row: MatrixRow, height: int, width: int = 1000) -> list[Text]:
    """A name that is too long keeps its end, and its start moves to the second line."""
    shipped = row.shipped_note()
    if height == 1:
        name = model_text(row.model, row.variant, scripted=row.scripted)
        return [joined(name, shipped, between=" ")]
    variant = "" if row.variant == "none" else safe_line(f"[{row.variant}]", ACCENT)
    scripted = Text("scripted", QUIET) if row.scripted else ""
    name, notes = safe_line(row.model), joined(scripted, variant, shipped, between=" ")
    if notes.cell_len > width:
        notes = joined(scripted, variant, row.shipped_note(word=""), between=" ")
    if name.cell_len > width and "/" in row.model and not notes:
        start, _, end = row.model.rpartition("/")
        return [safe_line(end), fit(safe_line(f"{start}/", QUIET), width)]
    return [name, notes]


class Layout(NamedTuple):
    form: Form
    label: int
    columns: list[int]


def lay_out(suites: Sequence[str], rows: Sequence[MatrixRow], width: int, height: int) -> Layout:
    """The roomiest form in which every column fits. The tightest may need scrolling."""
    forms = [TWO_LINES, TIGHT] if len(rows) * 2 < height else [ONE_LINE, TWO_LINES, TIGHT]
    for form in forms:
        columns = [_column_width(suite, rows, form) for suite in suites]
        labels = (line.cell_len for row in rows for line in label_lines(row, form.height))
        label = max(labels, default=0) + 2
        least = min(label, {ONE_LINE: 60, TWO_LINES: 28, TIGHT: _NARROWEST_LABEL}[form])
        if least + sum(columns) <= width:
            break
    breath = len(columns) if form is TIGHT else 0
    label = min(label, max(least, width - sum(columns) - breath), width // 2)
    spare = max(0, width - label - sum(columns)) // max(1, len(columns))
    return Layout(form, label, [max(w, min(w + spare, _ROOMIEST_CELL)) for w in columns])


def _column_width(suite: str, rows: Sequence[MatrixRow], form: Form) -> int:
    cells = (row.cells[suite] for row in rows if suite in row.cells)
    widths = [line.cell_len for cell in cells for line in form.lines(cell, None)]
    return max(*widths, min(safe_line(suite).cell_len, 16)) + form.gap
