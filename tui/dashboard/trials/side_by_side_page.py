"""Two attempts at one trial, side by side."""

from collections.abc import Mapping, Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from tauglich.tui.dashboard.screens import Page, SideBySide
from tauglich.tui.dashboard.trials.attempt_pane import AttemptPane
from tauglich.tui.dashboard.widgets.bars import Bar


class SideBySidePage(Page):
    HELP = "Tab changes the side. Enter opens that attempt in full, with its audit and checks."
    BINDINGS = [Binding("enter", "open", "Open", id="open")]

    def __init__(
        self, path: Sequence[str | Text], note: Text, sides: Mapping[str, str | None]
    ) -> None:
        """`sides` holds each attempt's id under its label."""
        super().__init__(*path)
        self._note = note
        self._panes = [AttemptPane(label) for label in sides]
        self._ids = list(sides.values())

    def body(self) -> ComposeResult:
        yield Bar(self._note)
        yield SideBySide(*self._panes, classes="row")

    def reload(self) -> None:
        for pane, attempt_id in zip(self._panes, self._ids, strict=True):
            pane.follow(attempt_id, otherwise="This side has no such attempt.")

    def action_open(self) -> None:
        known = [attempt_id for attempt_id in self._ids if attempt_id]
        self.dashboard.open_attempt(self._ids[self._panes[1].has_focus] or known[0], known)
