"""The judges of a run, and how an attempt's `judge:` checks reach them.

The packs are imported late, since a run of trials starts faster without them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, cast

from tauglich.engine.agents.spec import AgentSpec
from tauglich.engine.cases import Case
from tauglich.engine.judging.judge import Hearing, Judge
from tauglich.engine.judging.replies import NoGrade
from tauglich.engine.models.client.pool import ModelPool
from tauglich.engine.records import Opinion
from tauglich.engine.runs.jobs import Forecast, RunningJob
from tauglich.engine.trials.case import needs_judge
from tauglich.engine.trials.grading.judge_question import Decision, Evidence, question

if TYPE_CHECKING:
    from tauglich.engine.packs.cases import PromptCase


class JudgeSpec(AgentSpec):
    """A model as the judge of one run, whose failures in a row it counts."""

    @cached_property
    def judge(self) -> Judge:
        return Judge(self.name)

    def given_up(self, pool: ModelPool) -> str | None:
        reason = super().given_up(pool)
        return self.judge.stopped or (reason and f"the judge {self.name} is down: {reason}")

    def forecast(self, case: Case, answer: str = "") -> Forecast:
        if needs_judge(case):
            return Forecast(self, case.judge_estimate(), judging=True)
        from tauglich.engine.packs.judge import judge_estimate

        return Forecast(self, judge_estimate(cast("PromptCase", case), answer), judging=True)


@dataclass(frozen=True)
class LivePanel:
    """Asks within the attempt's own job, which holds no slot between requests."""

    judges: Sequence[JudgeSpec]
    running: RunningJob

    async def opinions(self, statement: str, evidence: Evidence) -> list[Opinion]:
        return [await self._opinion(spec, statement, evidence) for spec in self.judges]

    async def _opinion(self, spec: JudgeSpec, statement: str, evidence: Evidence) -> Opinion:
        heard = await self._hear(spec, statement, evidence)
        if spec.judge.stopped is not None:
            self.running.warn(spec.judge.stopped)
        opinion = partial(
            Opinion,
            judge=spec.name,
            statement=statement,
            cost_usd=heard.cost_usd,
            replies=list(heard.unusable),
        )
        if isinstance(result := heard.result, NoGrade):
            return opinion(holds=None, rationale=str(result), cause=result.cause)
        return opinion(holds=result.holds, rationale=result.rationale, quote=result.quote)

    async def _hear(self, spec: JudgeSpec, statement: str, evidence: Evidence) -> Hearing[Decision]:
        running = self.running
        if running.recalled:  # A stop cancels only once, so nothing would end another request.
            running.cut_short = True
            return Hearing(NoGrade("the run was stopped", "stopped"))
        try:
            asked = question(statement, evidence, running.pool.secrets.redact)
        except NoGrade as fault:
            return Hearing(fault)
        return await spec.judge.hear(running.connect(spec.model), asked, running.judge_recorder)
