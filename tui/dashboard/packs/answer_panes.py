"""An answer beside its grading, below a list or a form."""

from tauglich.tui.dashboard.packs.answers import Answer
from tauglich.tui.dashboard.screens import SideBySide
from tauglich.tui.dashboard.widgets.text_pane import TextPane
from tauglich.tui.display.answer import QUOTED


class AnswerPanes(SideBySide):
    def __init__(self, title: str = "Answer") -> None:
        self.text = TextPane(title, id="answer")
        self.grading = TextPane("Grading", id="grading")
        super().__init__(self.text, self.grading, classes="below")
        self._shown: str | None = None

    def show(self, answer: Answer | None) -> None:
        """Another answer opens at the words that a judge has quoted. The same one holds still."""
        attempt_id = answer.detail.attempt.attempt_id if answer else None
        keep, self._shown = self._shown == attempt_id, attempt_id
        self.text.show(answer.text if answer else [], keep=keep)
        self.grading.show(answer.grading if answer else [], keep=keep)
        if answer and not keep:
            self.text.reveal(QUOTED)
