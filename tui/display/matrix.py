"""The model × tool matrix as a table to print."""

from collections.abc import Sequence

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from tauglich.engine.analysis.ranking import Ranking
from tauglich.engine.store.rows import Cell
from tauglich.tui.display.cells import (
    MatrixRow,
    arrange,
    cell_effort,
    cell_failures,
    cell_remarks,
    cell_score,
    label_lines,
    legend,
    total_cost,
    total_score,
)
from tauglich.tui.display.marks import joined, model_text
from tauglich.tui.display.recommendation import ranking_lines
from tauglich.tui.display.safe import fit, heading

_GAP = 3
_TIGHT_LABEL = 24
_Column = list[list[Text]]  # The heading's lines, then each row's.


class MatrixTable:
    """Columns that do not fit the terminal follow in a further block; nothing is cut."""

    def __init__(self, cells: Sequence[Cell], ranking: Ranking) -> None:
        self._cells, self._ranking = cells, ranking

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        suites, rows = arrange(self._cells, self._ranking)
        labels = [[heading("model")], *map(_label, rows)]
        columns = [
            [[heading(suite)], *(_lines(row.cells.get(suite)) for row in rows)] for suite in suites
        ]
        totals = [[heading("total")], *([total_score(r.total), total_cost(r.total)] for r in rows)]
        if answer := ranking_lines(self._ranking):
            yield from (*answer, Text())
        columns.insert(0, totals)
        if sum(map(_width, [labels, *columns])) - _GAP > options.max_width:
            labels[1:] = (label_lines(row, 2, _TIGHT_LABEL) for row in rows)
        while columns:
            block = [labels, columns.pop(0)]
            while columns and sum(map(_width, [*block, columns[0]])) - _GAP <= options.max_width:
                block.append(columns.pop(0))
            yield from _block(block)
            yield Text()
        yield legend(self._cells)


def _label(row: MatrixRow) -> list[Text]:
    return [model_text(row.model, row.variant, scripted=row.scripted), row.shipped_note()]


def _lines(cell: Cell | None) -> list[Text]:
    if cell is None:
        return [Text("-", "dim")]
    score = joined(cell_score(cell), cell_remarks(cell), between=" ")
    return [score, cell_effort(cell), cell_failures(cell)]


def _width(column: _Column) -> int:
    return max(line.cell_len for lines in column for line in lines) + _GAP


def _block(columns: list[_Column]) -> RenderResult:
    widths = list(map(_width, columns))
    for row in zip(*columns, strict=True):
        for index in range(max(map(len, row))):
            parts = [lines[index] if index < len(lines) else Text() for lines in row]
            line = Text().join(map(fit, parts, widths))
            line.rstrip()
            if line:
                yield line
