"""A query's result as a table, and one of its rows in full."""

from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from tauglich.engine.exports.tables import plain_value
from tauglich.engine.store.rows import QueryResult
from tauglich.tui.dashboard.screens import Page
from tauglich.tui.dashboard.widgets.columns import Column
from tauglich.tui.dashboard.widgets.table import RowTable
from tauglich.tui.dashboard.widgets.text_pane import TextPane
from tauglich.tui.display.marks import QUIET, verdict_style
from tauglich.tui.display.query_values import NULL, holds_numbers, value_line
from tauglich.tui.display.safe import heading, indented

_WELCOME = "Type a query and press Ctrl+J. Or pick a view or an example: Tab leads there."


class ResultTable(RowTable[int]):
    """Its rows are the numbers of the result's rows."""

    BINDINGS = [Binding("v", "view_row", "View row", id="sql.view_row")]

    def __init__(self) -> None:
        super().__init__(
            [], key=int, title="Result", empty=_WELCOME, search=self._searched, id="result"
        )
        self.result = QueryResult([], [], truncated=False)

    def show(self, result: QueryResult) -> None:
        self.set_rows(())
        self.set_filter("")
        self.result, self.empty = result, "No rows."
        self.set_columns(
            [
                Column(name, partial(self._cell, index), right=holds_numbers(result, index))
                for index, name in enumerate(result.columns)
            ]
        )
        self.set_rows(range(len(result.rows)))

    def _cell(self, column: int, row: int) -> Text:
        value = self.result.rows[row][column]
        line = value_line(value)
        if value is None:
            return Text.assemble((line, QUIET))
        is_verdict = self.result.columns[column] == "verdict"
        return Text.assemble((line, verdict_style(line) if is_verdict else ""))

    def _searched(self, row: int) -> str:
        return "\t".join(map(str, self.result.rows[row]))

    def _attempt_id(self, row: int) -> str | None:
        if "attempt_id" not in self.result.columns:
            return None
        value = self.result.rows[row][self.result.columns.index("attempt_id")]
        return value if isinstance(value, str) else None

    def action_select(self) -> None:
        if self.current is not None and (attempt_id := self._attempt_id(self.current)):
            among = dict.fromkeys(filter(None, map(self._attempt_id, self.rows)))
            self.dashboard.open_attempt(attempt_id, list(among))
        else:
            self.action_view_row()

    def action_view_row(self) -> None:
        if self.current is not None:
            self.app.push_screen(RowPage(self.result, self.current))

    def action_copy(self) -> None:
        if self.current is not None:
            values = map(plain_value, self.result.rows[self.current])
            self.dashboard.copy("\t".join(values), "the row")


class RowPage(Page):
    HELP = "One row of the result, with every value in full."

    def __init__(self, result: QueryResult, row: int) -> None:
        super().__init__("SQL", f"row {row + 1:,}")
        self._lines = []
        for name, value in zip(result.columns, result.rows[row], strict=True):
            shown = indented(NULL, QUIET) if value is None else indented(plain_value(value))
            self._lines += [heading(name), *shown]

    def body(self) -> ComposeResult:
        yield TextPane("Row")

    def on_mount(self) -> None:
        self.query_one(TextPane).show(self._lines)
