"""The jobs of a run, attempts and judgements, and the records that each leaves.

The packs are imported late throughout, since a run of trials starts faster without them.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, cast

from msgspec.structs import asdict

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
    total_count,
)
from tauglich.engine.runs.jobs import Forecast, Job, Result, RunningJob
from tauglich.engine.runs.judges import JudgeSpec, LivePanel
from tauglich.engine.runs.live import InFlight
from tauglich.engine.text import excerpt
from tauglich.engine.trials.case import TrialCase, companions, inapplicable, needs_judge, offer_in
from tauglich.engine.trials.environment import Environment

if TYPE_CHECKING:
    from tauglich.engine.packs.cases import PromptCase
    from tauglich.engine.packs.judge import Answer


def pooling_key(model_fingerprint: str, case: Case, judge_fingerprint: str = "") -> str:
    """Attempts are pooled exactly when this is equal. Judges count only where they decide."""
    info = case.info
    parts = [info.case_fingerprint, info.tool_fingerprint, info.system_fingerprint]
    judges = [judge_fingerprint] if needs_judge(case) else []
    return fingerprint(model_fingerprint, *parts, *judges)


def panel_fingerprint(judge_fingerprints: Iterable[str]) -> str:
    """Of several judges together, whatever their names and their order."""
    distinct = sorted(set(judge_fingerprints))
    return fingerprint(distinct) if distinct else ""


@dataclass(frozen=True)
class Work:
    """The attempts that one agent owes on one case."""

    agent: AgentSpec
    case: Case
    repeats: Sequence[int]
    reruns: Mapping[int, str] = field(default_factory=dict)
    judges: Sequence[JudgeSpec] = ()  # Each grades every answer, and every `judge:` check.

    @cached_property
    def panel(self) -> Sequence[JudgeSpec]:
        """The judges that have a say in its verdicts."""
        return self.judges if needs_judge(self.case) else ()

    @cached_property
    def judge_fingerprint(self) -> str:
        return panel_fingerprint(judge.fingerprint for judge in self.panel)

    @cached_property
    def fingerprint(self) -> str:
        return pooling_key(self.agent.fingerprint, self.case, self.judge_fingerprint)

    @cached_property
    def forecast(self) -> Forecast:
        return Forecast(self.agent, self.case.estimate(self.agent.context))

    @cached_property
    def starts_early(self) -> bool:
        case = self.case
        return self.agent.takes_time and isinstance(case, TrialCase) and case.starts_early

    @property
    def gives_answers(self) -> bool:
        return self.case.info.kind == "prompt"

    @cached_property
    def judging(self) -> Sequence[Forecast]:
        judges = self.judges if self.gives_answers else self.panel
        return [judge.forecast(self.case) for judge in judges]

    def record(self, run_id: str, at: float) -> Planned:
        return Planned(
            run_id=run_id,
            at=at,
            case=self.case.info,
            fingerprint=self.fingerprint,
            repeats=len(self.repeats),
            reruns=dict(self.reruns),
            judges={judge.name: judge.fingerprint for judge in self.panel},
            only=[] if self.reruns or isinstance(self.repeats, range) else list(self.repeats),
            skipped=None if self.repeats else inapplicable(self.case),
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
        return self.work.judging if self.work.gives_answers else ()

    @property
    def also_asks(self) -> Sequence[Forecast]:
        return () if self.work.gives_answers else self.work.judging

    @property
    def shared_state(self) -> frozenset[str]:
        return self.work.case.shared_state

    @property
    def starts_early(self) -> bool:
        return self.work.starts_early

    def new_environment(self) -> Environment:
        return cast(TrialCase, self.work.case).environment(self.repeat)

    def in_flight(self, running: RunningJob) -> InFlight:
        return _in_flight(running, running.id, self.work.agent.name, self.work.case, self.repeat)

    async def perform(self, running: RunningJob) -> Result | None:
        agent, case, recorder = self.work.agent, self.work.case, running.recorder
        if needs_judge(case):
            case = replace(case, panel=LivePanel(self.work.panel, running))
        if (outcome := self._not_tried(running)) is None:
            outcome = await self._attempt(case, running)
        if running.cut_short and outcome.verdict == "error" and not outcome.opinions:
            return None
        attempt = self.record(running.run_id, running.id, recorder, outcome)
        transcript = Transcript(attempt_id=running.id, entries=recorder.entries)
        if attempt.verdict == "deviated":
            text = f"{agent.name} deviated on {case.info.name}: {excerpt(attempt.reason, 600)}"
            return Result([attempt, _deviation(attempt, text)], transcript)
        judges = self.work.judges if attempt.verdict == "answered" else ()
        notices = [
            _judge_deviation(attempt, each.judge, case, each.rationale)
            for each in attempt.opinions
            if each.cause == "deviated"
        ]
        next_jobs = [JudgeJob.of(judge, case, attempt) for judge in judges]
        return Result([attempt, *notices], transcript, next_jobs)

    async def _attempt(self, case: Case, running: RunningJob) -> Outcome:
        started = await running.head_start.environment() if running.head_start else None
        agent = self.work.agent.start(running.connect)
        if started is None:
            return await case.attempt(agent, self.repeat, running.recorder)
        return await cast(TrialCase, case).attempt_in(started, agent, running.recorder)

    def _not_tried(self, running: RunningJob) -> Outcome | None:
        """Without its judge, too, the model would be paid for an attempt that gets no verdict."""
        for each in (self.work.agent, *self.work.panel):
            if (reason := each.given_up(running.pool)) is not None:
                party = "endpoint" if each is self.work.agent else "judge"
                reason = f"not tried: {reason}"
                return Outcome(verdict="error", reason=reason, cause=NOT_TRIED, blame=party)
        return None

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
            steps=recorder.steps if recorder.sees_replies else None,
            input_tokens=total_count(receipt.input_tokens for receipt in receipts),
            output_tokens=total_count(receipt.output_tokens for receipt in receipts),
            cost_usd=total(receipt.cost_usd for receipt in receipts),
            # The model's own time: waiting for a slot or a download says nothing about it.
            duration_ms=round(sum(receipt.duration_ms for receipt in receipts), 1),
            ttft_ms=receipts[0].ttft_ms if receipts else None,
            finished_at=now(),
            rerun_of=work.reruns.get(self.repeat),
            notes=recorder.notes,
            judge_fingerprint=work.judge_fingerprint,
            grader_version=GRADER_VERSION,
            companions=companions(work.case),
            offered=offer.key if (offer := offer_in(work.case)) else "",
            **asdict(outcome),
        )


@dataclass(frozen=True)
class JudgeJob(Job):
    """An answer that one judge has yet to grade."""

    spec: JudgeSpec
    case: Case
    answer: "Answer"
    author: str  # For whoever watches. The judge never learns it.
    repeat: int = 1

    @classmethod
    def of(cls, spec: JudgeSpec, case: Case, attempt: Attempt) -> "JudgeJob":
        from tauglich.engine.packs.judge import Answer

        return cls(spec, case, Answer.of(attempt), attempt.model, attempt.repeat)

    @cached_property
    def forecast(self) -> Forecast:
        return self.spec.forecast(self.case, self.answer.text)

    def in_flight(self, running: RunningJob) -> InFlight:
        shown = _in_flight(running, self.answer.attempt_id, self.author, self.case, self.repeat)
        shown.judge = self.spec.name
        return shown

    async def perform(self, running: RunningJob) -> Result | None:
        from tauglich.engine.packs.judge import grade_answer

        judge, model = self.spec.judge, running.connect(self.spec.model)
        case = cast("PromptCase", self.case)
        if case.system_prompt:
            case = replace(case, system_prompt=running.pool.secrets.redact(case.system_prompt))
        judgement = await grade_answer(judge, model, case, self.answer, running.recorder)
        if judge.stopped is not None:
            running.warn(judge.stopped)
        if running.cut_short and judgement.score is None:
            return None
        judgement.judge_fingerprint = self.spec.fingerprint
        if judgement.cause != "deviated":
            return Result([judgement])
        notice = _judge_deviation(judgement, judge.name, case, judgement.rationale)
        return Result([judgement, notice])


def _deviation(result: Attempt | Judgement, text: str) -> Notice:
    return Notice(
        run_id=result.run_id, at=now(), level="deviation", text=text, attempt_id=result.attempt_id
    )


def _judge_deviation(result: Attempt | Judgement, judge: str, case: Case, fault: str) -> Notice:
    what = f"{case.info.name}, which is unjudged: {excerpt(fault, 600)}"
    return _deviation(result, f"the judge {judge} deviated from grading {what}")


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
        step=running.recorder.steps + 1 if running.recorder.sees_replies else None,
        started_at=running.started_at,
        waiting=running.recorder.draft.waiting or running.judge_recorder.draft.waiting,
    )
