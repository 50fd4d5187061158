"""The dashboard's views, in the order of their digit keys. Each is loaded on its first visit."""

from typing import NamedTuple


class ViewSpec(NamedTuple):
    name: str
    about: str
    source: str  # `module:Class`, below this package.


VIEWS = (
    ViewSpec("Matrix", "Which model is fit for which tool", "trials.matrix_view:MatrixView"),
    ViewSpec("Run", "Watch a run: progress, spend, streams", "trials.run_view:RunView"),
    ViewSpec("Packs", "Rankings, prompts and judged answers", "packs.view:PacksView"),
    ViewSpec("History", "Runs, attempts, trends and costs", "history.view:HistoryView"),
    ViewSpec("SQL", "Query the history", "sql.view:SqlView"),
    ViewSpec("Agents", "Approvals, their evidence, and the gate", "agents.view:AgentsView"),
    ViewSpec("Diff", "What was fixed or regressed between two runs", "diff.view:DiffView"),
)
