"""How each cell's pass rate went from run to run."""

from collections.abc import Sequence
from itertools import groupby

from rich.text import Text
from textual import on
from textual.app import ComposeResult

from tauglich.engine.store.rows import AttemptFilter, TrendPoint
from tauglich.tui.dashboard.history.attempts import AttemptsPage
from tauglich.tui.dashboard.screens import View
from tauglich.tui.dashboard.widgets.columns import Column
from tauglich.tui.dashboard.widgets.table import RowTable
from tauglich.tui.display.figures import count, moment, money, percent
from tauglich.tui.display.marks import BAD, DOUBT, GOOD, QUIET, joined, model_text
from tauglich.tui.display.safe import safe_line
from tauglich.tui.display.scores import height_mark

Trend = Sequence[TrendPoint]  # The oldest first.

_RUNS_SHOWN = 20


def rate_style(rate: float) -> str:
    return GOOD if rate >= 1 else DOUBT if rate >= 0.5 else BAD


def _cell_of(point: TrendPoint) -> tuple[str, str, str]:
    return point.model, point.variant, point.suite


def _sparkline(trend: Trend) -> Text:
    rates = [point.pass_rate for point in trend]
    return Text.assemble(*((height_mark(rate), rate_style(rate)) for rate in rates))


def _change(trend: Trend) -> Text:
    points = round(100 * (trend[-1].pass_rate - trend[-2].pass_rate)) if len(trend) > 1 else 0
    if not points:
        return Text()
    return Text.assemble((f"▲{points}", GOOD) if points > 0 else (f"▼{-points}", BAD))


_CELL_COLUMNS: list[Column[Trend]] = [
    Column("model", lambda t: model_text(t[0].model, t[0].variant), flex=2, middle=True),
    Column("tool", lambda trend: trend[0].suite),
    Column("by run", _sparkline, right=True),
    Column("last", lambda trend: percent(100 * trend[-1].pass_rate), right=True),
    Column("", _change),
]
_RUN_COLUMNS: list[Column[TrendPoint]] = [
    Column("run", lambda point: safe_line(point.run_id[:8], QUIET)),
    Column("started", lambda point: moment(point.started_at)),
    Column("passed", lambda point: f"{point.passes}/{point.attempts}", right=True),
    Column("", lambda p: Text(percent(100 * p.pass_rate), rate_style(p.pass_rate)), right=True),
    Column("steps each", lambda point: count(point.steps), right=True),
    Column("cost each", lambda point: money(point.cost_usd), right=True),
]


class TrendsTab(View):
    def __init__(self) -> None:
        super().__init__()
        self._cells = RowTable[Trend](
            _CELL_COLUMNS,
            key=lambda trend: _cell_of(trend[0]),
            title="Pass rate of each cell's attempts",
            empty="No trial has been measured yet. Press n to start a run.",
            id="trends",
            classes="main",
        )
        self._runs = RowTable[TrendPoint](_RUN_COLUMNS, id="trend-runs", classes="side")
        self.add_class("split")

    def compose(self) -> ComposeResult:
        yield self._cells
        yield self._runs

    def reload(self) -> None:
        self.read(lambda history: history.trend(last=_RUNS_SHOWN), self._show)

    def _show(self, points: list[TrendPoint]) -> None:
        by_cell = groupby(sorted(points, key=_cell_of), _cell_of)
        self._cells.set_rows([list(trend) for _, trend in by_cell])

    @on(RowTable.Highlighted, "#trends")
    def _show_runs(self) -> None:
        trend = self._cells.current or ()
        self._runs.set_title(joined(*_path(trend[0])) if trend else "")
        self._runs.set_rows(trend[::-1])

    @on(RowTable.Selected)
    def _open(self, event: RowTable.Selected) -> None:
        whole_cell = event.table is self._cells
        point: TrendPoint = event.row[0] if whole_cell else event.row
        run_id = None if whole_cell else point.run_id
        where = AttemptFilter(
            model=point.model, suite=point.suite, variant=point.variant, run_id=run_id
        )
        self.app.push_screen(AttemptsPage(where, *_path(point), f"run {run_id}" if run_id else ""))


def _path(point: TrendPoint) -> tuple[Text, str]:
    return model_text(point.model, point.variant), point.suite
