"""What each model costs for what it passes: a list, and the plot of it."""

from functools import partial
from string import ascii_letters
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.strip import Strip

from tauglich.engine.store.rows import AttemptFilter, CostPoint
from tauglich.engine.text import excerpt
from tauglich.tui.dashboard.history.attempts import AttemptsPage
from tauglich.tui.dashboard.history.plot import Dot, plot_lines
from tauglich.tui.dashboard.history.trends import rate_style
from tauglich.tui.dashboard.screens import View
from tauglich.tui.dashboard.widgets.columns import Column
from tauglich.tui.dashboard.widgets.pane import Pane
from tauglich.tui.dashboard.widgets.table import RowTable
from tauglich.tui.display.figures import money, percent
from tauglich.tui.display.marks import model_text

if TYPE_CHECKING:
    from tauglich.engine.store.history import History


class _Entry(NamedTuple):
    mark: str
    point: CostPoint

    @property
    def name(self) -> Text:
        return model_text(self.point.model, self.point.variant, scripted=self.point.scripted)

    @property
    def rate(self) -> Text:
        return Text(percent(100 * self.point.pass_rate), rate_style(self.point.pass_rate))

    def dot(self, *, chosen: bool) -> Dot:
        point = self.point
        name = excerpt(point.model.rpartition("/")[2]).encode("ascii", "replace").decode()
        return Dot(self.mark, name, point.pass_rate, point.cost_usd, chosen)


class _Costs(NamedTuple):
    tools: list[str]
    tool: str | None
    entries: list[_Entry]


def _read_costs(tool: str | None, history: "History") -> _Costs:
    points = sorted(
        history.cost_points(tool),
        key=lambda point: (-point.pass_rate, point.cost_usd is None, point.cost_usd or 0),
    )
    marks = ascii_letters.ljust(len(points), "•")
    tools = sorted({cell.suite for cell in history.matrix() if cell.total})
    return _Costs(tools, tool, list(map(_Entry, marks, points)))


_COLUMNS: list[Column[_Entry]] = [
    Column("", lambda entry: Text(entry.mark, "bold")),
    Column("model", lambda entry: entry.name, flex=1, middle=True),
    Column("trials", lambda entry: f"{entry.point.passed}/{entry.point.total}", right=True),
    Column("passed", lambda entry: entry.rate, right=True),
    Column("cost", lambda entry: money(entry.point.cost_usd), right=True),
]


class _Plot(Pane):
    """It shows the list's rows, and its keys are the list's."""

    def __init__(self, table: RowTable[_Entry]) -> None:
        super().__init__(id="plot", classes="main")
        self._table = table

    def inside(self, width: int, height: int) -> list[Strip]:
        dots = [entry.dot(chosen=entry is self._table.current) for entry in self._table.rows]
        return [self.strip(line) for line in plot_lines(dots, width, height)] if dots else []

    def extent(self) -> tuple[int, int]:
        return 1, 1

    def footnote(self) -> str:
        return "cost of one pass through the trials"

    def apply_filter(self) -> None:
        self._table.set_filter(self.filter_text)

    def action_move(self, by: int) -> None:
        self._table.action_move(by)

    def action_copy(self) -> None:
        self._table.action_copy()


class CostsTab(View):
    BINDINGS = [Binding("o", "next_tool", "Other tool", id="history.tool")]

    def __init__(self) -> None:
        super().__init__()
        self._table = RowTable[_Entry](
            _COLUMNS,
            key=lambda entry: (entry.point.model, entry.point.variant),
            title="Models",
            empty="No trial has been measured yet. Press n to start a run.",
            id="costs",
            classes="side",
        )
        self._plot = _Plot(self._table)
        self._tools: list[str] = []
        self._tool: str | None = None
        self.add_class("split")

    def compose(self) -> ComposeResult:
        yield self._table
        yield self._plot

    def reload(self) -> None:
        self.read(partial(_read_costs, self._tool), self._show)

    def _show(self, costs: _Costs) -> None:
        self._tools = costs.tools
        self._table.set_rows(costs.entries)
        self._plot.set_title(f"Pass rate against cost: {costs.tool or 'all tools'}")
        self._plot.redraw()

    @on(RowTable.Highlighted)
    @on(RowTable.Filtered)
    def _redraw_plot(self) -> None:
        self._plot.redraw()

    @on(RowTable.Selected)
    def _open(self, event: RowTable.Selected) -> None:
        entry: _Entry = event.row
        where = AttemptFilter(
            model=entry.point.model, variant=entry.point.variant, suite=self._tool, kind="trial"
        )
        self.app.push_screen(AttemptsPage(where, entry.name, self._tool or ""))

    def action_next_tool(self) -> None:
        choices = [None, *self._tools]
        at = choices.index(self._tool) if self._tool in choices else -1
        self._tool = choices[(at + 1) % len(choices)]
        self.reload()
