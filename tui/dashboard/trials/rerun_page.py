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
from tauglich.tui.dashboard.screens import DESCRIBE, LOOP, Page, SideBySide
from tauglich.tui.dashboard.trials.attempt_pane import AttemptPane
from tauglich.tui.dashboard.trials.regrade_offer import offer_regrade
from tauglich.tui.dashboard.trials.variant_choice import (
    all_variants,
    ask_for_variant,
    choose_variant,
    known_variants,
    other_variants,
)
from tauglich.tui.dashboard.widgets.table import Column, RowTable
from tauglich.tui.display.cells import steps_text
from tauglich.tui.display.figures import money
from tauglich.tui.display.marks import QUIET, joined, model_text, state_text, verdict_text
from tauglich.tui.display.safe import safe_line

if TYPE_CHECKING:
    from tauglich.engine.store.history import History


class Pair(NamedTuple):
    old: AttemptDetail
    new: AttemptDetail | None = None


def rerun(node: DashboardNode, attempt_ids: Sequence[str], variant: str | None = None) -> None:
    """Run the attempts again, and open the page once a worker has taken them.

    Without a variant, it asks for one if there is a choice.
    """

    def look_up(history: "History") -> tuple[list[AttemptDetail], list[str]]:
        olds = [_current(history, one) for one in attempt_ids]
        attempts = [old.attempt for old in olds]
        known = partial(known_variants, node.dashboard.config, history)
        return olds, [] if variant else other_variants(attempts, known)

    def show(pairs: list[Pair], run_id: str, variant: str | None) -> None:
        while node.app.screen.name == LOOP:
            node.app.pop_screen()
        node.app.push_screen(RerunPage(pairs, run_id, variant))

    def send(found: tuple[list[AttemptDetail], list[str]]) -> None:
        olds, others = found
        choose_variant(node, others, lambda chosen: _again(node, olds, chosen or variant, show))

    if attempt_ids:
        node.read(look_up, send)
    else:
        node.dashboard.tell("There is no finished attempt to run again. n starts a new run.")


def _current(history: "History", attempt_id: str) -> AttemptDetail:
    detail = history.attempt(attempt_id)
    while detail.regraded_as:
        detail = history.attempt(detail.regraded_as)
    return detail


def _again(
    node: DashboardNode,
    olds: Sequence[AttemptDetail],
    variant: str | None,
    show: Callable[[list[Pair], str, str | None], object],
) -> None:
    """`show` gets the pairs, the run that has their new attempts or is to bring them, and the
    variant, if that is another.
    """
    other = variant if any(old.attempt.variant != variant for old in olds) else None

    def regraded(news: dict[str, AttemptDetail]) -> None:
        pairs = [Pair(old, news.get(old.attempt.attempt_id)) for old in olds]
        show(pairs, olds[0].attempt.run_id, None)

    def ask_the_model() -> None:
        def started(run_id: str) -> None:
            show([Pair(old) for old in olds], run_id, other)

        node.dashboard.run_control.rerun([old.attempt for old in olds], started, other)

    if other is None:
        offer_regrade(node, olds, regraded, ask_the_model)
    else:
        ask_the_model()


class RerunPage(Page):
    HELP = """
    Each re-run reads the trial and the tool as they are now. If either has changed, the new result
    takes over the cell. If not, it is pooled with the old ones, so luck cannot turn a cell green.

    Edit, press r, and look again: the latest result moves to the left each time. If you changed
    only the checks, r first offers to regrade the stored attempts, which asks no model.

    E edits the tool's descriptions, and v runs these under another variant. d opens the diff,
    which says whether a trial is fixed and whether anything else broke.
    """
    BINDINGS = [
        Binding("r", "again", "Again", id="rerun", tooltip="Re-run all of these once more"),
        Binding("s", "stop", "Stop", id="stop", tooltip="Stop the run"),
        Binding("d", "diff", "Diff", id="rerun.diff", tooltip="Is it fixed? Did anything break?"),
        Binding("e", "edit", "Edit", id="edit", tooltip="Open the trial in $EDITOR"),
        DESCRIBE,
        Binding("v", "variant", "Variant", id="variant", tooltip="Re-run under another variant"),
    ]

    def __init__(self, pairs: list[Pair], run_id: str, variant: str | None = None) -> None:
        super().__init__("Re-run", name=LOOP)
        self._variant = variant  # In place of the old attempts' own.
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
        place = _place(pair.old.attempt, self._variant)
        return next((flight for flight in self._flights if _place(flight) == place), None)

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
        self._variant = self._variant and next(
            (p.new.attempt.variant for p in pairs if p.new), self._variant
        )
        variant = self._variant or first.attempt.variant
        model = model_text(first.attempt.model, variant, scripted=first.scripted)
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
        old = self._pairs[0].old.attempt
        return {
            "stop": self._running_now,
            "diff": self._run_id != old.run_id,
            "describe": old.kind == "trial",
        }.get(action, True)

    def action_diff(self) -> None:
        self.dashboard.open_diff(self._run_id)

    def action_describe(self) -> None:
        if current := self.pairs.current:
            own = [pair for pair in self._pairs if pair.old.case.suite == current.old.case.suite]
            self.dashboard.describe([(pair.new or pair.old).attempt.attempt_id for pair in own])

    def action_variant(self) -> None:
        attempts = [(pair.new or pair.old).attempt for pair in self._pairs]
        look_up = partial(other_variants, attempts, partial(all_variants, self.dashboard.config))
        self.in_thread(look_up, lambda known: ask_for_variant(self, known, self.action_again))

    def action_again(self, variant: str | None = None) -> None:
        if self._running_now and not all(pair.new for pair in self._pairs):
            self.dashboard.tell("This re-run is still going. s stops it.")
            return
        latest = [pair.new or pair.old for pair in self._pairs]

        def started(pairs: list[Pair], run_id: str, variant: str | None) -> None:
            self._pairs, self._run_id, self._variant = pairs, run_id, variant
            self._running_now = True
            self.reload()

        _again(self, latest, variant or self._variant, started)

    def action_stop(self) -> None:
        self.dashboard.run_control.ask_to_stop(self._run_id)

    def action_edit(self) -> None:
        if pair := self.pairs.current:
            case = (pair.new or pair.old).case
            self.dashboard.edit(case.file, case.line, case.case_id)


def _place(attempt: Attempt | InFlight, variant: str | None = None) -> tuple[object, ...]:
    return attempt.model, attempt.suite, attempt.case_id, variant or attempt.variant, attempt.repeat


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
    if old.variant != new.variant:
        return safe_line(f"[{new.variant}] has its own row", QUIET)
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
