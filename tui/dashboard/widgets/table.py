"""The one table: only visible rows are formatted, so its length costs nothing."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.cache import LRUCache
from textual.message import Message
from textual.strip import Strip

from tauglich.tui.dashboard.widgets.columns import GAP, Column, Row, share_out
from tauglich.tui.dashboard.widgets.pane import SIDEWAYS, Pane
from tauglich.tui.display.marks import QUIET
from tauglich.tui.display.safe import fit, safe_line

__all__ = ["Column", "RowTable"]

_SAMPLE_ROWS = 200
_SIDEWAYS_CELLS = 16


class _RowMessage(Message):
    def __init__(self, table: "RowTable[Any]", row: Any) -> None:
        super().__init__()
        self.table = table
        self.row = row

    @property
    def control(self) -> "RowTable[Any]":
        return self.table


class RowTable(Pane, Generic[Row]):
    BINDINGS = [
        Binding("enter", "select", "Open", id="open"),
        *SIDEWAYS,
    ]

    class Highlighted(_RowMessage):
        """The cursor is on another row, or its row changed. `row` is None in an empty table."""

    class Selected(_RowMessage):
        """Enter was pressed on the row."""

    class Filtered(_RowMessage):
        @property
        def text(self) -> str:
            return self.table.filter_text

    def __init__(
        self,
        columns: Sequence[Column[Row]],
        key: Callable[[Row], Hashable] = id,
        *,
        title: str = "",
        empty: str = "",
        search: Callable[[Row], str] | None = None,
        own_filter: bool = True,
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(title, id=id, classes=classes)
        self.rows: Sequence[Row] = ()
        self.cursor = 0
        self.empty = empty
        self._all_rows: Sequence[Row] = ()
        self._columns = columns
        self._key = key
        self._search = search or self._row_text
        self._own_filter = own_filter
        self._left = 0
        self._placed: list[tuple[Column[Row], int]] | None = None
        self._strips: dict[int, Strip] = {}
        # A row that moved or was read anew mostly looks as before.
        self._looks: LRUCache[Hashable, Strip] = LRUCache(_SAMPLE_ROWS)

    @property
    def current(self) -> Row | None:
        return self.rows[self.cursor] if self.rows else None

    def set_columns(self, columns: Sequence[Column[Row]]) -> None:
        """Drawing waits, so that rows of a new shape can follow with `set_rows`."""
        self._columns, self._left = columns, 0
        self.forget()
        self.redraw_later()

    def set_rows(self, rows: Sequence[Row], *, keep_cursor: bool = True) -> None:
        """Show these rows, with the cursor on the same one if it is still there."""
        before = self.current
        self._all_rows = rows
        if self._own_filter and self.filter_text:
            rows = [row for row in rows if self.matches(self._search(row))]
        self.rows = rows
        self.forget()
        found = self._index_of(self._key(before)) if keep_cursor and before is not None else None
        wanted = (self.cursor if found is None else found) if keep_cursor else 0
        self.cursor = max(0, min(wanted, len(rows) - 1))
        self.redraw()
        if self.current != before:
            self.post_message(self.Highlighted(self, self.current))

    def move_to(self, key: Hashable) -> None:
        if (index := self._index_of(key)) is not None:
            self.action_move(index - self.cursor)

    def _index_of(self, key: Hashable) -> int | None:
        if self.cursor < len(self.rows) and self._key(self.rows[self.cursor]) == key:
            return self.cursor
        return next((index for index, row in enumerate(self.rows) if self._key(row) == key), None)

    def _row_text(self, row: Row) -> str:
        cells = (column.cell(row) for column in self._columns)
        return "\t".join(cell if isinstance(cell, str) else cell.plain for cell in cells)

    @property
    def _header_lines(self) -> int:
        return int(any(column.title for column in self._columns))

    def forget(self) -> None:
        self._placed = None
        self._strips.clear()

    def extent(self) -> tuple[int, int]:
        return len(self.rows), max(1, self.room[1] - self._header_lines)

    def footnote(self) -> str:
        place = f"{self.cursor + 1:,} of {len(self.rows):,}" if len(self.rows) > 1 else ""
        more = bool(self.rows) and self._left < self._overhang()
        return f"{'◂ ' if self._left else ''}{place}{' ▸' if more else ''}"

    def inside(self, width: int, height: int) -> list[Strip]:
        if not self.rows:
            return self.placeholder(self.empty)
        self.keep_in_view(self.cursor)
        self._left = min(self._left, self._overhang())
        shown = range(self.top, min(len(self.rows), self.top + self.extent()[1]))
        self._strips = {index: self._strips.get(index) or self._row(index) for index in shown}
        lines = list(self._strips.values())
        if self._header_lines:
            lines.insert(0, self._line([safe_line(c.title, QUIET) for c, _ in self._layout()]))
        if self._left:
            lines = [line.crop(self._left, self._left + width) for line in lines]
        at = self.cursor - self.top + self._header_lines
        lines[at] = self.highlighted(lines[at].adjust_cell_length(width, self.base_style))
        return lines[:height]

    def _layout(self) -> list[tuple[Column[Row], int]]:
        if self._placed is None:
            columns = [column for column in self._columns if column.needs <= self.size.width]
            sample = self.rows[:_SAMPLE_ROWS]
            natural = [column.natural_width(sample) for column in columns]
            widths = share_out(columns, natural, self.room[0])
            self._placed = list(zip(columns, widths, strict=True))
        return self._placed

    def _overhang(self) -> int:
        return max(0, sum(width + GAP for _, width in self._layout()) - GAP - self.room[0])

    def _row(self, index: int) -> Strip:
        return self._line([column.text(self.rows[index]) for column, _ in self._layout()])

    def _line(self, cells: Sequence[Text]) -> Strip:
        placed = list(zip(cells, self._layout(), strict=True))
        look = (self.base_style, *((t.plain, t.style, *t.spans, place) for t, place in placed))
        if (line := self._looks.get(look)) is None:
            fitted = (fit(t, width, right=c.right, middle=c.middle) for t, (c, width) in placed)
            line = self._looks[look] = self.strip(Text(" " * GAP).join(fitted))
        return line

    def apply_filter(self) -> None:
        if self._own_filter:
            self.set_rows(self._all_rows)
        self.redraw()
        self.post_message(self.Filtered(self, self.current))

    def action_move(self, by: int) -> None:
        target = max(0, min(self.cursor + by, len(self.rows) - 1))
        if target != self.cursor:
            self.cursor = target
            self.redraw()
            self.post_message(self.Highlighted(self, self.current))

    def action_sideways(self, direction: int) -> None:
        self._left = max(0, self._left + direction * _SIDEWAYS_CELLS)
        self.redraw()

    def action_select(self) -> None:
        if self.rows:
            self.post_message(self.Selected(self, self.current))

    def action_copy(self) -> None:
        if self.rows:
            self.dashboard.copy(self._row_text(self.rows[self.cursor]), "the row")

    def on_click(self, event: events.Click) -> None:
        line = event.y - 1 - self._header_lines
        if 0 <= line < self.extent()[1] and self.top + line < len(self.rows):
            self.action_move(self.top + line - self.cursor)
            if event.chain > 1:
                self.action_select()
