"""One small request to a model: does it answer, and does it call a tool at all?"""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from tauglich.engine.agents.spec import AgentSpec
from tauglich.engine.blame import Broken
from tauglich.engine.cases import TokenEstimate
from tauglich.engine.doctor.diagnosis import Diagnosis, State
from tauglich.engine.models.conversation import (
    MEANINGS,
    Function,
    ModelError,
    Reply,
    Request,
    UserMessage,
)
from tauglich.engine.records import AnyRecord, Transcript, total
from tauglich.engine.runs.jobs import Forecast, Job, Result, RunningJob
from tauglich.engine.runs.orders import Limits
from tauglich.engine.runs.plan import Plan
from tauglich.engine.runs.scheduler import Scheduler, run
from tauglich.engine.secrets import Secrets
from tauglich.engine.text import excerpt

_WEATHER = Function(
    "get_weather",
    "Get the current weather in a city.",
    {
        "type": "object",
        "properties": {"city": {"type": "string", "description": "The name of the city."}},
        "required": ["city"],
    },
)
_VISIBLE_TOKENS = 200
_CALL = Request(
    [UserMessage("Call get_weather to find out the weather in Oslo.")],
    functions=[_WEATHER],
    max_visible_tokens=_VISIBLE_TOKENS,
)
_ANSWER = Request([UserMessage("Reply with the word ready.")], max_visible_tokens=_VISIBLE_TOKENS)
_USUAL_TOKENS = TokenEstimate(150, 50)
_SECONDS_BETWEEN_NEWS = 2.0

_TOOL_ADVICE = (
    "Choose a model that was trained for tools, or switch on tool calling in its server "
    "(llama-server: --jinja; vLLM: --enable-auto-tool-choice with a --tool-call-parser)."
)
_TRY_LATER = "Try again later, or allow more --retries."
_ADVICE = {
    "server_error": _TRY_LATER,
    "rate_limited": _TRY_LATER,
    "broken_stream": _TRY_LATER,
    "rejected": "Check the model's settings in tauglich.yaml.",
}


@dataclass
class Probe(Job):
    agent: AgentSpec
    needs_call: bool
    secrets: Secrets
    diagnosis: Diagnosis | None = None

    @property
    def forecast(self) -> Forecast:
        return Forecast(self.agent, _USUAL_TOKENS)

    async def perform(self, running: RunningJob) -> Result | None:
        agent, recorder = self.agent.start(running.connect), running.recorder
        kind: Literal["model", "program"] = "model"
        try:
            reply = await agent.reply(_CALL if self.needs_call else _ANSWER, recorder)
            state, message = _read(reply, self.needs_call, self.secrets)
        except ModelError as error:
            if running.cut_short:
                return None
            state, message = "unmeasured", _explain(error, self.needs_call)
        except Broken as error:
            state, message = "unmeasured", self.secrets.redact(str(error))
            if error.party == "program":
                kind, state = "program", "failed"
        cost = total(receipt.cost_usd for receipt in recorder.receipts)
        self.diagnosis = Diagnosis(kind, self.agent.name, state, message, cost)
        return Result()


@dataclass
class _Reporter:
    """A sink that stores nothing. It passes each diagnosis on, in the order of the probes."""

    waiting: list[Probe]
    found: Callable[[Diagnosis], None]
    trouble: str | None = None

    async def append(self, *records: AnyRecord, transcript: Transcript | None = None) -> None:
        while self.waiting and (diagnosis := self.waiting[0].diagnosis):
            del self.waiting[0]
            self.found(diagnosis)


async def send_probes(
    probes: Sequence[Probe],
    limits: Limits,
    secrets: Secrets,
    found: Callable[[Diagnosis], None],
    tell: Callable[[str], None],
) -> None:
    async def tell_waits(scheduler: Scheduler) -> None:
        told: dict[RunningJob, str] = {}
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_NEWS)
            for running in scheduler.running:
                if (waiting := running.recorder.draft.waiting) and waiting != told.get(running):
                    told[running] = waiting
                    tell(f"{running.job.forecast.agent.name}: {excerpt(waiting, 200)}")

    reporter = _Reporter(list(probes), found)
    ended = await run(Plan(limits=limits, secrets=secrets, other_jobs=probes), reporter, tell_waits)
    advice = "Raise --budget." if ended.reason.startswith("the budget") else ended.reason
    for probe in reporter.waiting:
        unasked = Diagnosis("model", probe.agent.name, "unmeasured", f"was not asked. {advice}")
        found(probe.diagnosis or unasked)


def _explain(error: ModelError, needs_call: bool) -> str:
    if error.cause == "unsupported":
        advice = _TOOL_ADVICE if needs_call else _ADVICE["rejected"]
        return f"cannot be asked this way. {error} {advice}"
    advice = _ADVICE.get(error.cause, "")
    return f"could not be asked, which is not the model's fault. {error} {advice}".strip()


def _read(reply: Reply, needs_call: bool, secrets: Secrets) -> tuple[State, str]:
    meaning, said = MEANINGS[reply.finish], excerpt(secrets.redact(reply.text), 80)
    if needs_call and any(call.name == _WEATHER.name for call in reply.calls):
        return "ok", "answers and calls a tool"
    if said and not needs_call:
        return "ok", "answers, and needs no tool"
    if meaning.blame == "unmeasured":
        return "unmeasured", f"gave no whole reply: {meaning.reason}."
    if not needs_call:
        return "failed", "gave an empty reply. Check its chat template, or choose another model."
    if reply.calls:
        did = f"called {excerpt(secrets.redact(reply.calls[0].name), 80)}, which was not on offer"
    else:
        did = f"called no tool ({meaning.reason or (f'it wrote “{said}”' if said else 'no text')})"
    return "failed", f"answers, but {did}. {_TOOL_ADVICE}"
