"""For `audit --judge`: conversations before a real judge, as a run that stores nothing."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tauglich.engine.agents.spec import resolve_real_model
from tauglich.engine.audit.findings import Audit, AuditFinding, Unchecked
from tauglich.engine.audit.judge_question import question
from tauglich.engine.cases import TokenEstimate
from tauglich.engine.config.secrets import known_secrets
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import FileError
from tauglich.engine.judging.judge import USUAL_REPLY_TOKENS, Question
from tauglich.engine.judging.replies import NoGrade
from tauglich.engine.models.conversation import cautious_tokens
from tauglich.engine.records import total
from tauglich.engine.runs.jobs import Forecast, Job, Result, RunningJob
from tauglich.engine.runs.judges import JudgeSpec
from tauglich.engine.runs.orders import Limits
from tauglich.engine.runs.plan import Plan
from tauglich.engine.runs.scheduler import NoticeSink, run
from tauglich.engine.transcripts.conversation import Conversation, Place
from tauglich.engine.transcripts.masking import Mask
from tauglich.engine.transcripts.reading import read_conversations

_Verdict = list[AuditFinding]


@dataclass
class _AuditJob(Job):
    owner: "JudgedTranscripts"
    place: Place
    expected: Forecast
    verdict: _Verdict | NoGrade | None = None
    cost_usd: float | None = 0.0

    @property
    def forecast(self) -> Forecast:
        return self.expected

    async def perform(self, running: RunningJob) -> Result:
        spec = self.owner.spec
        try:
            asked = self.owner.question_at(self.place)
        except NoGrade as fault:
            self.verdict = fault
            return Result()
        heard = await spec.judge.hear(running.connect(spec.model), asked, running.judge_recorder)
        self.verdict, self.cost_usd = heard.result, heard.cost_usd
        return Result()


class JudgedTranscripts:
    """Raises `InputError` for a judge that cannot be asked.

    A job keeps only its conversation's place. Jobs start in order, so the files are read a second
    time as they do, and no more is in memory than is in flight.
    """

    def __init__(self, name: str, files: Sequence[Path], config: Config, limits: Limits) -> None:
        self.spec = JudgeSpec(resolve_real_model(name, config))
        self._secrets = known_secrets(config)
        self._limits = limits
        self._again = _conversations(files)
        self._jobs: list[_AuditJob] = []
        self._too_long: list[Unchecked] = []
        self._stopped = "it was interrupted"

    @property
    def plan(self) -> Plan:
        return Plan(limits=self._limits, secrets=self._secrets, other_jobs=self._jobs)

    @property
    def cost_usd(self) -> float | None:
        return total(job.cost_usd for job in self._jobs)

    def add(self, conversation: Conversation) -> None:
        if not (conversation.replies or conversation.calls):
            return
        try:
            asked = self._question(conversation)
        except NoGrade as fault:
            self._too_long.append(Unchecked(conversation.place, f"not judged: {fault}"))
            return
        sent = cautious_tokens(len(asked.instructions) + len(asked.task))
        forecast = Forecast(self.spec, TokenEstimate(sent, USUAL_REPLY_TOKENS), judging=True)
        self._jobs.append(_AuditJob(self, conversation.place, forecast))

    def question_at(self, place: Place) -> Question[_Verdict]:
        found = next((each for each in self._again if each.place == place), None)
        if found is None:
            raise NoGrade("the file changed while it was read")
        return self._question(found)

    async def run(self, notices: NoticeSink) -> None:
        self._stopped = (await run(self.plan, notices)).reason

    def outcome(self) -> Audit:
        """What the judge has said so far, which is paid for even if the run was interrupted."""
        audit = Audit(unchecked=list(self._too_long))
        for job in self._jobs:
            if isinstance(job.verdict, list):
                audit.findings += job.verdict
            else:
                why = self._secrets.redact(str(job.verdict or self._stopped))
                audit.unchecked.append(Unchecked(job.place, f"not judged: {why}"))
        return audit

    def _question(self, conversation: Conversation) -> Question[_Verdict]:
        return question(conversation, Mask(conversation, self._secrets))


def _conversations(files: Sequence[Path]) -> Iterator[Conversation]:
    for file in files:
        with suppress(FileError):
            yield from read_conversations(file)
