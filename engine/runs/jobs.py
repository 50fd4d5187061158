"""The two kinds of job, an attempt and a judgement, and the records that each leaves."""

from dataclasses import dataclass, field

from tauglich.engine.cases import Case, Recorder, TokenEstimate
from tauglich.engine.models.setup.spec import ModelSpec
from tauglich.engine.records import Attempt, Judgement, Notice, Outcome, now, total
from tauglich.engine.runs.plan import JudgeJob, Work
from tauglich.engine.store.layout import new_id
from tauglich.engine.text import excerpt


@dataclass(frozen=True, slots=True)
class AttemptJob:
    work: Work
    repeat: int

    @property
    def spec(self) -> ModelSpec:
        return self.work.model

    @property
    def case(self) -> Case:
        return self.work.case

    @property
    def payer(self) -> str:
        return self.spec.name

    def tokens(self) -> TokenEstimate:
        return self.case.estimate()


Job = AttemptJob | JudgeJob


@dataclass(slots=True, eq=False)
class Flight:
    """A job while it is being done."""

    job: Job
    attempt_id: str
    recorder: Recorder = field(default_factory=Recorder)
    started_at: float = field(default_factory=now)
    recalled: bool = False  # The run is stopping, and has cancelled it.
    cut_short: bool = False  # The stop or the budget denied it a request.
    saving: bool = False  # Its result is on the way to the disk, and must not be cancelled.

    @classmethod
    def of(cls, job: Job) -> "Flight":
        return cls(job, job.attempt.attempt_id if isinstance(job, JudgeJob) else new_id())

    @property
    def cost_usd(self) -> float | None:
        return total(receipt.cost_usd for receipt in self.recorder.receipts)


def attempt_record(run_id: str, job: AttemptJob, flight: Flight, outcome: Outcome) -> Attempt:
    info, recorder = job.case.info, flight.recorder
    receipts = recorder.receipts
    return Attempt(
        run_id=run_id,
        attempt_id=flight.attempt_id,
        model=job.spec.name,
        kind=info.kind,
        suite=info.suite,
        case_id=info.case_id,
        variant=info.variant,
        repeat=job.repeat,
        fingerprint=job.work.fingerprint,
        case_fingerprint=info.case_fingerprint,
        tool_fingerprint=info.tool_fingerprint,
        model_fingerprint=job.spec.fingerprint,
        verdict=outcome.verdict,
        reason=outcome.reason,
        cause=outcome.cause,
        answer=outcome.answer,
        steps=recorder.steps,
        input_tokens=_tokens([receipt.input_tokens for receipt in receipts]),
        output_tokens=_tokens([receipt.output_tokens for receipt in receipts]),
        cost_usd=flight.cost_usd,
        # The model's own time: waiting for a slot or a download says nothing about it.
        duration_ms=round(sum(receipt.duration_ms for receipt in receipts), 1),
        ttft_ms=receipts[0].ttft_ms if receipts else None,
        finished_at=now(),
        seed=outcome.seed,
        rerun_of=job.work.reruns.get(job.repeat),
        checks=outcome.checks,
        calls=outcome.calls,
        notes=recorder.notes,
    )


def _tokens(counts: list[int | None]) -> int | None:
    summed = total(counts)
    return None if summed is None else int(summed)


def deviation_notice(result: Attempt | Judgement, job: Job) -> Notice | None:
    """The warning that no deviation goes without."""
    case = f"{job.case.info.suite}:{job.case.info.case_id}"
    if isinstance(result, Attempt) and result.verdict == "deviated":
        text = f"{result.model} deviated on {case}: {excerpt(result.reason, 600)}"
    elif isinstance(result, Judgement) and result.cause == "deviated":
        what = excerpt(result.rationale, 600)
        text = f"the judge {result.judge} deviated from grading {case}, which is unjudged: {what}"
    else:
        return None
    return Notice(
        run_id=result.run_id, at=now(), level="deviation", text=text, attempt_id=result.attempt_id
    )
