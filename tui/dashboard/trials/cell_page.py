"""The trials of one cell."""

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from tauglich.engine.runs.live import InFlight
from tauglich.engine.store.rows import Cell
from tauglich.tui.dashboard.screens import DESCRIBE, Page, SideBySide
from tauglich.tui.dashboard.trials.attempt_pane import AttemptPane, flight_state
from tauglich.tui.dashboard.trials.grid import CellKey
from tauglich.tui.dashboard.trials.trial_details import TrialDetails, gather, trial_lines
from tauglich.tui.dashboard.widgets.table import Column, RowTable
from tauglich.tui.dashboard.widgets.text_pane import TextPane
from tauglich.tui.display.cells import trial_provenance, trial_result, trial_verdict
from tauglich.tui.display.figures import count, money
from tauglich.tui.display.marks import QUIET, joined, model_text, verdict_text
from tauglich.tui.display.safe import safe_line


class CellPage(Page):
    HELP = """
    A trial passes only if all its pooled attempts passed; 2/3 means that two of three did. Steps
    and cost are means. Enter opens the attempt in flight, or else the one that explains the
    result.
    """
    BINDINGS = [
        Binding("r", "rerun", "Re-run", id="rerun", tooltip="Re-run on today's files"),
        Binding("e", "edit", "Edit", id="edit", tooltip="Open the trial in $EDITOR"),
        DESCRIBE,
    ]

    def __init__(self, cell: Cell, run_id: str | None, known: list[TrialDetails]) -> None:
        """With trials that are `known` already, the first frame is the finished one."""
        model = model_text(cell.model, cell.variant, scripted=cell.scripted)
        super().__init__("Run" if run_id else "Matrix", model, safe_line(cell.suite, "bold"))
        self._key = CellKey(cell.model, cell.suite, cell.variant)
        self._run_id = run_id
        self._in_flight: dict[str, InFlight] = {}
        self._detailed = ""
        self._detail = TextPane(id="trial")
        self._preview = AttemptPane(id="preview")
        columns: list[Column[TrialDetails]] = [
            Column("trial", lambda found: found.trial.case_id),
            Column("result", self._result),
            Column("steps", _steps, right=True),
            Column("cost", _cost, right=True),
            Column("why", self._why, width=10, flex=1),
        ]
        self.trials = RowTable(columns, lambda found: found.trial.case_id, title="Trials")
        self.trials.styles.height = cell.total + cell.unmeasured + 3
        self._known = known

    def body(self) -> ComposeResult:
        yield self.trials
        yield SideBySide(self._detail, self._preview, classes="row")

    def on_mount(self) -> None:
        if self._known:
            self._show(self._known)

    def _result(self, found: TrialDetails) -> Text:
        running = found.trial.case_id in self._in_flight and not found.trial.attempts
        return verdict_text("running") if running else trial_result(found.trial)

    def _why(self, found: TrialDetails) -> Text:
        if flight := self._in_flight.get(found.trial.case_id):
            return joined("in flight", flight_state(flight))
        passed = trial_verdict(found.trial) == "pass"
        reason = "" if passed or found.telling is None else found.telling.reason
        return joined(trial_provenance(found.trial), safe_line(reason, QUIET))

    def reload(self) -> None:
        self.read(lambda history: gather(history, self._key, self._run_id), self._show)

    def _show(self, trials: list[TrialDetails]) -> None:
        first_time = not self.trials.rows and not self._detailed
        self.trials.styles.height = len(trials) + 3
        self.trials.set_rows(trials)
        failing = (found.trial for found in trials if found.trial.attempts > found.trial.passes)
        if first_time and (trial := next(failing, None)):
            self.trials.move_to(trial.case_id)

    def tick(self) -> None:
        flights = (flight for _, flight in self.dashboard.activity.flights())
        here = {f.case_id: f for f in flights if (f.model, f.suite, f.variant) == self._key}
        if here != self._in_flight:
            self._in_flight = here
            self.trials.forget()
            self.trials.redraw()
            self._aim_preview()
        self._preview.follower.tick()

    def _aim_preview(self) -> None:
        if (found := self.trials.current) and self._preview.display:
            attempt = self._in_flight.get(found.trial.case_id) or found.telling
            self._preview.follow(attempt.attempt_id if attempt else None, "No attempt yet.")

    def on_resize(self) -> None:
        self.call_after_refresh(self._aim_preview)

    def on_row_table_highlighted(self) -> None:
        if found := self.trials.current:
            self._detail.set_title(found.trial.case_id)
            self._detail.show(trial_lines(found), keep=found.trial.case_id == self._detailed)
            self._detailed = found.trial.case_id
            self._aim_preview()

    def on_row_table_selected(self, event: RowTable.Selected) -> None:
        found: TrialDetails = event.row
        pooled = [attempt.attempt_id for attempt in found.attempts]
        if flight := self._in_flight.get(found.trial.case_id):
            self.dashboard.open_attempt(flight.attempt_id, [flight.attempt_id, *pooled])
        elif found.telling:
            self.dashboard.open_attempt(found.telling.attempt_id, pooled)
        else:
            self.dashboard.tell("This trial has no attempt yet.")

    def action_rerun(self) -> None:
        if found := self.trials.current:
            self.dashboard.rerun([found.telling.attempt_id] if found.telling else [])

    def action_describe(self) -> None:
        if found := self.trials.current:
            self.dashboard.describe([found.telling.attempt_id] if found.telling else [])

    def action_edit(self) -> None:
        if found := self.trials.current:
            trial = found.trial
            self.dashboard.edit(trial.file, trial.line, trial.case_id)


def _steps(found: TrialDetails) -> str:
    return count(found.trial.steps) if found.trial.attempts else ""


def _cost(found: TrialDetails) -> str:
    return money(found.trial.cost_usd) if found.trial.attempts else ""
