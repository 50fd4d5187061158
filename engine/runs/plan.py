"""A plan: everything that one worker is to do, checked and ready, with nothing spent yet."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from tauglich.engine import __version__
from tauglich.engine.cases import Case, TokenEstimate
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.models.setup.spec import ModelSpec
from tauglich.engine.records import AnyRecord, Attempt, PackUsed, Planned, RunStarted, now
from tauglich.engine.runs.budget import Bill, Budget, payer_name
from tauglich.engine.runs.orders import Limits


def pooling_key(model_fingerprint: str, case: Case) -> str:
    """Attempts are pooled exactly when this is equal."""
    info = case.info
    return fingerprint(
        model_fingerprint, info.case_fingerprint, info.tool_fingerprint, info.system_fingerprint
    )


@dataclass(frozen=True)
class Work:
    """The attempts that one model owes on one case."""

    model: ModelSpec
    case: Case
    repeats: Sequence[int]
    reruns: Mapping[int, str] = field(default_factory=dict)

    @cached_property
    def fingerprint(self) -> str:
        return pooling_key(self.model.fingerprint, self.case)

    def record(self, run_id: str, at: float) -> Planned:
        return Planned(
            run_id=run_id,
            at=at,
            model=self.model.name,
            model_fingerprint=self.model.fingerprint,
            settings=json.dumps(self.model.settings),
            scripted=self.model.scripted is not None,
            case=self.case.info,
            fingerprint=self.fingerprint,
            repeats=len(self.repeats),
            reruns=dict(self.reruns),
        )


@dataclass(frozen=True, slots=True)
class JudgeJob:
    """An answer that one judge has yet to grade."""

    spec: ModelSpec
    case: Case
    attempt: Attempt

    @property
    def payer(self) -> str:
        return payer_name(self.spec.name, judging=True)

    def tokens(self) -> TokenEstimate:
        return judging_tokens(self.case)


def judging_tokens(case: Case) -> TokenEstimate:
    # The packs are imported late throughout, since a run of trials starts faster without them.
    from tauglich.engine.packs.cases import PromptCase
    from tauglich.engine.packs.judge import judge_estimate

    assert isinstance(case, PromptCase)
    return judge_estimate(case)


@dataclass(frozen=True, kw_only=True)
class Plan:
    run_id: str
    label: str
    limits: Limits
    work: Sequence[Work]
    judges: Sequence[ModelSpec] = ()  # Each grades every new answer.
    ungraded: Sequence[JudgeJob] = ()
    packs: Sequence[PackUsed] = ()
    fresh: bool = False
    agent: str | None = None
    earlier: RunStarted | None = None  # Set when the plan continues a run.
    earlier_offset: int = 0  # How much of its journal the plan has seen.
    earlier_bills: Sequence[Bill] = ()
    earlier_budget_used: float = 0.0
    warnings: Sequence[str] = ()

    @property
    def attempts(self) -> int:
        return sum(len(work.repeats) for work in self.work)

    @property
    def answers(self) -> int:
        return sum(len(work.repeats) for work in self.work if work.case.info.kind == "prompt")

    def budget(self) -> Budget:
        return Budget(self.limits.budget_usd, self.earlier_bills, self.earlier_budget_used)

    def opening_records(self) -> list[AnyRecord]:
        at = now()
        judges = [*(self.earlier.judges if self.earlier else []), *(j.name for j in self.judges)]
        started = RunStarted(
            run_id=self.run_id,
            at=at,
            pid=os.getpid(),
            label=self.label,
            fresh=self.fresh,
            judges=list(dict.fromkeys(judges)),
            budget_usd=self.limits.budget_usd,
            concurrency=self.limits.concurrency,
            timeout=self.limits.timeout,
            retries=self.limits.retries,
            folder=str(Path.cwd()),
            agent=self.agent,
            version=__version__,
        )
        if self.earlier is not None:
            return [started]
        return [started, *self.packs, *(work.record(self.run_id, at) for work in self.work)]
