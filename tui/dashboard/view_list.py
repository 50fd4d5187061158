"""The dashboard's views, in the order of their digit keys. Each is loaded on its first visit."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tauglich.tui.dashboard.screens import View


class ViewSpec(NamedTuple):
    name: str
    about: str
    source: str  # `module:Class`, below this package.

    def create(self) -> "View":
        module, _, name = self.source.partition(":")
        module = module if module.startswith("tauglich.") else f"{__package__}.{module}"
        view: View = getattr(import_module(module), name)()
        return view


VIEWS = (
    ViewSpec("Matrix", "Which model is fit for which tool", "trials.matrix_view:MatrixView"),
    ViewSpec("Run", "Watch a run: progress, spend, streams", "trials.run_view:RunView"),
    ViewSpec("Packs", "Rankings, prompts and judged answers", "packs.view:PacksView"),
    ViewSpec("History", "Runs, attempts, trends and costs", "history.view:HistoryView"),
    ViewSpec("SQL", "Query the history", "sql.view:SqlView"),
    ViewSpec("Agents", "Approvals, their evidence, and the gate", "agents.view:AgentsView"),
    ViewSpec("Diff", "What was fixed or regressed between two runs", "diff.view:DiffView"),
)
