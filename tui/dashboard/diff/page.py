"""The diff of one run, above the page that made it."""

from textual.app import ComposeResult

from tauglich.tui.dashboard.diff.view import DiffView
from tauglich.tui.dashboard.screens import LOOP, Page


class DiffPage(Page):
    HELP = DiffView.HELP

    def __init__(self, run_id: str) -> None:
        super().__init__("Re-run", "Diff", name=LOOP)
        self.view = DiffView(run_id)

    def body(self) -> ComposeResult:
        yield self.view

    def reload(self) -> None:
        self.view.reload()
