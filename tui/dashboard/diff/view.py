"""What was fixed and what regressed between two sides, and whether a change is a gain."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container

from tauglich.engine.analysis.default_sides import latest_sides, own_sides, rerun_since
from tauglich.engine.analysis.diff import Comparison, Diff, Side, Sides, compare
from tauglich.engine.analysis.pairs import Pair
from tauglich.engine.analysis.trial_changes import TrialChange
from tauglich.engine.errors import InputError
from tauglich.engine.records import FAILING, now
from tauglich.engine.runs.follow_ups import FollowUp, checking, settling
from tauglich.engine.store.layout import is_running, run_folder
from tauglich.tui.dashboard.diff.picker import SidePicker
from tauglich.tui.dashboard.screens import DESCRIBE, View
from tauglich.tui.dashboard.trials.side_by_side_page import SideBySidePage
from tauglich.tui.dashboard.widgets.bars import Bar
from tauglich.tui.dashboard.widgets.table import Column, RowTable
from tauglich.tui.dashboard.widgets.text_pane import TextPane
from tauglich.tui.display import diff as shown
from tauglich.tui.display.marks import DOUBT, QUIET, joined
from tauglich.tui.display.safe import safe_line
from tauglich.tui.display.trial_changes import Keys

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

_NO_SIDES = "It takes two runs to compare, or one with two variants or models. n starts a run."
_KEYS = Keys(settle="m", check="o")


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
    keys: Keys


class _Choice(NamedTuple):
    sides: Sides
    at: float


class DiffView(View):
    HELP = """
    Attempts are paired by model, variant, trial and repeat, so both sides met the same seeded
    values. A pair with an error is left out of every figure, and is never a regression.

    Each trial with another result gets an exact test of its own. Where that leaves it open, m runs
    the repeats that would settle it. A change to a tool is a gain only if the tool's other trials
    hold too, and o runs those that are not checked.

    It opens on the latest run: a variant against the plain tool, a re-run against what it ran
    again, and any other against the last run on the same tool or pack. b and a choose other runs,
    or one variant or model of a run. Enter shows a pair side by side.
    """
    BINDINGS = [
        Binding(
            _KEYS.settle, "settle", "More repeats", id="diff.settle", tooltip="Settle what is open"
        ),
        Binding(
            _KEYS.check, "check", "Other trials", id="diff.check", tooltip="Run what is not checked"
        ),
        DESCRIBE,
        Binding("b", "pick(0)", "Before", id="diff.before", tooltip="Choose the first side"),
        Binding("a", "pick(1)", "After", id="diff.after", tooltip="Choose the second side"),
        Binding("x", "swap", "Swap", id="diff.swap", tooltip="Swap the two sides"),
    ]

    def __init__(self, run_id: str | None = None) -> None:
        """With a run, it starts on that one in place of the latest."""
        super().__init__()
        self._run_id = run_id
        self._diff: Diff | None = None
        self._sides: Sides | None = None
        self._choice: _Choice | None = None
        self._follow_up: str | None = None  # The run that it has started last.
        self._heads = Bar(), Bar()
        self._balance = TextPane("Balance", id="balance")
        self.pairs = RowTable(_columns(False), lambda row: row.key, title="Pairs", id="pairs")

    def compose(self) -> ComposeResult:
        yield from self._heads
        yield Container(self.pairs, self._balance, classes="split")

    def reload(self) -> None:
        self.read(partial(self._read, self._choice), self._show)

    def _read(
        self, choice: _Choice | None, history: "History"
    ) -> tuple[_Choice | None, _Comparison | None]:
        """A choice holds until there is a newer re-run."""
        if choice and (self._run_id or not rerun_since(history, choice.at)):
            sides: Sides | None = choice.sides
        else:
            sides = own_sides(history, self._run_id) if self._run_id else latest_sides(history)
        own = self.dashboard.config.dashboard.keys
        keys = (own.get(f"diff.{name}", key) for name, key in _KEYS._asdict().items())
        return choice, sides and _find(history, sides, Keys(*keys))

    def _show(self, read: tuple[_Choice | None, _Comparison | None]) -> None:
        choice, found = read
        if choice != self._choice:
            return
        self.pairs.empty = "No trial is on both sides." if found else _NO_SIDES
        if found is None:
            self.pairs.set_rows([])
            return
        sides = found.diff.before, found.diff.after
        same, self._sides, self._diff = sides == self._sides, sides, found.diff
        self._choice = choice if choice and choice.sides == sides else None
        for bar, head in zip(self._heads, found.heads, strict=True):
            bar.show(head)
        self.pairs.set_columns(_columns(len(found.diff.comparisons) > 1))
        self.pairs.set_rows(found.rows, keep_cursor=same)
        self._balance.show(shown.summary_lines(found.diff, found.keys), keep=same)
        self.refresh_bindings()

    def on_row_table_selected(self, event: RowTable.Selected) -> None:
        pair: Pair = event.row.pair
        changed = [Text(f"the {what} changed", DOUBT) for what in pair.redefined]
        ids = [result.attempt_id if result else None for result in (pair.before, pair.after)]
        path = ("Diff", shown.trial_name(pair), event.row.who)
        note = joined(shown.CHANGES[pair.change], *changed)
        self.app.push_screen(SideBySidePage(path, note, dict(zip(shown.SIDES, ids, strict=True))))

    def _tools_with(self, lacks: Callable[[TrialChange], object]) -> list[str]:
        """That of the row under the cursor comes first."""
        comparisons = self._diff.comparisons if self._diff else []
        tools = {trial.suite for each in comparisons for trial in each.trials if lacks(trial)}
        here = self.pairs.current and self.pairs.current.pair.suite
        return sorted(tools, key=lambda tool: (tool != here, tool))

    def _unsettled(self) -> list[str]:
        return self._tools_with(lambda trial: trial.to_settle)

    def _unchecked(self) -> list[str]:
        comparisons = self._diff.comparisons if self._diff else []
        changed = {tool for each in comparisons for tool in each.changed_tools}
        return self._tools_with(lambda trial: trial.is_unchecked and trial.suite in changed)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("settle", "check"):
            return bool(self._unsettled() if action == "settle" else self._unchecked())
        return self.pairs.current is not None if action == "describe" else True

    def action_settle(self) -> None:
        self._plan(settling, self._unsettled())

    def action_check(self) -> None:
        self._plan(checking, self._unchecked())

    def _plan(self, plan: Callable[["History", Diff, str], FollowUp], tools: list[str]) -> None:
        if (diff := self._diff) is None or not tools:
            return
        home, runs = self.dashboard.home, (self._follow_up, self._run_id, diff.after.run_id)

        def planned(history: "History") -> FollowUp:
            if any(run and is_running(run_folder(home, run)) for run in runs):
                raise InputError("Its attempts are still running. Wait for their results.")
            return plan(history, diff, tools[0])

        self.read(planned, self._start, partial(self.dashboard.tell, severity="warning"))

    def _start(self, follow_up: FollowUp) -> None:
        def started(run_id: str) -> None:
            self._follow_up, self._choice = run_id, _Choice(follow_up.sides, now())
            if self.is_attached:
                self.reload()

        self.dashboard.run_control.start(follow_up.order, started)

    def action_describe(self) -> None:
        if (row := self.pairs.current) is None:
            return
        own = [p.after for p in row.comparison.pairs if p.after and p.suite == row.pair.suite]
        failing = {each.case_id: each for each in own if each.verdict in FAILING}
        chosen = failing.values() or filter(None, [row.pair.after or row.pair.before])
        self.dashboard.describe([each.attempt_id for each in chosen])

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
        self._sides, self._choice = sides, _Choice(sides, now())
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


def _find(history: "History", sides: Sides, keys: Keys) -> _Comparison:
    diff = compare(history, *sides)
    rows = [_Row(comparison, pair) for comparison in diff.comparisons for pair in comparison.pairs]
    rows = [row for row in rows if row.pair.change != "unpaired"] or rows  # They are counted.
    order = list(shown.CHANGES)
    rows.sort(key=lambda row: order.index(row.pair.change))
    return _Comparison(diff, shown.side_lines(history, diff), rows, keys)
