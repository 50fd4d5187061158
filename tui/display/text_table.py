"""Tables as lines of text, for output that is printed and not scrolled."""

import shutil
from collections.abc import Collection, Iterable, Sequence

from rich.text import Text

from tauglich.tui.display.marks import QUIET, joined
from tauglich.tui.display.safe import fit, safe_line

_GAP = "  "
_UNBOUNDED = (240, 24)

Cells = Sequence[str | Text]


def output_width() -> int:
    return shutil.get_terminal_size(_UNBOUNDED).columns


def table_width(header: Cells, rows: Sequence[Cells]) -> int:
    return sum(_widths(_texts(header, rows))) + len(_GAP) * (len(header) - 1)


def aligned(header: Cells, rows: Sequence[Cells], left: Collection[int] = (0,)) -> list[Text]:
    """Columns are set right, except those in `left`.

    Where the table is too wide, each row's first cell gets a line to itself and is never cut.
    """
    table = _texts(header, rows)
    widths = _widths(table)
    stacked = table_width(header, rows) > output_width()
    lines = []
    for row in table:
        cells = [fit(cell, widths[n], right=n not in left) for n, cell in enumerate(row)]
        if stacked:
            lines += [] if row is table[0] else [row[0]]
            cells[0] = Text(" ")
        lines.append(Text(_GAP).join(cells))
        lines[-1].rstrip()
    return lines


def flowed(items: Iterable[Text]) -> list[Text]:
    """As many to a line as fit."""
    lines: list[Text] = []
    for item in items:
        if lines and (longer := joined(lines[-1], item)).cell_len <= output_width():
            lines[-1] = longer
        else:
            lines.append(item)
    return lines


def _texts(header: Cells, rows: Sequence[Cells]) -> list[list[Text]]:
    return [
        [safe_line(cell, style) if isinstance(cell, str) else cell for cell in row]
        for row, style in [(header, QUIET), *((row, "") for row in rows)]
    ]


def _widths(table: Sequence[Sequence[Text]]) -> list[int]:
    return [max(cell.cell_len for cell in column) for column in zip(*table, strict=True)]
