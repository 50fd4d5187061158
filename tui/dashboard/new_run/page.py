"""The page on which a run is put together, estimated and confirmed."""

from functools import partial

from msgspec.structs import replace
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.timer import Timer
from textual.widgets import Input, Label

from tauglich.engine.errors import InputError
from tauglich.engine.runs.orders import Accepted, Limits, NewRun
from tauglich.engine.text import excerpt
from tauglich.tui.dashboard.new_run.checklist import Checklist
from tauglich.tui.dashboard.new_run.model_picker import ModelPicker
from tauglich.tui.dashboard.new_run.suite_picker import SuitePicker
from tauglich.tui.dashboard.run_control import read_budget
from tauglich.tui.dashboard.screens import Page, SideBySide
from tauglich.tui.dashboard.widgets.columns import Column
from tauglich.tui.dashboard.widgets.text_pane import TextPane
from tauglich.tui.display.estimate import estimate_summary, estimate_text
from tauglich.tui.display.marks import DOUBT, QUIET
from tauglich.tui.display.safe import heading, safe

_SETTLE_SECONDS = 0.4


class NewRunPage(Page):
    HELP = """
    Mark models and what they should take, then start. Any model can be typed as PROVIDER/NAME.
    Packs need a judge; several are written with spaces between them. So are tags: `hard` runs the
    hard trials, and `default hard` all. Each trial that passes runs again under each marked
    condition. Variants are named like tags: `none edited` runs the plain tool beside its variant.

    The estimate calls no model, and nothing is spent until you confirm. A budget stops the run
    before its cap; it can then be resumed.
    """
    BINDINGS = [Binding("s,ctrl+j", "start", "Start", id="start", tooltip="Start, after asking")]

    def __init__(self) -> None:
        super().__init__("New run", name="new-run")
        self.models, self.suites = ModelPicker(), SuitePicker()
        self._judge = Input(placeholder="as configured", compact=True, id="judge")
        self._tags = Input(placeholder="default", compact=True, id="tags")
        self._variants = Input(placeholder="as usual", compact=True, id="variants")
        self._repeats = Input("1", compact=True, id="repeats")
        self._budget = Input(placeholder="none", compact=True, id="budget")
        self.estimate = TextPane("Estimate", id="estimate")
        self.conditions = Checklist[str]([Column("", str)], str, "Conditions", id="conditions")
        self._settling: Timer | None = None
        self._estimating: NewRun | None = None

    def body(self) -> ComposeResult:
        yield SideBySide(self.models, self.suites, classes="row")
        with Vertical(id="options", classes="pane"):
            with Horizontal():
                yield from (Label("Judge"), self._judge, Label("Repeats"), self._repeats)
                yield from (Label("Budget $"), self._budget, Label("Tags"), self._tags)
            yield Horizontal(Label("Variants"), self._variants)
        yield SideBySide(self.estimate, self.conditions, id="outlook")

    def on_mount(self) -> None:
        self.in_thread(self._list_conditions, self.conditions.set_rows)

    def _list_conditions(self) -> list[str]:
        from tauglich.engine.project.conditions import known_conditions  # Heavy.

        return list(known_conditions(self.dashboard.config))

    def _order(self) -> NewRun:
        if not self.models.marked:
            raise InputError("Mark a model with Space, or type one after pressing a.")
        if not self.suites.marked:
            raise InputError("Mark a tool or a pack with Space.")
        repeats, budget = self._repeats.value.strip() or "1", self._budget.value.strip()
        if not (repeats.isdecimal() and len(repeats) < 8 and int(repeats) > 0):
            raise InputError("Repeats is a whole number, 1 or more.")
        return NewRun(
            models=self.models.marked,
            selectors=self.suites.marked,
            judges=self._judge.value.replace(",", " ").split(),
            variants=self._variants.value.replace(",", " ").split(),
            tags=self._tags.value.replace(",", " ").split(),
            under=self.conditions.marked,
            repeats=int(repeats),
            limits=Limits(budget_usd=read_budget(budget) if budget else None),
        )

    def _sound_order(self) -> NewRun | None:
        try:
            return self._order()
        except InputError as error:
            self.estimate.show([safe(str(error), DOUBT)])
            return None

    @on(Checklist.Changed)
    @on(Input.Changed)
    def _changed(self) -> None:
        self.models.choose_tools(self.suites.rows, self.suites.marked)
        marked = [suite for suite in self.suites.rows if suite.name in self.suites.marked]
        names = dict.fromkeys(name for suite in marked for name in suite.variants)
        choice = f", or any of: {' '.join(names)}" if len(names) > 1 else ""
        self._variants.placeholder = excerpt(f"as usual{choice}", 64)
        if self._settling is not None:
            self._settling.stop()
        if self._sound_order():
            self.estimate.show([Text("Estimating…", QUIET)])
            self._settling = self.set_timer(_SETTLE_SECONDS, self._ask_for_estimate)

    def _ask_for_estimate(self) -> None:
        """One at a time, since each starts a process."""
        if self._estimating is None and (order := self._sound_order()):
            self._estimating = order
            work = partial(self.dashboard.run_control.submit, replace(order, dry_run=True))
            self.in_thread(work, self._estimated, self._estimated)

    def _estimated(self, answer: Accepted | str) -> None:
        asked, self._estimating = self._estimating, None
        if asked != self._sound_order():
            self._ask_for_estimate()
        elif isinstance(answer, str):
            self.estimate.show([safe(answer, DOUBT)])
        else:
            self.estimate.show([heading(estimate_summary(answer)), estimate_text(answer)])

    @on(Input.Submitted)
    def action_start(self) -> None:
        if order := self._sound_order():
            self.dashboard.run_control.start(order, self.dashboard.watch_run, always_ask=True)
