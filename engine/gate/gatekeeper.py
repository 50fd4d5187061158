"""Takes agents through the gate: the doctor, the runs that are owed, and the stored decision."""

import asyncio
from datetime import UTC, datetime
from pathlib import Path
from typing import Protocol

from msgspec.structs import replace

from tauglich.engine.doctor.diagnosis import Diagnosis
from tauglich.engine.doctor.probes import Probe, send_probes
from tauglich.engine.doctor.setup_checks import prepare_probes
from tauglich.engine.errors import InputError
from tauglich.engine.gate.approvals import Approval
from tauglich.engine.gate.assessor import Assessment, Assessor
from tauglich.engine.gate.owed_work import OwedWork
from tauglich.engine.gate.reports import Report
from tauglich.engine.gate.requirements import Requirements
from tauglich.engine.gate.turns import turn_at
from tauglich.engine.records import total
from tauglich.engine.runs.checkout import ask_for_checkout
from tauglich.engine.runs.control import request_stop, submit
from tauglich.engine.runs.orders import Accepted, Limits, NewRun, Rejudge
from tauglich.engine.runs.plan import estimate, refuse_budget_without_prices
from tauglich.engine.store.layout import next_place


class Observer(Protocol):
    def announce(self, report: Report) -> None:
        """What is about to be spent on an agent."""

    def found(self, finding: Diagnosis) -> None: ...

    def tell(self, news: str) -> None: ...

    async def follow(self, accepted: Accepted) -> None:
        """Return once the run has ended. Raise `KeyboardInterrupt` if the user ended it."""


class Gatekeeper:
    """The budget holds for all agents together, the doctor included."""

    def __init__(
        self,
        assessor: Assessor,
        home: Path,
        limits: Limits,
        observer: Observer,
        fresh: bool,
        fail_fast: dict[str, float] | None = None,
        user_label: str | None = None,
    ) -> None:
        """`fail_fast` is as in a `NewRun`."""
        self._fail_fast = fail_fast
        self._user_label = user_label
        self._checkout = ask_for_checkout(assessor.config.folder)
        self._assessor = assessor
        self._home = home
        self._limits = limits
        self._observer = observer
        self._fresh = fresh
        self._since = next_place(home, 0.0) if fresh else None
        self._spent = 0.0
        self._answers: dict[tuple[str, bool], Diagnosis] = {}

    def preview(self, requirements: Requirements) -> Report:
        """What gating the agent would take. Raises `InputError` for a budget that cannot hold."""
        return self._prepare(self._assessor.assess(requirements, self._since))[0]

    async def gate(self, requirements: Requirements) -> Report:
        assessment = self._assessor.assess(requirements, self._since)
        if not self._is_open(assessment):
            return await self._decide(requirements, assessment)
        news = f"Another gate is measuring {requirements.model}. Waiting for its results."
        tell = self._observer.tell
        async with turn_at(self._home, requirements.model_fingerprint, lambda: tell(news)):
            assessment = self._assessor.assess(requirements, self._since)
            return await self._decide(requirements, assessment)

    def _is_open(self, assessment: Assessment) -> bool:
        """Whether there is something to measure. A refusal stands whatever the rest shows."""
        is_settled = self._fail_fast is not None and assessment.approval.outcome == "refused"
        return bool(assessment.owed) and not is_settled

    async def _decide(self, requirements: Requirements, before: Assessment) -> Report:
        report, probes = self._prepare(before)
        after = before
        if self._is_open(before):
            await self._measure(requirements, before.owed, report, probes)
            after = self._assessor.assess(requirements, self._since)
        report.approval, report.owed = after.approval, after.owed.workload
        report.not_run = bool(after.owed) and not self._is_open(after)
        # Stored again for each commit, so that a diff knows what stood there though nothing ran.
        here = replace(after.approval, checkout=self._checkout(), user_label=self._user_label)
        if not after.is_stored or here != after.approval:
            at = datetime.now(UTC)
            report.approval = replace(here, decided_at=here.decided_at or at)
            self._assessor.approvals.add(self._assessor.secrets.encode(report.approval), at)
        return report

    def _prepare(self, assessment: Assessment) -> tuple[Report, list[Probe]]:
        report, owed, assessor = assessment.report(), assessment.owed, self._assessor
        if owed and not self._is_open(assessment):
            report.not_run = True
            return report, []
        probes, report.doctor = prepare_probes(owed.models, assessor.config, assessor.secrets)
        if owed and not report.doctor:
            self._refuse_second_gate(report.approval)
            unasked = estimate(others=[probe.forecast for probe in self._unasked(probes)])
            report.estimates = [*unasked, *owed.estimates(assessor.config)]
            refuse_budget_without_prices(self._limits, report.estimates)
        return report, probes

    def _refuse_second_gate(self, approval: Approval) -> None:
        """A run outlives a gate that was killed, and `tauglich run` takes no turn."""
        owed = [case.fingerprint for case in approval.cases if case.result == "unmeasured"]
        answers = [case.fingerprint for case in approval.cases if case.result == "answered"]
        for run_id in self._assessor.history.running_under(owed + answers):
            raise InputError(
                f"The run {run_id} is measuring {approval.agent} right now. "
                f"Wait for it with `tauglich attach {run_id}`, and gate again."
            )

    def _unasked(self, probes: list[Probe]) -> list[Probe]:
        return [p for p in probes if (p.agent.fingerprint, p.needs_call) not in self._answers]

    async def _measure(
        self, requirements: Requirements, owed: OwedWork, report: Report, probes: list[Probe]
    ) -> None:
        if report.doctor:
            return
        self._observer.announce(report)
        for probe in probes:
            report.doctor.append(await self._ask(probe, report))
            # A reply without a call is one sample. The trials decide, and leave evidence.
            if report.doctor[-1].state == "unmeasured" or report.doctor[-1].kind == "program":
                return
        is_hasty = self._fail_fast is not None
        for order in owed.orders(self._fresh, pack_by_pack=is_hasty):
            if isinstance(order, NewRun):
                order = replace(order, fail_fast=self._fail_fast, user_label=self._user_label)
            if not await self._carry_out(order, report):
                return
            if is_hasty and not self._is_open(self._assessor.assess(requirements, self._since)):
                return

    async def _ask(self, probe: Probe, report: Report) -> Diagnosis:
        key = probe.agent.fingerprint, probe.needs_call
        if key not in self._answers:
            found: list[Diagnosis] = []
            secrets, tell = self._assessor.secrets, self._observer.tell
            await send_probes([probe], self._limits_left(), secrets, found.append, tell)
            self._answers[key] = replace(found[0], cost_usd=0.0)
            self._charge(report, found[0].cost_usd)
            self._observer.found(found[0])
            return found[0]
        return self._answers[key]

    async def _carry_out(self, order: NewRun | Rejudge, report: Report) -> bool:
        """Tell whether to go on, which a stopped run rules out."""
        history = self._assessor.history
        # A run's budget and cost include what it spent before.
        earlier = history.run(order.run_id).cost_usd if isinstance(order, Rejudge) else 0.0
        try:
            accepted = submit(replace(order, limits=self._limits_left(earlier or 0.0)), self._home)
        except InputError as error:
            anew = " Or have all answered anew, with --fresh." if isinstance(order, Rejudge) else ""
            self._observer.tell(f"{error}{anew}")
            return True
        assert accepted.run_id is not None
        try:
            await asyncio.sleep(0)  # Delivers a cancellation that came while it was planning.
            await self._observer.follow(accepted)
        except BaseException:
            request_stop(self._home, accepted.run_id)
            raise
        run = history.run(accepted.run_id)
        report.runs = list(dict.fromkeys([*report.runs, run.run_id]))
        self._charge(report, total([run.cost_usd, None if earlier is None else -earlier]))
        if run.state != "finished" and not run.is_settled:
            self._observer.tell(f"The run {run.run_id} {run.state}: {run.reason or 'see its log'}.")
        return run.state == "finished"

    def _charge(self, report: Report, cost_usd: float | None) -> None:
        report.cost_usd = total([report.cost_usd, cost_usd])
        # What cannot be counted could be anything, so it uses the budget up.
        self._spent += float("inf") if cost_usd is None else cost_usd

    def _limits_left(self, earlier: float = 0.0) -> Limits:
        cap = self._limits.budget_usd
        if cap is None:
            return self._limits
        return replace(self._limits, budget_usd=earlier + max(0.0, cap - self._spent))
