"""Starting, re-running, stopping and resuming. Whatever may cost money asks first."""

import contextlib
import math
import time
from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace
from rich.text import Text

from tauglich.engine.errors import InputError
from tauglich.engine.records import Attempt
from tauglich.engine.runs import control
from tauglich.engine.runs.orders import Accepted, AnyOrder, Limits, Rerun, Resume
from tauglich.engine.store.rows import RunRow
from tauglich.tui.dashboard.dialogs import Choice, Question
from tauglich.tui.dashboard.interface import Answer, Started
from tauglich.tui.dashboard.node import DashboardNode
from tauglich.tui.display.estimate import estimate_summary, estimate_text
from tauglich.tui.display.figures import money
from tauglich.tui.display.marks import DOUBT

_ALWAYS_FREE = ("reference/", "local/")
# After a longer wait for the user's yes, the files may have changed, so the run is planned anew.
_PLAN_KEEPS_SECONDS = 15
# A run that is over by then is read once, and not first as a running one.
_INSTANT_SECONDS = 0.05


def read_budget(text: str) -> float:
    try:
        usd = float(text.strip().removeprefix("$"))
    except ValueError:
        usd = math.nan
    if not 0 < usd < math.inf:
        raise InputError(f"{text!r} is no budget. Give US dollars above 0, such as 2.50.")
    return usd


class RunControl:
    def __init__(self, node: DashboardNode) -> None:
        self._node = node
        self._dashboard = node.dashboard
        self.spare = control.Spare(self._dashboard.home)
        self.started: set[str] = set()
        self.busy = False  # An order is with a worker; a key held down must not send a second.

    def start(self, order: AnyOrder, then: Started, *, always_ask: bool = False) -> None:
        """Have a worker estimate the order, ask unless it is free, and let that worker do it."""

        def estimate() -> tuple[control.Worker, Accepted]:
            with contextlib.ExitStack() as unless_accepted:
                worker = control.Worker(self._dashboard.home, self.spare)
                plan = unless_accepted.enter_context(worker).submit(replace(order, dry_run=True))
                unless_accepted.pop_all()
            return worker, plan

        self.wait_for(estimate, lambda answer: self._weigh(order, then, always_ask, *answer))

    def _weigh(
        self,
        order: AnyOrder,
        then: Started,
        always_ask: bool,
        worker: control.Worker,
        plan: Accepted,
    ) -> None:
        good_until = time.monotonic() + _PLAN_KEEPS_SECONDS

        def go_ahead() -> Accepted:
            with worker:
                if time.monotonic() < good_until:
                    return worker.go_ahead()
            return self.submit(order)

        begin = partial(self._begin, go_ahead, then)
        if plan.cost_usd == 0 and not always_ask:
            begin()
            return
        question = f"Run {estimate_summary(plan)}?"
        detail, cap = estimate_text(plan), order.limits.budget_usd
        if cap is not None and cap < (plan.cost_usd or 0):
            warning = f"! The budget of {money(cap)} may stop it early. It can then be resumed.\n"
            detail = Text.assemble((warning, DOUBT), detail)
        choices = [Choice("y", "Run", begin)]
        self._node.app.push_screen(Question(question, detail, choices, cancelled=worker.close))

    def submit(self, order: AnyOrder) -> Accepted:
        """Hand it to a worker, and ask the user nothing. It blocks."""
        return control.submit(order, self._dashboard.home, self.spare)

    def _begin(self, submit: Callable[[], Accepted], then: Started) -> None:
        def begin() -> Accepted:
            accepted = submit()
            control.wait_until_ended(self._dashboard.home, accepted.run_id or "", _INSTANT_SECONDS)
            return accepted

        self.wait_for(begin, partial(self._accepted, then))

    def _accepted(self, then: Started, accepted: Accepted) -> None:
        assert accepted.run_id is not None
        self.started.add(accepted.run_id)
        self._node.app.clear_notifications()  # An earlier refusal no longer holds.
        for warning in accepted.warnings[:3]:
            self._dashboard.tell(warning, severity="warning")
        then(accepted.run_id)
        self._dashboard.expect_results()

    def wait_for(self, ask: Callable[[], Answer], then: Callable[[Answer], object]) -> None:
        """Ask a worker, unless one is being asked already."""
        if self.busy:
            return
        dashboard = self._dashboard

        def answered(answer: Answer) -> None:
            self.busy = False
            then(answer)

        def refused(message: str) -> None:
            self.busy = False
            dashboard.tell(message, "Nothing was started", "error")

        self.busy = True
        self._node.in_thread(ask, answered, refused)

    def rerun(self, attempts: Sequence[Attempt], then: Started, variant: str | None = None) -> None:
        order = Rerun(attempts={old.attempt_id: old.run_id for old in attempts}, variant=variant)
        if all(old.kind == "trial" and old.model.startswith(_ALWAYS_FREE) for old in attempts):
            self._begin(partial(self.submit, order), then)
        else:
            self.start(order, then)

    def resume(self, run_id: str) -> None:
        self._node.read(lambda history: history.run(run_id), self._resume)

    def _resume(self, run: RunRow) -> None:
        dashboard = self._dashboard
        if run.state == "running":
            dashboard.tell("This run is still running.")
        elif run.budget_usd is None:
            self.start(Resume(run_id=run.run_id), dashboard.watch_run)
        else:
            label = f"It has spent {money(run.cost_usd)}. Budget for the whole run, in USD:"
            dashboard.ask(label, partial(self._resume_within, run), f"{run.budget_usd:g}")

    def _resume_within(self, run: RunRow, budget: str) -> None:
        try:
            limits = Limits(budget_usd=read_budget(budget))
        except InputError as error:
            self._dashboard.complain(str(error))
        else:
            self.start(Resume(run_id=run.run_id, limits=limits), self._dashboard.watch_run)

    def ask_to_stop(self, run_id: str) -> None:
        def report(was_running: bool) -> None:
            told = "Stopping. Resume it later." if was_running else "This run is not running."
            self._dashboard.tell(told)

        detail = "Every result so far is kept, and the run can be resumed."
        stop = partial(self.stop, [run_id], report)
        self._dashboard.confirm(f"Stop the run {run_id[:8]}?", detail, then=stop, yes="Stop")

    def stop(self, run_ids: Sequence[str], then: Callable[[bool], object]) -> None:
        """Ask the workers to stop, and tell `then` whether there was any."""
        home = self._dashboard.home
        self._node.in_thread(
            lambda: sum(control.request_stop(home, run_id) for run_id in run_ids) > 0, then
        )
