"""Runs the user's queries, beside the app's own reads and never in their way."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical

from tauglich.engine.exports.tables import export_query
from tauglich.engine.store.rows import QueryResult
from tauglich.engine.store.sandbox import Cancel
from tauglich.engine.text import counted
from tauglich.tui.dashboard.screens import View
from tauglich.tui.dashboard.sql.editor import SqlEditor
from tauglich.tui.dashboard.sql.recent import recent_queries, remember_query
from tauglich.tui.dashboard.sql.results import ResultTable
from tauglich.tui.dashboard.sql.side_lists import SideList, example_items, recent_items, view_items
from tauglich.tui.dashboard.widgets.table import RowTable
from tauglich.tui.dashboard.widgets.text_pane import TextPane
from tauglich.tui.display.figures import clock, duration
from tauglich.tui.display.marks import BAD
from tauglich.tui.display.safe import safe

Result = TypeVar("Result")

SHOWN_ROWS = 10_000
_WIDE_PREVIEW = 100


@dataclass
class _Job:
    doing: str
    cancel: Cancel = field(default_factory=Cancel)
    started: float = field(default_factory=time.monotonic)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started


class SqlView(View):
    HELP = (
        "Read-only DuckDB SQL over the history, live runs included. Ctrl+J runs the query, or "
        "the selected part of it, and Esc cancels. Enter on a row with an attempt_id opens that "
        "attempt. While the editor has the focus, letters and digits are text: Esc leaves it."
    )
    BINDINGS = [
        Binding("escape", "cancel", "Cancel", priority=True, id="sql.cancel"),
        Binding("ctrl+j,ctrl+enter,f5", "run", "Run", id="sql.run"),
        Binding("ctrl+s", "export", "Export", id="sql.export"),
        Binding("ctrl+r", "recent", "Recent", id="sql.recent"),
        Binding("e,i", "edit", "Edit query", id="sql.edit"),
        Binding("ctrl+b", "sidebar", "Sidebar", id="sql.sidebar"),
        Binding("J", "scroll_note(3)", "Scroll the preview down", show=False, id="sql.down"),
        Binding("K", "scroll_note(-3)", "Scroll the preview up", show=False, id="sql.up"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._editor = SqlEditor()
        self._table = ResultTable()
        self._note = TextPane(id="note")
        self._recent = SideList("Recent", "None yet.")
        self._job: _Job | None = None
        self._shown_query: str | None = None
        self._error: str | None = None

    def compose(self) -> ComposeResult:
        with Horizontal():
            yield Vertical(self._editor, self._table, self._note, classes="column")
            yield Vertical(SideList("Views"), SideList("Examples"), self._recent, id="shelves")

    def on_mount(self) -> None:
        self._note.display = False
        self.query_one("#views", SideList).set_rows(view_items())
        self.query_one("#examples", SideList).set_rows(example_items())
        self.in_thread(partial(recent_queries, self.dashboard.home), self._show_recent)

    def on_unmount(self) -> None:
        if self._job:
            self._job.cancel.cancel()

    def tick(self) -> None:
        job = self._job
        busy = f"{job.doing} {clock(job.seconds)} · Esc cancels" if job else ""
        if busy != (self._editor.border_subtitle or ""):
            self._editor.border_subtitle = busy

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        available = {"cancel": self._job is not None, "export": self._shown_query is not None}
        return available.get(action, True)

    def action_run(self) -> None:
        if not (query := self._editor.statement):
            return
        app = self.dashboard

        def run(cancel: Cancel) -> QueryResult:
            return app.history.query(query, SHOWN_ROWS, cancel)

        def remember() -> list[str]:
            remember_query(app.home, query)
            return recent_queries(app.home)

        self._start("running", run, partial(self._show_result, query))
        self.in_thread(remember, self._show_recent)

    def _start(
        self, doing: str, work: Callable[[Cancel], Result], then: Callable[[Result, float], None]
    ) -> None:
        """One job at a time: a new one cancels the old, whose end is then ignored."""
        if self._job:
            self._job.cancel.cancel()
        job = _Job(doing)
        self._set_job(job)

        def done(result: Result) -> None:
            if job is self._job:
                self._set_job(None)
                then(result, job.seconds)

        def failed(message: str) -> None:
            if job is self._job:
                self._set_job(None)
                self._error = message
                self._show_outcome()

        self.in_thread(partial(work, job.cancel), done, failed)

    def _set_job(self, job: _Job | None) -> None:
        self._job = job
        self.tick()
        self.refresh_bindings()

    def action_cancel(self) -> None:
        if self._job:
            self._job.cancel.cancel()

    def _show_result(self, query: str, result: QueryResult, seconds: float) -> None:
        self._shown_query, self._error = query, None
        rows = counted(len(result.rows), "row")
        extent = f"The first {rows} (an export has all)" if result.truncated else rows
        self._table.show(result)
        self._table.set_title(f"{extent} · {duration(seconds * 1000)}")
        self._show_outcome()
        self.refresh_bindings()

    def _show_recent(self, queries: list[str]) -> None:
        self._recent.set_rows(recent_items(queries))
        if queries and not self._recent.has_focus:
            self._recent.move_to(queries[0])

    def _show_outcome(self) -> None:
        if self._error is not None:
            self._note.set_title(Text.assemble(("✗ Error", BAD)))
            self._note.show([safe(self._error)])
        self._bring_up(self._table if self._error is None else self._note)

    def _bring_up(self, pane: ResultTable | TextPane) -> None:
        other = self._note if pane is self._table else self._table
        pane.display = True
        if other.has_focus:
            self.screen.set_focus(pane)
        other.display = False

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(event.widget, SideList):
            self._preview(event.widget)
        elif event.widget is self._editor:
            self._show_outcome()

    @on(RowTable.Highlighted, "SideList")
    def _shelf_moved(self, event: RowTable.Highlighted) -> None:
        if isinstance(event.table, SideList) and event.table.has_focus:
            self._preview(event.table)

    def _preview(self, shelf: SideList) -> None:
        if item := shelf.current:
            self._note.set_title(item.label)
            self._note.show(item.preview(wide=self._editor.outer_size.width >= _WIDE_PREVIEW))
            self._bring_up(self._note)

    @on(RowTable.Selected, "SideList")
    def _take_from_shelf(self, event: RowTable.Selected) -> None:
        self._editor.put(event.row.query)
        self._editor.focus()
        self.action_run()

    def action_scroll_note(self, by: int) -> None:
        self._note.action_move(by)

    def action_edit(self) -> None:
        self._editor.focus()

    def action_recent(self) -> None:
        self.query_one("#shelves").display = True
        self._recent.focus()

    def action_sidebar(self) -> None:
        shelves = self.query_one("#shelves")
        if shelves.has_focus_within:
            self._editor.focus()
        shelves.display = not shelves.display

    def action_export(self) -> None:
        self.dashboard.ask("Export to (.csv, .json, .parquet)", self._export_to, "result.csv")

    def _export_to(self, name: str) -> None:
        if not name.strip():
            return
        path = Path(os.path.expanduser(name.strip())).absolute()  # noqa: PTH111 (never raises)
        if os.path.lexists(path):
            export = partial(self._export, path)
            self.dashboard.confirm(f"Replace {path.name}?", str(path), then=export, yes="Replace")
        else:
            self._export(path)

    def _export(self, path: Path) -> None:
        app, query = self.dashboard, self._shown_query or ""

        def done(_: None, seconds: float) -> None:
            self._error = None
            self._show_outcome()
            app.tell(f"Wrote {path}")

        self._start(
            "exporting", lambda cancel: export_query(app.history, query, path, cancel), done
        )
