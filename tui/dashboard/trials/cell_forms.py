"""The forms of a matrix cell, from roomy to tight, and the choice of one for the room there is."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace
from rich.text import Text

from tauglich.engine.store.rows import Cell
from tauglich.tui.display.cells import (
    MatrixRow,
    cell_effort,
    cell_remarks,
    cell_score,
    label_lines,
    total_cost,
    total_score,
)
from tauglich.tui.display.figures import money
from tauglich.tui.display.marks import DOUBT, QUIET, joined
from tauglich.tui.display.safe import fit, safe_line

PADDING = 1  # On the left of each cell.
_NARROWEST_LABEL = 24  # Of a name that has to be cut.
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


def _bare(cell: Cell, state: str | None) -> list[Text]:
    cost = Text(_small_change(cell.cost_usd) if cell.total else "", QUIET)
    head = _head(replace(cell, stale=False), state)
    return [head, Text("stale", DOUBT) if cell.stale else cost]


def _small_change(usd: float | None) -> str:
    shown = f"${usd:.3f}" if usd and 0.001 <= usd < 0.1 else money(usd, "$?")
    return shown.replace("$0.", "$.")


ONE_LINE = Form(1, _one_line, 2)
TWO_LINES = Form(2, _two_lines, 2)
TIGHT = Form(2, _tight, PADDING)
BARE = Form(2, _bare, PADDING)


def total_lines(row: MatrixRow, form: Form) -> list[Text]:
    score, cost = total_score(row.total), total_cost(row.total)
    if row.total and cost and form is not TWO_LINES:
        cost = Text(_small_change(row.total.cost_usd), QUIET)
    return [joined(score, cost, between=" ")] if form.height == 1 else [score, cost]


class Layout(NamedTuple):
    form: Form
    label: int
    total: int
    columns: list[int]


def lay_out(suites: Sequence[str], rows: Sequence[MatrixRow], width: int, height: int) -> Layout:
    """The roomiest form in which every name and column fits. The tightest may need scrolling."""
    forms = [TWO_LINES, TIGHT, BARE]
    for form in forms if len(rows) * 2 < height else [ONE_LINE, *forms]:
        columns = [_column_width(suite, rows, form) for suite in suites]
        totals = (line.cell_len for row in rows for line in total_lines(row, form))
        total = max(len("total"), max(totals, default=0)) + form.gap
        room = width - total - sum(columns)
        if is_whole := _label_width(rows, form, room - 1) <= room:
            break
    # Once there are columns to scroll to anyway, a cut name would gain nothing.
    most = room if is_whole or room >= _NARROWEST_LABEL else max(_NARROWEST_LABEL, width * 2 // 5)
    label = min(_label_width(rows, form, most - 1) + 1, most)
    spare = max(0, room - label) // max(1, len(columns))
    columns = [min(max(w, min(w + spare, _ROOMIEST_CELL)), width - label - total) for w in columns]
    return Layout(form, label, total, columns)


def _label_width(rows: Sequence[MatrixRow], form: Form, room: int) -> int:
    lines = (line for row in rows for line in label_lines(row, form.height, room))
    return max((line.cell_len for line in lines), default=0) + 1


def _column_width(suite: str, rows: Sequence[MatrixRow], form: Form) -> int:
    cells = (row.cells[suite] for row in rows if suite in row.cells)
    widths = [line.cell_len for cell in cells for line in form.lines(cell, None)]
    return max(*widths, safe_line(suite).cell_len) + form.gap
