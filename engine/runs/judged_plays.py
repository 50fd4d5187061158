"""For `check --judge`: the self-check's plays before real judges, as a run that stores nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tauglich.engine.agents.scripts import Script
from tauglich.engine.agents.spec import resolve_real_model
from tauglich.engine.cases import Recorder
from tauglich.engine.config.secrets import known_secrets
from tauglich.engine.config.settings import Config
from tauglich.engine.project.check import Checked
from tauglich.engine.project.self_check import Play, plays_for_a_judge
from tauglich.engine.records import Outcome, total
from tauglich.engine.runs.jobs import Forecast, Job, Result, RunningJob
from tauglich.engine.runs.judges import JudgeSpec, LivePanel
from tauglich.engine.runs.orders import Limits
from tauglich.engine.runs.plan import Plan
from tauglich.engine.runs.scheduler import NoticeSink, run
from tauglich.engine.text import counted
from tauglich.engine.trials.case import TrialCase


@dataclass
class _PlayJob(Job):
    case: TrialCase
    play: Play
    judges: Sequence[JudgeSpec]
    outcome: Outcome | None = None

    @property
    def forecast(self) -> Forecast:
        return self.judges[0].forecast(self.case)

    @property
    def also_asks(self) -> Sequence[Forecast]:
        return [judge.forecast(self.case) for judge in self.judges[1:]]

    @property
    def shared_state(self) -> frozenset[str]:
        return self.case.shared_state

    async def perform(self, running: RunningJob) -> Result:
        case = replace(self.case, panel=LivePanel(self.judges, running))
        self.outcome = await case.attempt(Script(self.play.example), 1, Recorder())
        return Result()


class JudgedPlays:
    """Raises `InputError` for a judge that cannot be asked."""

    def __init__(self, names: Sequence[str], config: Config, limits: Limits) -> None:
        self._judges = [JudgeSpec(resolve_real_model(n, config)) for n in dict.fromkeys(names)]
        self._secrets = known_secrets(config)
        self._limits = limits
        self._jobs: list[list[_PlayJob]] = []  # For each trial.

    @property
    def plan(self) -> Plan:
        jobs = [job for own in self._jobs for job in own]
        return Plan(limits=self._limits, secrets=self._secrets, other_jobs=jobs)

    @property
    def cost_usd(self) -> float | None:
        outcomes = [job.outcome for own in self._jobs for job in own if job.outcome]
        return total(each.cost_usd for outcome in outcomes for each in outcome.opinions)

    async def add(self, case: TrialCase) -> None:
        if plays := await plays_for_a_judge(case):
            self._jobs.append([_PlayJob(case, play, self._judges) for play in plays])

    async def run(self) -> list[Checked]:
        notices = NoticeSink()
        ended = await run(self.plan, notices)
        results = [self._checked(own, ended.reason) for own in self._jobs]
        return [*results, Checked("", warnings=list(map(self._secrets.redact, notices.texts)))]

    def _checked(self, jobs: Sequence[_PlayJob], why_stopped: str) -> Checked:
        info, wrong, unjudged = jobs[0].case.info, [], []
        subject = info.name
        for job in jobs:
            if job.outcome is None or job.outcome.verdict == "error":
                why = job.outcome.reason if job.outcome else why_stopped
                unjudged.append(f"{info.file}:{info.line}: {subject} is not judged: {why}")
            elif (found := job.play.remark([job.outcome])).level == "error":
                wrong.append(f"{found.file}:{found.line}: {found.message}")
        right = len(jobs) - len(wrong) - len(unjudged)
        return Checked(
            subject,
            f"{right} of {counted(len(jobs), 'judged play')} as expected",
            wrong=list(map(self._secrets.redact, wrong)),
            unjudged=list(map(self._secrets.redact, dict.fromkeys(unjudged))),
        )
