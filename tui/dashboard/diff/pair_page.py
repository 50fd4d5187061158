"""The two attempts of a pair, side by side."""

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from tauglich.engine.analysis.pairs import Pair
from tauglich.tui.dashboard.screens import Page, SideBySide
from tauglich.tui.dashboard.trials.attempt_pane import AttemptPane
from tauglich.tui.dashboard.widgets.bars import Bar
from tauglich.tui.display.diff import CHANGES, SIDES, trial_name
from tauglich.tui.display.marks import DOUBT, joined


class PairPage(Page):
    HELP = "Tab changes the side. Enter opens that attempt in full, with its audit and checks."
    BINDINGS = [Binding("enter", "open", "Open", id="open")]

    def __init__(self, pair: Pair, who: Text) -> None:
        super().__init__("Diff", trial_name(pair), who)
        self._pair = pair
        self._panes = [AttemptPane(label) for label in SIDES]
        self._ids = [result.attempt_id if result else None for result in (pair.before, pair.after)]

    def body(self) -> ComposeResult:
        changed = [Text(f"the {what} changed", DOUBT) for what in self._pair.redefined]
        yield Bar(joined(CHANGES[self._pair.change], *changed))
        yield SideBySide(*self._panes, classes="row")

    def reload(self) -> None:
        for pane, attempt_id in zip(self._panes, self._ids, strict=True):
            pane.follow(attempt_id, otherwise="This side has no such attempt.")

    def action_open(self) -> None:
        known = [attempt_id for attempt_id in self._ids if attempt_id]
        self.dashboard.open_attempt(self._ids[self._panes[1].has_focus] or known[0], known)
