"""What was fixed and what regressed between two runs."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container

from tauglich.engine.analysis.diff import Comparison, Diff, Side, compare, sides_within
from tauglich.engine.analysis.pairs import Pair
from tauglich.tui.dashboard.diff.picker import SidePicker
from tauglich.tui.dashboard.screens import View
from tauglich.tui.dashboard.trials.side_by_side_page import SideBySidePage
from tauglich.tui.dashboard.widgets.bars import Bar
from tauglich.tui.dashboard.widgets.table import Column, RowTable
from tauglich.tui.dashboard.widgets.text_pane import TextPane
from tauglich.tui.display import diff as shown
from tauglich.tui.display.marks import DOUBT, QUIET, joined
from tauglich.tui.display.safe import safe_line

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

_RECENT_RUNS = 50
_NO_SIDES = "It takes two runs to compare, or one with two variants or models. n starts a run."

Sides = tuple[Side, Side]


class _Row(NamedTuple):
    comparison: Comparison
    pair: Pair

    @property
    def who(self) -> Text:
        return shown.subjects_text(self.comparison.before, self.comparison.after)

    @property
    def key(self) -> tuple[object, ...]:
        return self.comparison.after, self.pair.suite, self.pair.case_id, self.pair.repeat


class _Comparison(NamedTuple):
    diff: Diff
    heads: list[Text]
    rows: list[_Row]


class DiffView(View):
    HELP = """
    Attempts are paired by model, variant, trial and repeat, so both sides met the same seeded
    values. A pair with an error is left out of every figure, and is never a regression.

    It opens on the latest run and the last one before it on the same tool or pack. b and a choose
    other runs, or one variant or model of a run. Enter shows a pair side by side.
    """
    BINDINGS = [
        Binding("b", "pick(0)", "Before", id="diff.before", tooltip="Choose the first side"),
        Binding("a", "pick(1)", "After", id="diff.after", tooltip="Choose the second side"),
        Binding("x", "swap", "Swap", id="diff.swap", tooltip="Swap the two sides"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._sides: Sides | None = None
        self._chosen = False
        self._heads = Bar(), Bar()
        self._balance = TextPane("Balance", classes="side")
        self.pairs = RowTable(_columns(False), lambda row: row.key, title="Pairs", classes="main")

    def compose(self) -> ComposeResult:
        yield from self._heads
        yield Container(self.pairs, self._balance, classes="split")

    def reload(self) -> None:
        sides = self._sides if self._chosen else None
        self.read(lambda history: _find(history, sides or _latest_sides(history)), self._show)

    def _show(self, found: _Comparison | None) -> None:
        self.pairs.empty = "No trial is on both sides." if found else _NO_SIDES
        if found is None:
            self.pairs.set_rows([])
            return
        sides = found.diff.before, found.diff.after
        same, self._sides = sides == self._sides, sides
        for bar, head in zip(self._heads, found.heads, strict=True):
            bar.show(head)
        self.pairs.set_columns(_columns(len(found.diff.comparisons) > 1))
        self.pairs.set_rows(found.rows, keep_cursor=same)
        self._balance.show(shown.summary_lines(found.diff), keep=same)

    def on_row_table_selected(self, event: RowTable.Selected) -> None:
        pair: Pair = event.row.pair
        changed = [Text(f"the {what} changed", DOUBT) for what in pair.redefined]
        ids = [result.attempt_id if result else None for result in (pair.before, pair.after)]
        path = ("Diff", shown.trial_name(pair), event.row.who)
        note = joined(shown.CHANGES[pair.change], *changed)
        self.app.push_screen(SideBySidePage(path, note, dict(zip(shown.SIDES, ids, strict=True))))

    def action_pick(self, which: int) -> None:
        if self._sides:
            picker = SidePicker(shown.SIDES[which], self._sides[which], partial(self._take, which))
            self.app.push_screen(picker)

    def _take(self, which: int, side: Side) -> None:
        if self._sides:
            self._choose((self._sides[0], side) if which else (side, self._sides[1]))

    def action_swap(self) -> None:
        if self._sides:
            self._choose((self._sides[1], self._sides[0]))

    def _choose(self, sides: Sides) -> None:
        self._sides, self._chosen = sides, True
        self.pairs.set_rows([])
        self.reload()


def _columns(several: bool) -> list[Column[_Row]]:
    model: list[Column[_Row]] = [Column("model", lambda row: row.who, flex=1, middle=True)]
    return [
        Column("change", lambda row: shown.CHANGES[row.pair.change]),
        Column("trial", lambda row: shown.trial_name(row.pair), flex=2, middle=True),
        *(model if several else []),
        Column("before", lambda row: shown.result_text(row.pair.before)),
        Column("after", lambda row: shown.result_text(row.pair.after)),
        Column("why", _why, width=24, flex=1, needs=100),
    ]


def _why(row: _Row) -> Text:
    result = shown.telling(row.pair)
    return safe_line(result.reason if result else "", QUIET)


def _latest_sides(history: "History") -> Sides | None:
    runs = [run for run in history.runs(_RECENT_RUNS) if not run.excluded]
    if not runs:
        return None
    latest, *earlier = runs
    after = Side(latest.run_id)
    related = [run for run in earlier if set(run.suites) & set(latest.suites)]
    if related:
        closest = min(related, key=lambda run: set(run.models).isdisjoint(latest.models))
        return Side(closest.run_id), after
    if len(parts := sides_within(history, after)) > 1:
        return parts[0], parts[1]
    return (Side(earlier[0].run_id), after) if earlier else None


def _find(history: "History", sides: Sides | None) -> _Comparison | None:
    if sides is None:
        return None
    diff = compare(history, *sides)
    rows = [_Row(comparison, pair) for comparison in diff.comparisons for pair in comparison.pairs]
    order = list(shown.CHANGES)
    rows.sort(key=lambda row: order.index(row.pair.change))
    return _Comparison(diff, shown.side_lines(history, diff), rows)
