"""The grid, with the answer under its cursor and what can be done with that prompt."""

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding

from tauglich.engine.records import AGENT_VARIANT
from tauglich.engine.runs.live import InFlight, read_live_transcript
from tauglich.engine.runs.orders import NewRun
from tauglich.engine.store.layout import run_folder
from tauglich.engine.text import counted, excerpt
from tauglich.tui.dashboard.packs.answer_panes import AnswerPanes
from tauglich.tui.dashboard.packs.answers import Answer, read_answer
from tauglich.tui.dashboard.packs.compare_page import compare
from tauglich.tui.dashboard.packs.grade_page import GRADE, GradePage
from tauglich.tui.dashboard.packs.grid import PromptGrid, Spot
from tauglich.tui.dashboard.packs.results import PackResults, PackTab
from tauglich.tui.display.answer import QUOTED
from tauglich.tui.display.figures import money
from tauglich.tui.display.marks import ACCENT, DOUBT, QUIET, joined
from tauglich.tui.display.safe import heading, indented, safe_line


class GridTab(PackTab):
    BINDINGS = [
        Binding("r", "rerun", "Re-run", id="rerun", tooltip="Ask this prompt once more"),
        Binding("d", "compare", "Side by side", id="packs.compare"),
        Binding("e", "edit", "Edit", show=False, id="edit"),
        GRADE,
    ]

    def __init__(self) -> None:
        super().__init__()
        self._grid = PromptGrid()
        self._panes = AnswerPanes(title="")
        self._flights: dict[Spot, tuple[str, InFlight]] = {}
        self._answer: Answer | None = None
        self._shown: Spot | None = None

    def compose(self) -> ComposeResult:
        yield self._grid
        yield self._panes

    def show(self, board: PackResults) -> None:
        super().show(board)
        self._grid.show(board)
        self._describe()

    def tick(self) -> None:
        scope, before = self.board.scope, self._flights
        self._flights = {
            ((flight.model, flight.variant), flight.case_id): (run_id, flight)
            for run_id, flight in self.dashboard.activity.flights()
            if (flight.kind, flight.suite) == ("prompt", scope.pack)
            and scope.run_id in (None, run_id)
        }
        self._grid.set_busy(set(self._flights))
        if self._grid.spot in self._flights or self._grid.spot in before:
            self._describe()

    @on(PromptGrid.Moved)
    def _describe(self) -> None:
        spot, judge = self._grid.spot, self.board.scope.judge
        attempts = self.board.attempts(*spot) if spot else []
        if spot in self._flights:
            self._stream(spot)
        elif spot and attempts:
            self.read(
                lambda history: (spot, read_answer(history, attempts[0], judge)), self._arrived
            )
        else:
            self._answer = None
            note = Text("Not answered so far. r asks the model." if spot else "", QUIET)
            self._fill(spot, spot[1] if spot else "", [note], [])

    def _stream(self, spot: Spot) -> None:
        run_id, flight = self._flights[spot]
        entries = read_live_transcript(run_folder(self.dashboard.home, run_id), flight.attempt_id)
        lines = [safe_line(flight.waiting, DOUBT)] if flight.waiting else []
        for reply in (entry for entry in entries or () if entry.kind == "reply"):
            lines += indented(reply.reasoning, QUIET) if reply.reasoning else []
            lines += indented(reply.text)
        self._answer = None
        self._fill(spot, joined(spot[1], Text("▸ answering", ACCENT)), lines, [], follow=True)

    def _arrived(self, found: tuple[Spot, Answer]) -> None:
        spot, answer = found
        if spot != self._grid.spot or spot in self._flights:
            return
        before, self._answer, cell = self._answer, answer, self.board.cells[spot]
        title = joined(
            heading(f"{cell.case_id} {excerpt(answer.detail.case.title, self.size.width // 4)}"),
            money(cell.cost_usd, "cost unknown") if cell.answered else "",
            f"worst of {counted(cell.answered, 'answer')}" if cell.answered > 1 else "",
        )
        self._fill(spot, title, answer.text, answer.grading)
        if before is None or before.detail != answer.detail:
            self._panes.text.reveal(QUOTED)

    def _fill(
        self,
        spot: Spot | None,
        title: str | Text,
        text: list[Text],
        grading: list[Text],
        *,
        follow: bool = False,
    ) -> None:
        keep, self._shown = spot == self._shown, spot
        self._panes.text.set_title(title)
        self._panes.text.show(text, keep=keep, follow=follow)
        self._panes.grading.show(grading, keep=keep)

    @on(PromptGrid.Selected)
    def _open(self) -> None:
        if (spot := self._grid.spot) and (attempts := self.board.attempts(*spot)):
            self.dashboard.open_attempt(attempts[0], list(self.board.all_attempts(spot[0])))

    def action_compare(self) -> None:
        if spot := self._grid.spot:
            compare(self, self.board, spot[1], spot[0], self._grid.marked)

    def action_overrule(self) -> None:
        if (spot := self._grid.spot) and (attempts := self.board.attempts(*spot)):
            self.app.push_screen(GradePage(attempts[0]))

    def action_edit(self) -> None:
        if case := self._answer and self._answer.detail.case:
            self.dashboard.edit(case.file, case.line, case.case_id)

    def action_rerun(self) -> None:
        if (spot := self._grid.spot) is None:
            return
        if attempts := self.board.attempts(*spot):
            self.dashboard.rerun(attempts[:1])
            return
        (model, variant), case_id = spot
        agent = variant.removeprefix(AGENT_VARIANT) if variant.startswith(AGENT_VARIANT) else None
        order = NewRun(
            models=[model],
            selectors=[f"{self.board.scope.pack}:{case_id}"],
            judges=[judge for judge in self.board.judges if judge],
            variants=[] if agent else [variant],
            agent=agent,
        )
        self.dashboard.run_control.start(order, lambda _: self.dashboard.tell(f"Asking {case_id}."))
