"""Two models' answers to one prompt, side by side."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from tauglich.tui.dashboard.node import DashboardNode
from tauglich.tui.dashboard.packs.answers import Answer, read_answer
from tauglich.tui.dashboard.packs.results import Contestant, PackResults, contestant_of, read_board
from tauglich.tui.dashboard.screens import Page, SideBySide
from tauglich.tui.dashboard.widgets.text_pane import TextPane
from tauglich.tui.display.figures import money
from tauglich.tui.display.marks import QUIET, joined, model_text
from tauglich.tui.display.safe import fit, heading, safe
from tauglich.tui.display.scores import judged_text

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

_FRAME_WIDTH = 6


def compare(
    part: DashboardNode,
    board: PackResults,
    case_id: str,
    first: Contestant,
    second: Contestant | None = None,
) -> None:
    """Without a second, the best other model stands opposite, under the same variant if it can."""
    others = [who for who in map(contestant_of, board.ranking) if who != first]
    if not others:
        part.dashboard.tell("There is no other model or variant to compare with.")
        return
    if second is None or second not in others:
        second = min(others, key=lambda who: who[1] != first[1])
    part.app.push_screen(ComparePage(board, case_id, first, second))


@dataclass
class _Side:
    contestant: Contestant
    pane: TextPane
    repeat: int = 0
    attempt_id: str | None = None


class ComparePage(Page):
    HELP = "Each side starts with its worst answer. The keys act on the side that has the focus."
    AUTO_FOCUS = "#left"
    BINDINGS = [
        Binding("n,l,right", "turn_prompt(1)", "Next prompt", id="compare.next"),
        Binding(
            "p,h,left", "turn_prompt(-1)", "Previous prompt", show=False, id="compare.previous"
        ),
        Binding("m", "turn_model(1)", "Model", id="compare.model"),
        Binding("M", "turn_model(-1)", "Previous model", show=False, id="compare.model_back"),
        Binding("a", "next_answer", "Answer", id="compare.answer"),
        Binding("enter", "open", "Open", show=False, id="compare.open"),
        Binding("r", "rerun", "Re-run", id="rerun"),
    ]

    def __init__(
        self, board: PackResults, case_id: str, first: Contestant, second: Contestant
    ) -> None:
        super().__init__("Packs", board.scope.pack or "", case_id)
        self._board, self._case_id = board, case_id
        self._prompt = TextPane("Prompt", id="prompt")
        self._sides = [_Side(first, TextPane(id="left")), _Side(second, TextPane(id="right"))]

    def body(self) -> ComposeResult:
        yield self._prompt
        yield SideBySide(*(side.pane for side in self._sides), id="sides")

    @property
    def _side(self) -> _Side:
        return self._sides[self._sides[1].pane.has_focus]

    def reload(self) -> None:
        self.read(partial(read_board, self._board.scope), self._board_arrived)

    def _board_arrived(self, board: PackResults) -> None:
        self._board = board
        self._fetch()

    def _fetch(self) -> None:
        judge, wanted = self._board.scope.judge, []
        for side in self._sides:
            attempts = self._board.attempts(side.contestant, self._case_id)
            wanted.append(attempts[side.repeat % len(attempts)] if attempts else None)

        def read(history: "History") -> list[Answer | None]:
            return [read_answer(history, found, judge) if found else None for found in wanted]

        self.read(read, self._show)

    def _show(self, answers: list[Answer | None]) -> None:
        detail = next((answer.detail for answer in answers if answer), None)
        title = f"{self._case_id} {detail.case.title if detail else ''}"
        self.set_path("Packs", self._board.scope.pack or "", title)
        tasks = [e.text for e in detail.transcript if e.kind == "task"] if detail else []
        prompt = safe("\n".join(tasks).strip())
        self._prompt.show([prompt], keep=prompt.plain == self._prompt.text)
        for side, answer in zip(self._sides, answers, strict=True):
            self._show_side(side, answer)

    def _show_side(self, side: _Side, answer: Answer | None) -> None:
        name = model_text(*side.contestant)
        room = self.size.width // 2 - _FRAME_WIDTH
        side.pane.set_title(fit(name, min(name.cell_len, room), middle=True))
        before, side.attempt_id = (
            side.attempt_id,
            answer.detail.attempt.attempt_id if answer else None,
        )
        if answer is None:
            side.pane.show([Text("It has not answered this prompt.", QUIET)])
            return
        count = len(self._board.attempts(side.contestant, self._case_id))
        verdict = joined(*map(judged_text, answer.detail.judgements))
        facts = joined(
            money(answer.detail.attempt.cost_usd, "cost unknown"),
            f"answer {side.repeat % count + 1}/{count}" if count > 1 else "",
        )
        lines = [verdict, Text(facts.plain, QUIET), *answer.text, Text()]
        lines += [heading("Grading"), *answer.grading] if answer.grading else []
        side.pane.show(lines, keep=before == side.attempt_id)

    def action_turn_prompt(self, by: int) -> None:
        if self._case_id in (prompts := self._board.prompts):
            self._case_id = prompts[(prompts.index(self._case_id) + by) % len(prompts)]
        for side in self._sides:
            side.repeat = 0
        self._fetch()

    def action_turn_model(self, by: int) -> None:
        side, ranked = self._side, list(map(contestant_of, self._board.ranking))
        if side.contestant in ranked:
            side.contestant = ranked[(ranked.index(side.contestant) + by) % len(ranked)]
        side.repeat = 0
        self._fetch()

    def action_next_answer(self) -> None:
        self._side.repeat += 1
        self._fetch()

    def action_open(self) -> None:
        if attempt_id := self._side.attempt_id:
            self.dashboard.open_attempt(attempt_id)

    def action_rerun(self) -> None:
        if attempt_id := self._side.attempt_id:
            self.dashboard.rerun([attempt_id])
