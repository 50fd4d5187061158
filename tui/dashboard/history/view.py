"""The History view."""

from tauglich.tui.dashboard.history.attempts import AttemptsTab
from tauglich.tui.dashboard.history.costs import CostsTab
from tauglich.tui.dashboard.history.runs import RunsTab
from tauglich.tui.dashboard.history.trends import TrendsTab
from tauglich.tui.dashboard.tabbed_view import TabbedView


class HistoryView(TabbedView):
    HELP = (
        "Every run and every attempt, the newest first. A run has died when its worker ended "
        "without a word; it can be resumed like a stopped one. An excluded run stays here, but "
        "leaves the matrix and the standings. Trends has a bar per run for each cell's pass rate. "
        "Cost plots one pass through the trials against the share of them that passed."
    )

    def __init__(self) -> None:
        super().__init__(
            {"Runs": RunsTab, "Attempts": AttemptsTab, "Trends": TrendsTab, "Cost": CostsTab}
        )
