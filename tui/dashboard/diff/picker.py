"""Chooses one side of a comparison: a run, or one of its variants or models."""

from collections.abc import Callable

from textual.app import ComposeResult

from tauglich.engine.analysis.diff import Side, sides_within
from tauglich.engine.store.rows import RunRow
from tauglich.tui.dashboard.screens import Page
from tauglich.tui.dashboard.widgets.table import Column, RowTable
from tauglich.tui.display.figures import moment
from tauglich.tui.display.runs import run_state, run_tally


class SidePicker(Page):
    HELP = """
    Enter takes the whole run. Tab leads to its variants or models, of which Enter takes one. To
    compare two of them, choose one as the side before and the other as the side after.
    """

    def __init__(self, label: str, current: Side, then: Callable[[Side], None]) -> None:
        super().__init__("Diff", f"Choose the side {label.lower()}")
        self._current, self._then = current, then
        columns: list[Column[RunRow]] = [
            Column("run", lambda run: run.run_id[:8]),
            Column("started", lambda run: moment(run.started_at)),
            Column("state", run_state, needs=100),
            Column("results", run_tally),
            Column("what", lambda run: run.label, flex=1),
        ]
        self.runs = RowTable(columns, lambda run: run.run_id, title="Runs", id="runs")
        part: Column[Side] = Column("", lambda side: side.variant or side.model or "", flex=1)
        self.parts = RowTable([part], lambda side: side, title="Or a part of it", classes="below")

    def body(self) -> ComposeResult:
        yield from (self.runs, self.parts)

    def reload(self) -> None:
        self.read(lambda history: history.runs(), self._show_runs)

    def _show_runs(self, runs: list[RunRow]) -> None:
        first_time = not self.runs.rows
        self.runs.set_rows(runs)
        if first_time:
            self.runs.move_to(self._current.run_id)

    def on_row_table_highlighted(self, event: RowTable.Highlighted) -> None:
        if event.control is self.runs and (run := self.runs.current):
            self.parts.set_rows([])
            self.read(lambda history: sides_within(history, Side(run.run_id)), self.parts.set_rows)

    def on_row_table_selected(self, event: RowTable.Selected) -> None:
        self._then(Side(event.row.run_id) if event.control is self.runs else event.row)
        self.app.pop_screen()
