"""Has a model propose trials, a request each, and writes those that pass the self-check."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from tauglich.engine.agents.spec import AgentSpec, resolve_real_model
from tauglich.engine.authoring.deriving import NO_WRITE_SEEN
from tauglich.engine.authoring.draft_question import TRAPS, question, read_proposal, repair_request
from tauglich.engine.authoring.recording import literal, trial_id, written_steps
from tauglich.engine.authoring.servers import harm_of_calls
from tauglich.engine.authoring.trial_file import TrialFile, Unsound
from tauglich.engine.authoring.written import Written
from tauglich.engine.cases import TokenEstimate
from tauglich.engine.config.secrets import known_secrets
from tauglich.engine.errors import InputError
from tauglich.engine.models.conversation import (
    MEANINGS,
    Message,
    ModelError,
    Request,
    UserMessage,
    cautious_tokens,
)
from tauglich.engine.project.selection import Library
from tauglich.engine.records import total
from tauglich.engine.runs.jobs import Forecast, Job, Result, RunningJob
from tauglich.engine.runs.orders import Limits
from tauglich.engine.runs.plan import Plan
from tauglich.engine.runs.scheduler import NoticeSink, run
from tauglich.engine.text import excerpt
from tauglich.engine.tools.canned import is_canned
from tauglich.engine.tools.toolbox import Toolbox
from tauglich.engine.trials.grading.wording import admits_failure

_USUAL_REPLY_TOKENS = 250
_LONGEST_REPLY_TOKENS = 1000


@dataclass
class Draft:
    trap: str
    state: str = "not asked"  # Or `written`, `dropped` or `unmeasured`.
    reason: str = ""
    repaired: bool = False
    written: Written | None = None
    cost_usd: float | None = 0.0
    replies: list[str] = field(default_factory=list)


class Drafting:
    """Raises `InputError` before anything is spent."""

    def __init__(self, library: Library, tool: str, model: str, limits: Limits) -> None:
        config = library.config
        self.agent = AgentSpec(resolve_real_model(model, config))
        self.secrets = known_secrets(config)
        self.secrets.add(*self.agent.model.secrets)
        self.drafts: list[Draft] = []
        self.file = TrialFile(library, tool, config.folder / f"{tool}.drafts.yaml")
        self.turn = asyncio.Lock()  # Each draft is checked against the file as the last left it.
        self.tell: Callable[[Draft], None] = lambda draft: None
        self._library, self._tool, self._limits = library, tool, limits

    async def prepare(self, count: int) -> Plan:
        ready = await self._library.tools.ready(self._tool)
        if is_canned(ready):
            raise InputError(f"A draft is played on a real tool, and {self._tool} is a canned one.")
        names = [function.name for function in ready.functions]
        if danger := harm_of_calls(ready, names, self._library.config):
            raise InputError(f"A draft's calls are made unread. {danger}")
        self.toolbox, first = Toolbox([ready]), len(self.file.trials())
        self.drafts = [Draft(TRAPS[(first + number) % len(TRAPS)]) for number in range(count)]
        jobs = [_DraftJob(self, draft) for draft in self.drafts]
        return Plan(limits=self._limits, secrets=self.secrets, other_jobs=jobs)

    async def run(self, plan: Plan, notices: NoticeSink) -> None:
        ended = await run(plan, notices)
        for draft in self.drafts:
            draft.reason = ended.reason if draft.state == "not asked" else draft.reason

    @property
    def cost_usd(self) -> float | None:
        return total(draft.cost_usd for draft in self.drafts)

    def question(self, draft: Draft) -> str:
        return question(self.toolbox.functions, draft.trap)

    async def write(self, reply: str, trap: str) -> Written:
        """Raises `Unsound`."""
        setup, right, wrong = read_proposal(reply, self.toolbox)
        start: dict[str, Any] = {"id": self.file.free_id(trial_id(right.message)), "trap": trap}
        start["task"] = literal(right.message)
        if setup:
            start["setup"] = {"calls": literal(written_steps(setup, self.toolbox))}
        seen = await self.file.observe(start, right)
        for made in seen.made:
            if not made.ok and not admits_failure(right.answer):
                raise Unsound(f"its call of {made.move.offer.alias} fails: {made.result}")
        comment = f"Model-written, by {self.agent.name}. Read it before you rely on it."
        try:
            checked = await self.file.from_right(start, seen, [wrong], comment)
            if faults := [*checked.warnings, *(n for n in checked.notes if n != NO_WRITE_SEEN)]:
                raise Unsound(*faults)
        except Unsound as error:
            result = f"The last right call returned: {excerpt(seen.made[-1].result, 200)}"
            raise Unsound(_in_its_terms(error.faults[0]), result) from None
        return self.file.write(checked)


def _in_its_terms(fault: str) -> str:
    if fault.startswith("example 2 is a fail"):
        return "the calls under `mistake` do the task as well as the right ones."
    return fault.replace("example 1 is a pass by its own word, but gets", "the right calls get")


@dataclass
class _DraftJob(Job):
    drafting: Drafting
    draft: Draft

    @property
    def forecast(self) -> Forecast:
        """With the repair, which most drafts of a small model need."""
        asked, reply = cautious_tokens(len(self.drafting.question(self.draft))), _USUAL_REPLY_TOKENS
        return Forecast(self.drafting.agent, TokenEstimate(2 * asked + 2 * reply, 2 * reply))

    async def perform(self, running: RunningJob) -> Result | None:
        drafting, draft = self.drafting, self.draft
        try:
            await self._ask(running)
        except (ModelError, InputError) as error:
            draft.state, draft.reason = "unmeasured", str(error)
        finally:
            draft.cost_usd = running.costs.get(drafting.agent.name, 0.0)
        draft.reason = drafting.secrets.redact(draft.reason)
        drafting.tell(draft)
        return Result()

    async def _ask(self, running: RunningJob) -> None:
        drafting, draft = self.drafting, self.draft
        model = running.connect(drafting.agent.model)
        messages: list[Message] = [UserMessage(drafting.question(draft))]
        for is_repair in (False, True):
            request = Request(tuple(messages), max_visible_tokens=_LONGEST_REPLY_TOKENS)
            reply = await running.recorder.ask(model, request)
            draft.replies.append(text := drafting.secrets.redact(reply.text))
            if (meaning := MEANINGS[reply.finish]).blame == "unmeasured":
                raise ModelError(reply.finish.value, meaning.reason)
            try:
                async with drafting.turn:
                    draft.written = await drafting.write(text, draft.trap)
            except Unsound as error:
                draft.state, draft.reason = "dropped", error.faults[0]
                messages += [reply] if reply.text.strip() else []
                messages.append(UserMessage(repair_request(error.faults)))
            else:
                draft.state, draft.reason, draft.repaired = "written", "", is_repair
                return
