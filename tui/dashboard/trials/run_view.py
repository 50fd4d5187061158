"""One run, live: its matrix, its progress, what is in flight, and a stream."""

from dataclasses import replace
from typing import NamedTuple

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical

from tauglich.engine.analysis.ranking import Ranking, read_ranking
from tauglich.engine.store.rows import AttemptRow, Cell, NoticeRow, RunRow
from tauglich.tui.dashboard.screens import SideBySide
from tauglich.tui.dashboard.trials.attempt_pane import AttemptPane
from tauglich.tui.dashboard.trials.cell_browser import ROW_KEYS, CellBrowser
from tauglich.tui.dashboard.trials.grid import CellKey, MatrixGrid
from tauglich.tui.dashboard.trials.progress import context_lines, progress_line, spend_text
from tauglich.tui.dashboard.trials.run_lists import Event, Feed, InFlightList, read_feed
from tauglich.tui.dashboard.widgets.bars import Bar, Lines
from tauglich.tui.dashboard.widgets.table import RowTable
from tauglich.tui.display.marks import joined
from tauglich.tui.display.runs import resumable


class _WatchedRun(NamedTuple):
    run: RunRow
    cells: list[Cell]
    ranking: Ranking
    feed: list[Event]


class RunView(CellBrowser):
    HELP = """
    The models and tools of one run. Its cells pool earlier attempts too, as the matrix does; ▸
    marks a cell with work in flight. Under the progress bar, each endpoint shows how many of its
    slots are busy, and why it has that many.

    The stream follows the row under the cursor in either list. The run has a process of its own,
    so it goes on when the dashboard or the connection ends.
    """
    BINDINGS = [
        *(replace(key, show=False) for key in ROW_KEYS),  # The run's own keys need the room.
        Binding("s", "stop", "Stop", id="stop", tooltip="Stop the run"),
        Binding("R", "resume", "Resume", id="resume", tooltip="Finish what is not measured"),
        Binding("w", "next_run", "Next run", id="next_run", tooltip="Watch the next live run"),
        Binding("a", "all", "All models", id="all", tooltip="Show every model and tool"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.run_row: RunRow | None = None
        self.flights, self.feed = InFlightList(), Feed()
        self.stream = AttemptPane(id="stream")
        self._progress, self._context_lines = Bar(), Lines()
        self._most_in_flight = 2  # The list only grows, so that the panes hold still.
        self._telling: AttemptRow | None = None
        self._adopted: str | None = None  # The run shown for want of a chosen one.
        self._keys_for: tuple[str, ...] = ()
        self._browsing = False  # The user's attention is on the matrix.

    def compose(self) -> ComposeResult:
        yield from (self._progress, self._context_lines, self.recommendation, self.grid)
        lists = Vertical(self.flights, self.feed, id="lists")
        yield SideBySide(lists, self.stream, self.cell_pane, id="below")

    @property
    def scope(self) -> str | None:
        return self.run_row.run_id if self.run_row else None

    def reload(self) -> None:
        if (run_id := self.dashboard.watched_run) is None:
            self.read(lambda history: history.runs(limit=1), self._adopt)
            return
        self.read(
            lambda history: _WatchedRun(
                history.run(run_id),
                history.matrix(run_id),
                read_ranking(history, run_id),
                read_feed(history, run_id),
            ),
            self._show,
        )

    def _adopt(self, latest: list[RunRow]) -> None:
        if latest and self.dashboard.watched_run is None:
            self._adopted = next(iter(self.dashboard.activity.live), latest[0].run_id)
            self.dashboard.watched_run = self._adopted
            self.reload()
        elif not latest:
            self.grid.empty = "There is no run yet. n starts one."
            self.grid.redraw()

    def _show(self, watched: _WatchedRun) -> None:
        run, cells, ranking, feed = watched
        if run.run_id != self.dashboard.watched_run:
            return
        before, self.run_row = self.run_row, run
        self.grid.empty = "This run has no tool trials. Its prompts fill in under Packs."
        is_same = before is not None and before.run_id == run.run_id
        self.show_matrix(cells, ranking, hold=is_same and run.state == "running")
        packs = set(run.suites) - {cell.suite for cell in cells}
        self.grid.set_title(joined(run.run_id[:8], "also see Packs" if packs else "", run.label))
        self.feed.scripted = self.flights.scripted = {c.model for c in cells if c.scripted}
        self.feed.show(feed)
        if before is None or (before.run_id, before.state) != (run.run_id, run.state):
            self.set_class(run.state == "running", "-live")
            self.tick()
        if (offered := (run.run_id, run.state, *self.dashboard.activity.live)) != self._keys_for:
            self._keys_for = offered
            self.refresh_bindings()
        self.read_cell()
        self.stream.follower.reload()
        just_chosen = run.run_id not in (before and before.run_id, self._adopted)
        if just_chosen and packs and not cells and self.display:
            self.dashboard.show_view("Packs")

    def tick(self) -> None:
        if (run := self.run_row) is None:
            return
        live = run.state == "running"
        status = self.dashboard.activity.statuses.get(run.run_id) if live else None
        in_flight = status.in_flight if status else []
        self._progress.show(progress_line(run, status, self.size.width), spend_text(run, status))
        self._context_lines.show(context_lines(run, status, self.size.width - 2))
        self.grid.set_progress({CellKey(f.model, f.suite, f.variant) for f in in_flight}, live)
        self.flights.show(in_flight)
        self._most_in_flight = max(self._most_in_flight, len(in_flight))
        self.flights.styles.height = self._most_in_flight + 2
        self._aim_stream()
        if self.stream.display:
            self.stream.follower.tick()

    def cell_read(self, telling: AttemptRow | None) -> None:
        self._telling = telling
        self._aim_stream()

    def _aim_stream(self) -> None:
        """The stream shows what the user attends to, and stays put while it is being read."""
        live = self.run_row is not None and self.run_row.state == "running"
        on_cell = self.cell_pane.has_focus or (self.grid.has_focus and (self._browsing or not live))
        if self.screen.focused and on_cell != self.has_class("-on-cell"):
            self.set_class(on_cell, "-on-cell")
            self.call_after_refresh(self.read_cell)
        if self.stream.has_focus and self.stream.follower.attempt_id:
            return
        here = (f for f in self.flights.rows if (f.model, f.suite, f.variant) == self.grid.key)
        target = (next(here, self._telling) if on_cell else None) or self.flights.current
        if target is not None and not self.feed.has_focus:
            self.stream.follow(target.attempt_id)
        elif event := self.feed.current:
            note = event.what.text if isinstance(event.what, NoticeRow) else ""
            self.stream.follow(event.what.attempt_id, otherwise=note)

    def on_matrix_grid_highlighted(self, event: MatrixGrid.Highlighted) -> None:
        self._browsing |= event.by_user
        self._aim_stream()

    @on(RowTable.Highlighted)
    @on(events.DescendantFocus)
    def _attention_moved(self) -> None:
        self._aim_stream()

    def on_row_table_selected(self, event: RowTable.Selected) -> None:
        if attempt_id := self._attempt_under(event.control):
            self.dashboard.open_attempt(attempt_id)

    def _attempt_under(self, focused: object) -> str | None:
        if focused is self.feed:
            return self.feed.current.what.attempt_id if self.feed.current else None
        if focused is self.flights:
            return self.flights.current.attempt_id if self.flights.current else None
        return self.stream.follower.attempt_id

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        run, live = self.run_row, self.dashboard.activity.live
        return {
            "stop": run is not None and run.state == "running",
            "resume": run is not None and resumable(run),
            "next_run": any(run_id != self.scope for run_id in live),
            "rerun": run is not None,
        }.get(action, True)

    def action_rerun(self) -> None:
        if self.grid.has_focus or self.cell_pane.has_focus:
            super().action_rerun()
        elif attempt_id := self._attempt_under(self.screen.focused):
            self.dashboard.rerun([attempt_id])

    def action_stop(self) -> None:
        if self.scope:
            self.dashboard.run_control.ask_to_stop(self.scope)

    def action_resume(self) -> None:
        if self.scope:
            self.dashboard.run_control.resume(self.scope)

    def action_next_run(self) -> None:
        if live := self.dashboard.activity.live:
            position = live.index(self.scope) if self.scope in live else -1
            self.dashboard.watch_run(live[(position + 1) % len(live)])

    def action_all(self) -> None:
        self.dashboard.show_view("Matrix")
