"""A job is anything that makes requests. The scheduler knows only this interface."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tauglich.engine.agents.spec import AgentSpec
from tauglich.engine.cases import Recorder, TokenEstimate
from tauglich.engine.models.client.pool import ModelPool
from tauglich.engine.models.conversation import (
    Draft,
    Model,
    ModelError,
    Reply,
    Request,
    cautious_tokens,
)
from tauglich.engine.models.setup.prices import price_of
from tauglich.engine.models.setup.spec import ModelSpec
from tauglich.engine.records import SETTLED, AnyRecord, Receipt, Transcript, now, total
from tauglich.engine.runs.budget import Budget, Reservation, payer_name
from tauglich.engine.runs.head_starts import HeadStart
from tauglich.engine.runs.live import InFlight
from tauglich.engine.store.layout import new_id
from tauglich.engine.trials.environment import Environment

_USUAL_OUTPUT_TOKENS = 300


@dataclass(frozen=True, eq=False)
class Forecast:
    """Whom a job will ask, and for about how much."""

    agent: AgentSpec
    tokens: TokenEstimate
    judging: bool = False

    @cached_property
    def payer(self) -> str:
        return payer_name(self.agent.name, self.judging)

    @cached_property
    def usd(self) -> float | None:
        return self.agent.estimate_usd(self.tokens)


class Result(NamedTuple):
    records: Sequence[AnyRecord] = ()
    transcript: Transcript | None = None
    next_jobs: Sequence["Job"] = ()  # They start once the records are stored.


class Job(ABC):
    __slots__ = ()

    @property
    @abstractmethod
    def forecast(self) -> Forecast: ...

    @property
    def also_asks(self) -> Sequence[Forecast]:
        """One for each further model that it may ask itself."""
        return ()

    @property
    def may_follow(self) -> Sequence[Forecast]:
        """One for each job that its result can bring."""
        return ()

    @property
    def shared_state(self) -> frozenset[str]:
        """Jobs that share one of these never overlap."""
        return frozenset()

    @property
    def starts_early(self) -> bool:
        """Whether its `new_environment` is to be started before its turn."""
        return False

    def new_environment(self) -> Environment:
        raise NotImplementedError

    def in_flight(self, running: "RunningJob") -> InFlight | None:
        """What to show of it to whoever watches the run."""
        return None

    @abstractmethod
    async def perform(self, running: "RunningJob") -> Result | None:
        """None if the run cut it short, so that it is still owed."""


@dataclass(slots=True, eq=False)
class RunningJob:
    """A job while it is being done, and what the run lends it."""

    job: Job
    run_id: str
    pool: ModelPool
    budget: Budget
    reservation: Reservation
    warn: Callable[[str], None]
    head_start: HeadStart | None = None
    id: str = field(default_factory=new_id)
    recorder: Recorder = field(default_factory=Recorder)
    judge_recorder: Recorder = field(default_factory=Recorder)  # Apart from the agent's figures.
    started_at: float = field(default_factory=now)
    costs: dict[str, float | None] = field(default_factory=dict)  # By model.
    recalled: bool = False  # The run is stopping, and has cancelled it.
    dropped: bool = False  # Its model is refused. The request on its way is its last.
    cut_short: bool = False  # One of those, or the budget, denied it a request.
    saving: bool = False  # Its result is on the way to the disk, and must not be cancelled.

    def connect(self, spec: ModelSpec) -> Model:
        """A job may ask any number of models. Each request is counted at its model's price."""
        return _BudgetedModel(spec, self)

    def absorb_recall(self) -> bool:
        """Tell whether the cancellation at hand is the run's own, and if so take it back."""
        task = asyncio.current_task()
        if task is None or not self.recalled:
            return False
        task.uncancel()
        self.cut_short = True
        return True


@dataclass(slots=True)
class _BudgetedModel:
    spec: ModelSpec
    running: RunningJob

    async def complete(self, request: Request, draft: Draft) -> Reply:
        running = self.running
        # The judge of an attempt that is complete is still asked, or that would be paid in vain.
        if running.dropped and self.spec is running.job.forecast.agent.model:
            running.cut_short = True
            raise ModelError("stopped", SETTLED)
        estimate = 0.0 if running.budget.cap is None else self._estimate(request)
        if not running.budget.cover(running.reservation, estimate, self.spec.name):
            running.cut_short = True
            raise ModelError("budget", "the budget ran out")
        try:
            reply = await running.pool.model(self.spec).complete(request, draft)
        except ModelError as error:
            self._charge(error.receipt, estimate, draft)
            raise
        except asyncio.CancelledError:
            if not running.absorb_recall():
                raise
            self._charge(draft.cut_off, estimate, draft)
            # As an error, it reaches the grader, which keeps a failure that is already proven.
            raise ModelError("stopped", "the run was stopped", draft.cut_off) from None
        self._charge(reply.receipt, estimate, draft)
        return reply

    def _charge(self, receipt: Receipt | None, estimate: float, draft: Draft) -> None:
        if receipt is not None:
            running, name = self.running, self.spec.name
            if receipt.cost_usd is None and running.budget.cap is not None:
                sent, received = map(cautious_tokens, draft.traffic)
                estimate = max(estimate, price_of(self.spec, sent, received) or 0.0)
            running.budget.charge(running.reservation, receipt.cost_usd, estimate, name)
            running.costs[name] = total([running.costs.get(name, 0.0), receipt.cost_usd])

    def _estimate(self, request: Request) -> float:
        characters = len(request.system or "") + len(str(request.functions))
        characters += sum(len(message.text) for message in request.messages)
        characters = len(request.verbatim.body) if request.verbatim else characters
        output = min(request.max_tokens or _USUAL_OUTPUT_TOKENS, _USUAL_OUTPUT_TOKENS)
        return price_of(self.spec, cautious_tokens(characters), output) or 0.0
