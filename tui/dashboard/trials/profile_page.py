"""One cell under its conditions."""

from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from tauglich.engine.analysis.profile import Profile
from tauglich.engine.store.rows import StressedRow
from tauglich.tui.dashboard.screens import Page
from tauglich.tui.dashboard.trials.grid import CellKey
from tauglich.tui.dashboard.trials.side_by_side_page import SideBySidePage
from tauglich.tui.dashboard.trials.trial_details import profile_of
from tauglich.tui.dashboard.widgets.table import Column, RowTable
from tauglich.tui.dashboard.widgets.text_pane import TextPane
from tauglich.tui.display.marks import QUIET, joined, model_text
from tauglich.tui.display.profile import profile_table, sentence_text, stressed_result
from tauglich.tui.display.safe import safe_line

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

_NONE_YET = "No trial of this cell has run under a condition. n starts a run, and offers them."

_Found = tuple[Profile | None, list[StressedRow]]


class ProfilePage(Page):
    HELP = """
    Each trial under each condition, on the seeds of its plain attempts. `n/a` is a condition that
    does not apply to the trial, and `skipped` a trial that did not pass plainly. Neither costs
    anything. Enter shows the plain and the stressed attempt side by side.
    """
    BINDINGS = [Binding("r", "rerun", "Re-run", id="rerun", tooltip="Re-run on today's files")]

    def __init__(self, key: CellKey, run_id: str | None) -> None:
        super().__init__(
            "Profile", model_text(key.model, key.variant), safe_line(key.suite, "bold")
        )
        self._key, self._run_id = key, run_id
        self._summary = TextPane("Profile", id="profile")
        self._summary.can_focus = False
        self._detail = TextPane("Why", id="stressed-why")
        columns: list[Column[StressedRow]] = [
            Column("trial", lambda row: row.case_id),
            Column("condition", lambda row: row.condition),
            Column("result", stressed_result),
            Column("why", _why, width=10, flex=1),
        ]
        self.rows = RowTable(
            columns, lambda row: (row.case_id, row.condition), title="Trials", id="stressed"
        )

    def body(self) -> ComposeResult:
        yield from (self._summary, self.rows, self._detail)

    def reload(self) -> None:
        self.read(self._read, self._show)

    def _read(self, history: "History") -> _Found:
        rows = history.stressed(*self._key, self._run_id)
        return profile_of(history, self._key, self._run_id), rows

    def _show(self, found: _Found) -> None:
        profile, rows = found
        self.rows.set_rows(rows)
        if profile is None:
            self._summary.show([Text(_NONE_YET)])
            return
        header, [scores] = profile_table([profile])
        pairs = zip(header[1:], scores[1:], strict=True)
        each = (joined(safe_line(name, QUIET), score, between=" ") for name, score in pairs)
        unbroken = [Text("\N{NO-BREAK SPACE}").join(text.split(" ")) for text in each]
        self._summary.show([sentence_text(profile), Text("   ").join(unbroken)], keep=True)

    def on_row_table_highlighted(self) -> None:
        row = self.rows.current
        self._detail.show([safe_line(row.reason, limit=1000)] if row else [])

    def on_row_table_selected(self, event: RowTable.Selected) -> None:
        row: StressedRow = event.row
        if row.attempt_id is None:
            self.dashboard.tell(f"There is no attempt: {row.reason or 'it is not measured yet'}.")
            return
        sides = {"Plain": row.plain_attempt_id, f"Under {row.condition}": row.attempt_id}
        path = ("Profile", model_text(row.model, row.variant), f"{row.suite}:{row.case_id}")
        note = joined(stressed_result(row), row.weakness or "")
        self.app.push_screen(SideBySidePage(path, note, sides))

    def action_rerun(self) -> None:
        if row := self.rows.current:
            self.dashboard.rerun([row.attempt_id] if row.attempt_id else [])


def _why(row: StressedRow) -> Text:
    return safe_line(row.weakness or ("" if row.standing == "passed" else row.reason), QUIET)
