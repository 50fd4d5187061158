"""A re-run: the old attempt and the new one side by side, as often as it takes."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from tauglich.engine.records import Attempt
from tauglich.engine.runs.live import InFlight
from tauglich.engine.store.rows import AttemptDetail, AttemptFilter, RunRow
from tauglich.tui.dashboard.node import DashboardNode
from tauglich.tui.dashboard.screens import Page, SideBySide
from tauglich.tui.dashboard.trials.attempt_pane import AttemptPane
from tauglich.tui.dashboard.trials.regrade_offer import offer_regrade
from tauglich.tui.dashboard.widgets.table import Column, RowTable
from tauglich.tui.display.cells import steps_text
from tauglich.tui.display.figures import money
from tauglich.tui.display.marks import QUIET, joined, model_text, state_text, verdict_text

if TYPE_CHECKING:
    from tauglich.engine.store.history import History


class Pair(NamedTuple):
    old: AttemptDetail
    new: AttemptDetail | None = None


def rerun(node: DashboardNode, attempt_ids: Sequence[str]) -> None:
    """Run the attempts again, and open the page once a worker has taken them."""

    def send(olds: list[AttemptDetail]) -> None:
        _again(node, olds, lambda pairs, run_id: node.app.push_screen(RerunPage(pairs, run_id)))

    if attempt_ids:
        node.read(lambda history: [_current(history, one) for one in attempt_ids], send)
    else:
        node.dashboard.tell("There is no finished attempt to run again. n starts a new run.")


def _current(history: "History", attempt_id: str) -> AttemptDetail:
    detail = history.attempt(attempt_id)
    while detail.regraded_as:
        detail = history.attempt(detail.regraded_as)
    return detail


def _again(
    node: DashboardNode, olds: Sequence[AttemptDetail], show: Callable[[list[Pair], str], object]
) -> None:
    """`show` gets the pairs, and the run that has their new attempts or is to bring them."""

    def regraded(news: dict[str, AttemptDetail]) -> None:
        show([Pair(old, news.get(old.attempt.attempt_id)) for old in olds], olds[0].attempt.run_id)

    def ask_the_model() -> None:
        started = partial(show, [Pair(old) for old in olds])
        node.dashboard.run_control.rerun([old.attempt for old in olds], started)

    offer_regrade(node, olds, regraded, ask_the_model)


class RerunPage(Page):
    HELP = """
    Each re-run reads the trial and the tool as they are now. If either has changed, the new result
    takes over the cell. If not, it is pooled with the old ones, so luck cannot turn a cell green.

    Edit, press r, and look again: the latest result moves to the left each time. If you changed
    only the checks, r first offers to regrade the stored attempts, which asks no model.
    """
    BINDINGS = [
        Binding("r", "again", "Again", id="rerun", tooltip="Re-run all of these once more"),
        Binding("e", "edit", "Edit", id="edit", tooltip="Open the trial in $EDITOR"),
        Binding("s", "stop", "Stop", id="stop", tooltip="Stop the run"),
    ]

    def __init__(self, pairs: list[Pair], run_id: str) -> None:
        super().__init__("Re-run")
        self._pairs = pairs
        self._run_id = run_id
        self._running_now = True
        self._flights: list[InFlight] = []
        self.before, self.after = AttemptPane("Before"), AttemptPane("Now")
        columns: list[Column[Pair]] = [
            Column("trial", lambda pair: pair.old.attempt.case_id),
            Column("before", lambda pair: _result(pair.old.attempt)),
            Column("now", self._now),
            Column("", _effect, width=10, flex=1),
        ]
        self.pairs = RowTable(columns, lambda pair: _place(pair.old.attempt))
        self.pairs.styles.height = len(pairs) + 3

    def body(self) -> ComposeResult:
        yield self.pairs
        yield SideBySide(self.before, self.after, classes="row")

    def _flight_of(self, pair: Pair) -> InFlight | None:
        return next((f for f in self._flights if _place(f) == _place(pair.old.attempt)), None)

    def _now(self, pair: Pair) -> Text:
        if pair.new is not None:
            return _result(pair.new.attempt)
        if self._flight_of(pair):
            return verdict_text("running")
        return Text("· waiting", QUIET) if self._running_now else verdict_text("unmeasured")

    def reload(self) -> None:
        run_id, pairs = self._run_id, self._pairs
        self.read(lambda history: (history.run(run_id), _fill(history, run_id, pairs)), self._show)

    def _show(self, found: tuple[RunRow, list[Pair]]) -> None:
        run, pairs = found
        if run.run_id != self._run_id:
            return
        self._pairs, self._running_now = pairs, run.state == "running"
        first = pairs[0].old
        model = model_text(first.attempt.model, first.attempt.variant, scripted=first.scripted)
        title = "Regrade" if run.run_id == first.attempt.run_id else "Re-run"
        self.set_path(title, *([model] if len(run.models) == 1 else []), ", ".join(run.suites))
        self.pairs.set_title(joined(state_text(run.state), run.reason, run.run_id[:8]))
        self.refresh_bindings()
        self.tick()
        self.after.follower.reload()

    def tick(self) -> None:
        self._flights = [f for run, f in self.dashboard.activity.flights() if run == self._run_id]
        self.pairs.set_rows(self._pairs)
        self.on_row_table_highlighted()
        self.after.follower.tick()

    def on_row_table_highlighted(self) -> None:
        if (pair := self.pairs.current) is None:
            return
        self.before.follower.show(pair.old)
        if pair.new:
            self.after.follower.show(pair.new)
            return
        new = self._flight_of(pair)
        note = "Waiting for its turn…" if self._running_now else "The run ended without it."
        self.after.follow(new.attempt_id if new else None, otherwise=note)

    def on_row_table_selected(self, event: RowTable.Selected) -> None:
        both = [self.after.follower.attempt_id, event.row.old.attempt.attempt_id]
        known = [attempt_id for attempt_id in both if attempt_id]
        self.dashboard.open_attempt(known[0], known)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self._running_now if action == "stop" else True

    def action_again(self) -> None:
        if self._running_now and not all(pair.new for pair in self._pairs):
            self.dashboard.tell("This re-run is still going. s stops it.")
            return
        latest = [pair.new or pair.old for pair in self._pairs]

        def started(pairs: list[Pair], run_id: str) -> None:
            self._pairs, self._run_id = pairs, run_id
            self._running_now = True
            self.reload()

        _again(self, latest, started)

    def action_stop(self) -> None:
        self.dashboard.run_control.ask_to_stop(self._run_id)

    def action_edit(self) -> None:
        if pair := self.pairs.current:
            case = (pair.new or pair.old).case
            self.dashboard.edit(case.file, case.line, case.case_id)


def _place(attempt: Attempt | InFlight) -> tuple[object, ...]:
    return attempt.model, attempt.suite, attempt.case_id, attempt.variant, attempt.repeat


def _fill(history: "History", run_id: str, pairs: list[Pair]) -> list[Pair]:
    rows = history.attempts(AttemptFilter(run_id=run_id), limit=None)
    new_ids = {row.rerun_of: row.attempt_id for row in reversed(rows)}

    def filled(pair: Pair) -> Pair:
        new_id = None if pair.new else new_ids.get(pair.old.attempt.attempt_id)
        return Pair(pair.old, history.attempt(new_id)) if new_id else pair

    return list(map(filled, pairs))


def _result(attempt: Attempt) -> Text:
    effort = Text(f"{steps_text(attempt.steps)} {money(attempt.cost_usd, '$?')}", QUIET)
    return joined(verdict_text(attempt.verdict), effort, between=" ")


def _effect(pair: Pair) -> Text:
    if pair.new is None or pair.new.attempt.verdict == "error":
        return Text()
    old, new = pair.old.attempt, pair.new.attempt
    if new.regrade_of == old.attempt_id:
        return Text("regraded: replaces it", QUIET)
    if pair.old.source == "shipped":
        return Text("replaces the shipped result", QUIET)
    if old.fingerprint == new.fingerprint:
        return Text("pooled: nothing changed", QUIET)
    changed = {
        "trial": old.case_fingerprint != new.case_fingerprint,
        "tool": old.tool_fingerprint != new.tool_fingerprint,
        "model": old.model_fingerprint != new.model_fingerprint,
        "judge": old.judge_fingerprint != new.judge_fingerprint,
    }
    what = " and ".join(name for name, differs in changed.items() if differs) or "system prompt"
    return Text(f"takes over: {what} changed", QUIET)
