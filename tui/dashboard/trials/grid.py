"""The model × tool matrix, with a cursor on one cell."""

from collections.abc import Callable, Collection, Sequence
from math import inf
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.message import Message
from textual.strip import Strip

from tauglich.engine.analysis.choosing import RowTotal
from tauglich.engine.analysis.ranking import ORDERS, Ranking, rank
from tauglich.engine.store.rows import Cell
from tauglich.tui.dashboard.trials.cell_forms import (
    PADDING,
    Layout,
    lay_out,
    total_lines,
)
from tauglich.tui.dashboard.widgets.pane import SIDEWAYS, Pane
from tauglich.tui.display.cells import MatrixRow, arrange, cell_failures, cell_text, label_lines
from tauglich.tui.display.marks import QUIET, joined, model_text
from tauglich.tui.display.safe import fit, safe_line


class CellKey(NamedTuple):
    model: str
    suite: str
    variant: str


class MatrixGrid(Pane):
    BINDINGS = [
        Binding("enter", "select", "Trials", id="open", tooltip="List the cell's trials"),
        *SIDEWAYS,
    ]

    class Highlighted(Message):
        """The cursor is on another cell."""

        def __init__(self, by_user: bool) -> None:
            super().__init__()
            self.by_user = by_user

    class Selected(Message):
        """Enter was pressed on a cell."""

    def __init__(self) -> None:
        super().__init__()
        self.cells: Sequence[Cell] = ()
        self.ranking = rank([])
        self._order = 0  # Counts the presses of the key.
        self._by_tool = ""
        self._placed = self.ranking  # In the order on the screen.
        self.rows: list[MatrixRow] = []
        self.empty = ""
        self._suites: list[str] = []
        self._row = self._column = self._first_column = 0
        self._busy_cells: Collection[CellKey] = ()
        self._pending = False
        self._laid_out: Layout | None = None
        self._strips: dict[tuple[object, ...], list[Strip]] = {}

    @property
    def current(self) -> Cell | None:
        return self.rows[self._row].cells.get(self._suites[self._column]) if self.rows else None

    @property
    def key(self) -> CellKey | None:
        if not self.rows:
            return None
        row = self.rows[self._row]
        return CellKey(row.model, self._suites[self._column], row.variant)

    def set_cells(self, cells: Sequence[Cell], ranking: Ranking, *, hold: bool) -> None:
        """With `hold`, the rows keep their places, and new ones follow them."""
        is_new = (cells, ranking) != (self.cells, self.ranking)
        self.cells, self.ranking = cells, ranking
        placed = ranking.ordered(self._sort_key())
        if hold:
            places = {(row.model, row.variant): n for n, row in enumerate(self._placed.rows)}
            placed = placed.ordered(lambda row: (places.get((row.model, row.variant), inf),))
        if is_new or placed != self._placed:
            self._placed = placed
            self.apply_filter()

    def _sort_key(self) -> Callable[[RowTotal], tuple[object, ...]]:
        if not self._by_tool:
            return ORDERS[self._order_name]
        cells = {(c.model, c.variant): c for c in self.cells if c.suite == self._by_tool}

        def on_the_tool(row: RowTotal) -> tuple[object, ...]:
            if (cell := cells.get((row.model, row.variant))) is None or not cell.total:
                return (True,)
            cost = inf if cell.cost_usd is None else cell.cost_usd
            return False, cell.stale, -cell.passed, cell.total, cost

        return on_the_tool

    def next_order(self) -> None:
        if key := self.key:
            self._order = (self._order + 1) % (len(ORDERS) + 1)
            self._by_tool = key.suite if self._order == len(ORDERS) else ""
            self.set_cells(self.cells, self.ranking, hold=False)
            self.redraw()

    @property
    def _order_name(self) -> str:
        return self._by_tool or list(ORDERS)[self._order]

    def set_progress(self, running: Collection[CellKey], pending: bool) -> None:
        """`pending`: what is not measured yet is still to come."""
        if (running, pending) != (self._busy_cells, self._pending):
            self._busy_cells, self._pending = running, pending
            self.redraw()

    def apply_filter(self) -> None:
        before = self.key
        cells = [c for c in self.cells if self.matches(f"{c.model} {c.variant} {c.suite}")]
        self._suites, self.rows = arrange(cells, self._placed)
        names = [(row.model, row.variant) for row in self.rows]
        was = before and (before.model, before.variant)
        is_own = [any(c.source == "local" for c in row.cells.values()) for row in self.rows]
        self._row = names.index(was) if was in names else is_own.index(True) if any(is_own) else 0
        if before and before.suite in self._suites:
            self._column = self._suites.index(before.suite)
        else:
            self._column = (
                min(map(self._suites.index, self.rows[self._row].cells)) if self.rows else 0
            )
        self._laid_out = None
        self.redraw()
        if self.key != before:
            self.post_message(self.Highlighted(by_user=False))

    def forget(self) -> None:
        self._laid_out = None
        self._strips.clear()

    @property
    def _layout_now(self) -> Layout:
        if self._laid_out is None:
            self._laid_out = lay_out(self._suites, self.rows, *self.room)
        return self._laid_out

    def extent(self) -> tuple[int, int]:
        return len(self.rows), max(1, (self.room[1] - 1) // self._layout_now.form.height)

    def footnote(self) -> str:
        total, shown = self.extent()
        later = len(self._suites) - self._shown_columns().stop
        parts = [
            f"by {self._order_name}" if self._order else "",
            f"◂ {self._first_column} more" if self._first_column else "",
            f"{self._row + 1} of {total}" if total > shown else "",
            f"{later} more ▸" if later else "",
        ]
        return joined(*parts).plain

    def _shown_columns(self) -> range:
        layout = self._layout_now
        room = self.room[0] - layout.label - layout.total
        first = min(self._first_column, self._column)
        if sum(layout.columns) <= room:
            first = 0
        while first < self._column and sum(layout.columns[first : self._column + 1]) > room:
            first += 1
        last = min(self._column + 1, len(layout.columns))
        while last < len(layout.columns) and sum(layout.columns[first : last + 1]) <= room:
            last += 1
        self._first_column = first
        return range(first, last)

    def inside(self, width: int, height: int) -> list[Strip]:
        if not self.rows:
            return self.placeholder(self.empty)
        self.keep_in_view(self._row)
        columns = self._shown_columns()
        known, self._strips = self._strips, {}
        lines = [self._header(columns)]
        for index in range(self.top, min(len(self.rows), self.top + self.extent()[1])):
            blocks = [self._label(index, known), *(self._cell(index, c, known) for c in columns)]
            lines += [Strip.join(parts) for parts in zip(*blocks, strict=True)]
        return lines[:height]

    def _header(self, columns: range) -> Strip:
        layout = self._layout_now
        line = Text(" " * layout.label).append_text(fit(safe_line("total", QUIET), layout.total))
        for column in columns:
            name = safe_line(self._suites[column], "bold" if column == self._column else QUIET)
            line.append(" " * PADDING).append_text(fit(name, layout.columns[column] - PADDING))
        return self.strip(line)

    def _label(self, index: int, known: dict[tuple[object, ...], list[Strip]]) -> list[Strip]:
        row, layout, here = self.rows[index], self._layout_now, index == self._row
        dates = [cell.measured_at for cell in row.cells.values() if cell.source == "shipped"]
        key = (row.model, row.variant, *dates, repr(row.total), *layout[:3], here)
        if key not in known:
            lines = label_lines(row, layout.form.height, layout.label - 1)
            lines[0].stylize("bold" if here else "")
            fitted = [
                Text.assemble(fit(name, layout.label - 1, middle=True), " ", fit(t, layout.total))
                for name, t in zip(lines, total_lines(row, layout.form), strict=True)
            ]
            known[key] = [self.strip(line) for line in fitted]
        return self._strips.setdefault(key, known[key])

    def _cell(
        self, index: int, column: int, known: dict[tuple[object, ...], list[Strip]]
    ) -> list[Strip]:
        row, suite, layout = self.rows[index], self._suites[column], self._layout_now
        cell, width = row.cells.get(suite), layout.columns[column]
        running = (row.model, suite, row.variant) in self._busy_cells
        state = "running" if running else "unmeasured" if self._pending else None
        key = (repr(cell), state, layout.form, width)
        if key not in known:
            lines = self._cell_lines(cell, state, width - PADDING)
            known[key] = [self.strip(Text.assemble(" " * PADDING, line)) for line in lines]
        strips = self._strips.setdefault(key, known[key])
        here = (index, column) == (self._row, self._column)
        return [self.highlighted(strip) for strip in strips] if here else strips

    def _cell_lines(self, cell: Cell | None, state: str | None, width: int) -> list[Text]:
        form = self._layout_now.form
        lines = form.lines(cell, state) if cell else [Text("-", QUIET), Text()][: form.height]
        # Half a trial's name tells nothing, and the pane below has them all.
        if cell and 0 < cell_failures(cell).cell_len <= width - lines[0].cell_len - 3:
            lines[0] = Text.assemble(lines[0], "  ", cell_failures(cell))
        return [fit(line, width) for line in lines]

    def _go(self, row: int, column: int) -> None:
        if self.rows:
            self._row = max(0, min(row, len(self.rows) - 1))
            self._column = max(0, min(column, len(self._suites) - 1))
            self.redraw()
            self.post_message(self.Highlighted(by_user=True))

    def action_move(self, by: int) -> None:
        self._go(self._row + by, self._column)

    def action_sideways(self, by: int) -> None:
        self._go(self._row, self._column + by)

    def action_select(self) -> None:
        if self.current:
            self.post_message(self.Selected())

    def action_copy(self) -> None:
        if cell := self.current:
            name = model_text(cell.model, cell.variant, scripted=cell.scripted)
            text = joined(name, cell.suite, cell_text(cell), ", ".join(cell.failed_cases))
            self.dashboard.copy(text.plain, "the cell")

    def on_click(self, event: events.Click) -> None:
        layout, column = self._layout_now, self._column
        edge = layout.label + layout.total + 2
        for shown in self._shown_columns():
            column = shown if event.x >= edge else column
            edge += layout.columns[shown]
        self._go(self.top + (event.y - 2) // layout.form.height, column)
        if event.chain > 1:
            self.action_select()
