"""The answers that a person should check, with the one under the cursor as all judges saw it."""

from textual import on
from textual.app import ComposeResult

from tauglich.engine.store.review import ReviewRow, review_queue
from tauglich.tui.dashboard.packs.answer_panes import AnswerPanes
from tauglich.tui.dashboard.packs.answers import Answer, answer_of
from tauglich.tui.dashboard.packs.grade_page import GRADE, GradePage
from tauglich.tui.dashboard.packs.results import PackResults, PackTab
from tauglich.tui.dashboard.widgets.table import Column, RowTable
from tauglich.tui.display.marks import joined, model_text
from tauglich.tui.display.overrulings import concern_text, votes_text

_COLUMNS: list[Column[ReviewRow]] = [
    Column("why", concern_text),
    Column("prompt", lambda row: row.case_id),
    Column("model", lambda row: model_text(row.model, row.variant), flex=1, middle=True),
    Column("judges", votes_text),
    Column("flag", lambda row: row.flags[0].text if row.flags else "", flex=2, needs=120),
]


class ReviewTab(PackTab):
    BINDINGS = [GRADE]

    def __init__(self) -> None:
        super().__init__()
        self._table = RowTable(
            _COLUMNS,
            # Once it is graded, a row moves to the end, and the cursor stays for the next one.
            lambda row: (row.attempt_id, row.concern == "graded"),
            title="Review",
            empty="No answer waits for a review. Red flags and disputes among judges come here.",
            id="review",
        )
        self._panes = AnswerPanes()

    def compose(self) -> ComposeResult:
        yield self._table
        yield self._panes

    def show(self, board: PackResults) -> None:
        super().show(board)
        run_id, pack, _ = board.scope
        self.read(lambda history: review_queue(history, run_id, pack), self._listed)

    def _listed(self, queue: list[ReviewRow]) -> None:
        waiting = sum(row.concern != "graded" for row in queue)
        self._table.set_title(joined("Review", f"{waiting:,} waiting" if queue else ""))
        self._table.set_rows(queue)
        self._describe()

    @on(RowTable.Highlighted)
    def _describe(self) -> None:
        if row := self._table.current:
            self.read(lambda history: answer_of(history.attempt(row.attempt_id)), self._arrived)
        else:
            self._panes.show(None)

    def _arrived(self, answer: Answer) -> None:
        if (row := self._table.current) and row.attempt_id == answer.detail.attempt.attempt_id:
            self._panes.show(answer)

    @on(RowTable.Selected)
    def _open(self, event: RowTable.Selected) -> None:
        among = [row.attempt_id for row in self._table.rows]
        self.dashboard.open_attempt(event.row.attempt_id, among)

    def action_overrule(self) -> None:
        if row := self._table.current:
            self.app.push_screen(GradePage(row.attempt_id))
