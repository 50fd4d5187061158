"""The jobs of a run, attempts and judgements, and the records that each leaves.

The packs are imported late throughout, since a run of trials starts faster without them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, cast

from tauglich.engine.agents.spec import AgentSpec
from tauglich.engine.cases import Case, Recorder
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.records import (
    GRADER_VERSION,
    NOT_TRIED,
    Attempt,
    Judgement,
    Notice,
    Outcome,
    Planned,
    Transcript,
    now,
    total,
)
from tauglich.engine.runs.jobs import Forecast, Job, Result, RunningJob
from tauglich.engine.runs.live import InFlight
from tauglich.engine.text import excerpt

if TYPE_CHECKING:
    from tauglich.engine.packs.cases import PromptCase
    from tauglich.engine.packs.judge import Answer, Judge


def pooling_key(model_fingerprint: str, case: Case) -> str:
    """Attempts are pooled exactly when this is equal."""
    info = case.info
    return fingerprint(
        model_fingerprint, info.case_fingerprint, info.tool_fingerprint, info.system_fingerprint
    )


class JudgeSpec(AgentSpec):
    """A model as the judge of one run, whose failures in a row it counts."""

    @cached_property
    def judge(self) -> "Judge":
        from tauglich.engine.packs.judge import Judge

        return Judge(self.name)

    def forecast(self, case: Case, answer: str = "") -> Forecast:
        from tauglich.engine.packs.judge import judge_estimate

        return Forecast(self, judge_estimate(cast("PromptCase", case), answer), judging=True)

    def job(self, case: Case, attempt: Attempt) -> "JudgeJob":
        from tauglich.engine.packs.judge import Answer

        return JudgeJob(self, case, Answer.of(attempt), attempt.model, attempt.repeat)


@dataclass(frozen=True)
class Work:
    """The attempts that one agent owes on one case."""

    agent: AgentSpec
    case: Case
    repeats: Sequence[int]
    reruns: Mapping[int, str] = field(default_factory=dict)
    judges: Sequence[JudgeSpec] = ()  # Each grades every answer.

    @cached_property
    def fingerprint(self) -> str:
        return pooling_key(self.agent.fingerprint, self.case)

    @cached_property
    def forecast(self) -> Forecast:
        return Forecast(self.agent, self.case.estimate())

    @property
    def gives_answers(self) -> bool:
        return self.case.info.kind == "prompt"

    @cached_property
    def may_follow(self) -> Sequence[Forecast]:
        return [judge.forecast(self.case) for judge in self.judges if self.gives_answers]

    def record(self, run_id: str, at: float) -> Planned:
        return Planned(
            run_id=run_id,
            at=at,
            case=self.case.info,
            fingerprint=self.fingerprint,
            repeats=len(self.repeats),
            reruns=dict(self.reruns),
            **self.agent.recorded(),
        )


@dataclass(frozen=True, slots=True)
class AttemptJob(Job):
    work: Work
    repeat: int

    @property
    def forecast(self) -> Forecast:
        return self.work.forecast

    @property
    def may_follow(self) -> Sequence[Forecast]:
        return self.work.may_follow

    @property
    def shared_state(self) -> frozenset[str]:
        return self.work.case.shared_state

    def in_flight(self, running: RunningJob) -> InFlight:
        return _in_flight(running, running.id, self.work.agent.name, self.work.case, self.repeat)

    async def perform(self, running: RunningJob) -> Result | None:
        agent, case, recorder = self.work.agent, self.work.case, running.recorder
        if (reason := agent.given_up(running.pool)) is not None:
            reason = f"not tried: {reason}"
            outcome = Outcome(verdict="error", reason=reason, cause=NOT_TRIED, blame="endpoint")
        else:
            outcome = await case.attempt(agent.start(running.connect), self.repeat, recorder)
        if running.cut_short and outcome.verdict == "error":
            return None
        attempt = self.record(running.run_id, running.id, recorder, outcome)
        transcript = Transcript(attempt_id=running.id, entries=recorder.entries)
        if attempt.verdict == "deviated":
            text = f"{agent.name} deviated on {_name(case)}: {excerpt(attempt.reason, 600)}"
            return Result([attempt, _deviation(attempt, text)], transcript)
        judges = self.work.judges if attempt.verdict == "answered" else ()
        return Result([attempt], transcript, [judge.job(case, attempt) for judge in judges])

    def record(self, run_id: str, attempt_id: str, recorder: Recorder, outcome: Outcome) -> Attempt:
        work, info, receipts = self.work, self.work.case.info, recorder.receipts
        return Attempt(
            run_id=run_id,
            attempt_id=attempt_id,
            model=work.agent.name,
            kind=info.kind,
            suite=info.suite,
            case_id=info.case_id,
            variant=info.variant,
            repeat=self.repeat,
            fingerprint=work.fingerprint,
            case_fingerprint=info.case_fingerprint,
            tool_fingerprint=info.tool_fingerprint,
            model_fingerprint=work.agent.fingerprint,
            verdict=outcome.verdict,
            reason=outcome.reason,
            cause=outcome.cause,
            answer=outcome.answer,
            steps=recorder.steps,
            input_tokens=_tokens([receipt.input_tokens for receipt in receipts]),
            output_tokens=_tokens([receipt.output_tokens for receipt in receipts]),
            cost_usd=total(receipt.cost_usd for receipt in receipts),
            # The model's own time: waiting for a slot or a download says nothing about it.
            duration_ms=round(sum(receipt.duration_ms for receipt in receipts), 1),
            ttft_ms=receipts[0].ttft_ms if receipts else None,
            finished_at=now(),
            seed=outcome.seed,
            rerun_of=work.reruns.get(self.repeat),
            checks=outcome.checks,
            calls=outcome.calls,
            notes=recorder.notes,
            first_mistake=outcome.first_mistake,
            trapped=outcome.trapped,
            blame=outcome.blame,
            report=outcome.report,
            changes=outcome.changes,
            grader_version=GRADER_VERSION,
        )


@dataclass(frozen=True)
class JudgeJob(Job):
    """An answer that one judge has yet to grade."""

    spec: JudgeSpec
    case: Case
    answer: "Answer"
    author: str  # For whoever watches. The judge never learns it.
    repeat: int = 1

    @cached_property
    def forecast(self) -> Forecast:
        return self.spec.forecast(self.case, self.answer.text)

    def in_flight(self, running: RunningJob) -> InFlight:
        shown = _in_flight(running, self.answer.attempt_id, self.author, self.case, self.repeat)
        shown.judge = self.spec.name
        return shown

    async def perform(self, running: RunningJob) -> Result | None:
        judge, model = self.spec.judge, running.connect(self.spec.model)
        case = cast("PromptCase", self.case)
        judgement = await judge.grade(model, case, self.answer, running.recorder)
        if judge.stopped is not None:
            running.warn(judge.stopped)
        if running.cut_short and judgement.score is None:
            return None
        judgement.judge_fingerprint = self.spec.fingerprint
        if judgement.cause != "deviated":
            return Result([judgement])
        what = f"{_name(case)}, which is unjudged: {excerpt(judgement.rationale, 600)}"
        text = f"the judge {judge.name} deviated from grading {what}"
        return Result([judgement, _deviation(judgement, text)])


def _tokens(counts: list[int | None]) -> int | None:
    summed = total(counts)
    return None if summed is None else int(summed)


def _name(case: Case) -> str:
    return f"{case.info.suite}:{case.info.case_id}"


def _deviation(result: Attempt | Judgement, text: str) -> Notice:
    return Notice(
        run_id=result.run_id, at=now(), level="deviation", text=text, attempt_id=result.attempt_id
    )


def _in_flight(
    running: RunningJob, attempt_id: str, model: str, case: Case, repeat: int
) -> InFlight:
    return InFlight(
        attempt_id=attempt_id,
        model=model,
        kind=case.info.kind,
        suite=case.info.suite,
        case_id=case.info.case_id,
        variant=case.info.variant,
        repeat=repeat,
        step=running.recorder.steps + 1,
        started_at=running.started_at,
        waiting=running.recorder.draft.waiting,
    )
