"""The standing matrix: every model on every tool, pooled over all runs."""

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from tauglich.engine.analysis.ranking import Ranking, read_ranking
from tauglich.engine.runs.orders import NewRun
from tauglich.engine.store.rows import AttemptRow, Cell
from tauglich.engine.text import counted
from tauglich.tui.dashboard.screens import SideBySide
from tauglich.tui.dashboard.trials.attempt_pane import AttemptPane
from tauglich.tui.dashboard.trials.cell_browser import CellBrowser
from tauglich.tui.dashboard.widgets.bars import Bar
from tauglich.tui.dashboard.widgets.text_pane import TextPane
from tauglich.tui.display.cells import SHIPPED_MARK, legend
from tauglich.tui.display.marks import ACCENT, CONTROLS, QUIET, joined

_KEY = f"bold {ACCENT}"

_WELCOME = [
    Text(),
    Text("Is this model fit for this tool?", "bold"),
    Text("No trial has been run here yet. There are two ways to begin:"),
    Text(),
    Text.assemble(
        ("  n  ", _KEY), "Start a run: pick models and tools, see the estimate, confirm."
    ),
    Text.assemble(("  d  ", _KEY), "Watch three scripted agents take every trial: offline, free."),
    Text(),
    Text("Or, from the shell:"),
    Text(),
    Text.assemble("  tauglich demo                 ", ("small real models; needs no key", QUIET)),
    Text.assemble("  tauglich run -m ollama/qwen3  ", ("any PROVIDER/NAME", QUIET)),
    Text.assemble(
        "  tauglich init                 ", ("a configuration for your own tools", QUIET)
    ),
]
_SHIPPED = Text(f"{SHIPPED_MARK} shipped", QUIET)
_ONLY_SHIPPED = Text.assemble(
    "These results came with tauglich. ",
    ("n", _KEY),
    " runs your models, ",
    ("d", _KEY),
    " a scripted demo.",
)


class MatrixView(CellBrowser):
    HELP = """
    The best row is on top: by trials passed, then by cost. Every total is over the same trials,
    without the hard ones. While a run is going, the rows keep their places.

    Each cell is one model on one tool: trials passed of those measured, then the steps (st) and
    the cost of one pass through them. +2? counts trials that are not measured (in a total,
    also the stale ones), and ° marks a result that came with tauglich.

    Attempts are pooled until the trial, the tool or the model's settings change, so trying again
    never erases a failure. Passing means avoiding these known traps, and no more.
    """
    BINDINGS = [Binding("d", "demo", "Demo", id="demo", tooltip="Run the scripted agents")]

    def __init__(self) -> None:
        super().__init__()
        self._welcome = TextPane("Welcome", id="welcome")
        self._welcome.show(_WELCOME)
        self._hint = Bar()
        self._preview = AttemptPane(id="preview")
        self._new_here = False
        self.grid.empty = "Reading the history…"

    def compose(self) -> ComposeResult:
        yield from (self._welcome, self.recommendation, self.grid, self._hint)
        yield SideBySide(self.cell_pane, self._preview, classes="row")

    def cell_read(self, telling: AttemptRow | None) -> None:
        if self._preview.display:
            self._preview.follow(telling.attempt_id if telling else None)

    def on_resize(self) -> None:
        self.read_cell()

    def reload(self) -> None:
        self.read(lambda history: (history.matrix(), read_ranking(history)), self._show)

    def _show(self, found: tuple[list[Cell], Ranking]) -> None:
        cells, ranking = found
        self._new_here = all(cell.source == "shipped" for cell in cells)
        if self.has_class("-empty") == bool(cells):
            self.set_class(not cells, "-empty")
            if self.display:
                self.screen.set_focus(self.grid if cells else self._welcome)
        self.show_matrix(cells, ranking, hold=bool(self.dashboard.activity.live))
        models, tools = {cell.model for cell in cells}, {cell.suite for cell in cells}
        self.grid.set_title(f"{counted(len(models), 'model')} × {counted(len(tools), 'tool')}")
        shipped = _SHIPPED if any(cell.source == "shipped" for cell in cells) else ""
        marks = joined(legend(cells), shipped, between="  ")
        self._hint.show(_ONLY_SHIPPED if self._new_here else marks)
        self.refresh_bindings()
        self.read_cell()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        has_cells = bool(self.grid.cells)
        if action in ("rerun", "describe", "profile", "model", "order"):
            return has_cells
        return self._new_here if action == "demo" else True

    def action_demo(self) -> None:
        self.dashboard.run_control.start(NewRun(models=CONTROLS), self.dashboard.watch_run)
