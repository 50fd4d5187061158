"""A plan: everything that one run is to do and what it will cost, with nothing spent yet."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from tauglich.engine import __version__
from tauglich.engine.errors import InputError
from tauglich.engine.records import (
    AnyRecord,
    CalibrationFiles,
    Checkout,
    PackUsed,
    RunStarted,
    now,
    total,
)
from tauglich.engine.runs.budget import Budget, payer_name
from tauglich.engine.runs.earlier_run import EarlierRun
from tauglich.engine.runs.fail_fast import FailFast
from tauglich.engine.runs.jobs import Forecast, Job
from tauglich.engine.runs.judges import JudgeSpec
from tauglich.engine.runs.orders import Accepted, Allowance, Limits, ModelEstimate
from tauglich.engine.runs.plain_first import attempt_jobs
from tauglich.engine.runs.work import Work
from tauglich.engine.secrets import Secrets
from tauglich.engine.store.layout import new_id
from tauglich.engine.trials.case import offer_in
from tauglich.engine.trials.offer import offer_records


@dataclass(frozen=True, kw_only=True)
class Plan:
    """It can be run once."""

    limits: Limits
    run_id: str = field(default_factory=new_id)
    label: str = ""
    folder: str = ""
    secrets: Secrets = field(default_factory=Secrets)
    work: Sequence[Work] = ()
    other_jobs: Sequence[Job] = ()
    judges: Sequence[JudgeSpec] = ()
    packs: Sequence[PackUsed] = ()
    fresh: bool = False
    agent: str | None = None
    calibration: CalibrationFiles | None = None
    earlier: EarlierRun | None = None  # Set when the plan continues a run.
    warnings: Sequence[str] = ()
    regradable: int = 0
    checkout: Checkout | None = None
    user_label: str | None = None
    allowance: Allowance = field(default_factory=Allowance)
    fail_fast: FailFast | None = None

    @property
    def attempts(self) -> int:
        return sum(len(work.repeats) for work in self.work)

    def jobs(self) -> Iterator[Job]:
        attempts = attempt_jobs(self.work, self.allowance.attempts)
        yield from self.fail_fast.ordered(attempts) if self.fail_fast else attempts
        yield from self.other_jobs

    def budget(self) -> Budget:
        if self.earlier is None:
            return Budget(self.limits.budget_usd)
        return Budget(self.limits.budget_usd, self.earlier.bills, self.earlier.budget_used)

    def acceptance(self) -> Accepted:
        """What it will probably cost. Raises `InputError` for a budget that cannot hold."""
        lines = estimate(
            self.work, (f for job in self.other_jobs for f in (job.forecast, *job.also_asks))
        )
        refuse_budget_without_prices(self.limits, lines)
        budget = self.budget()
        affordable = (
            budget.affords(payer_name(line.model, line.judge), (line.cost_usd or 0) / line.attempts)
            for line in lines
        )
        if self.earlier is not None and lines and not any(affordable):
            raise InputError(
                f"Too little is left of the run's budget of ${budget.cap:g} to go on. "
                "Raise the cap with --budget USD."
            )
        return Accepted(
            run_id=None,
            attempts=self.attempts,
            estimates=lines,
            cost_usd=total(line.cost_usd for line in lines),
            warnings=list(self.warnings),
            regradable=self.regradable,
        )

    def opening_records(self) -> list[AnyRecord]:
        at, earlier_judges = now(), self.earlier.started.judges if self.earlier else []
        started = RunStarted(
            run_id=self.run_id,
            at=at,
            pid=os.getpid(),
            label=self.label,
            fresh=self.fresh,
            judges=list(dict.fromkeys([*earlier_judges, *(judge.name for judge in self.judges)])),
            budget_usd=self.limits.budget_usd,
            concurrency=self.limits.concurrency,
            timeout=self.limits.timeout,
            retries=self.limits.retries,
            folder=self.folder,
            agent=self.agent,
            version=__version__,
            calibration=self.calibration,
            checkout=self.checkout,
            user_label=self.user_label,
        )
        offers = filter(None, (offer_in(work.case) for work in self.work if work.repeats))
        if self.earlier is not None:
            return [started, *offer_records(self.run_id, offers, self.earlier.offers)]
        plans = (work.record(self.run_id, at) for work in self.work)
        return [started, *self.packs, *plans, *offer_records(self.run_id, offers)]


def estimate(work: Sequence[Work] = (), others: Iterable[Forecast] = ()) -> list[ModelEstimate]:
    """One line per model and per judge."""
    work = [each for each in work if each.repeats]
    counts = [(each.forecast, len(each.repeats)) for each in work]
    counts += [(forecast, len(each.repeats)) for each in work for forecast in each.judging]
    by_payer: dict[str, list[tuple[Forecast, int]]] = {}
    for forecast, times in (*counts, *((forecast, 1) for forecast in others)):
        by_payer.setdefault(forecast.payer, []).append((forecast, times))
    return [
        ModelEstimate(
            model=own[0][0].agent.name,
            judge=own[0][0].judging,
            attempts=sum(n for _, n in own),
            input_tokens=sum(each.tokens.input_tokens * n for each, n in own),
            output_tokens=sum(each.tokens.output_tokens * n for each, n in own),
            cost_usd=total(None if each.usd is None else each.usd * n for each, n in own),
            metered=own[0][0].agent.is_metered,
        )
        for own in by_payer.values()
    ]


def refuse_budget_without_prices(limits: Limits, estimates: Sequence[ModelEstimate]) -> None:
    unseen = [line.model for line in estimates if not line.metered]
    if unseen and limits.budget_usd is not None:
        raise InputError(
            f"A budget cannot hold for {unseen[0]}, which asks its model itself. Give it the "
            "relay, with {base_url} and {api_key}, or run without --budget."
        )
    unpriced = sorted({line.model for line in estimates if line.cost_usd is None})
    if unpriced and limits.budget_usd is not None:
        raise InputError(
            f"A budget needs a price, and none is known for {', '.join(unpriced)}. Give it one "
            "under `models:` in tauglich.yaml, as `price: {input: 0.10, output: 0.40}` in USD per "
            "million tokens, or run without --budget."
        )
