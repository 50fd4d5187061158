"""One small request to a model: does it answer, and does it call a tool at all?"""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tauglich.engine.doctor.findings import Diagnosis, State
from tauglich.engine.errors import InputError
from tauglich.engine.models.client.pool import ModelPool
from tauglich.engine.models.conversation import (
    MEANINGS,
    Draft,
    Function,
    ModelError,
    Reply,
    Request,
    UserMessage,
)
from tauglich.engine.models.setup.prices import price_of
from tauglich.engine.models.setup.spec import ModelSpec
from tauglich.engine.runs.budget import Budget
from tauglich.engine.runs.orders import Limits, ModelEstimate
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
_USUAL_INPUT_TOKENS, _USUAL_OUTPUT_TOKENS = 150, 50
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


@dataclass(frozen=True)
class Probe:
    spec: ModelSpec
    needs_call: bool

    @property
    def estimate(self) -> ModelEstimate:
        return ModelEstimate(
            model=self.spec.name,
            attempts=1,
            input_tokens=_USUAL_INPUT_TOKENS,
            output_tokens=_USUAL_OUTPUT_TOKENS,
            cost_usd=price_of(self.spec, _USUAL_INPUT_TOKENS, _USUAL_OUTPUT_TOKENS),
        )

    def finding(self, state: State, message: str, cost_usd: float | None = 0.0) -> Diagnosis:
        return Diagnosis("model", self.spec.name, state, message, cost_usd)


def refuse_budget_without_prices(limits: Limits, estimates: Sequence[ModelEstimate]) -> None:
    unpriced = sorted({line.model for line in estimates if line.cost_usd is None})
    if unpriced and limits.budget_usd is not None:
        raise InputError(
            f"A budget needs a price, and none is known for {', '.join(unpriced)}. "
            "Give it a `price` under `models:` in tauglich.yaml, or go without --budget."
        )


async def send_probes(
    probes: Sequence[Probe],
    limits: Limits,
    secrets: Secrets,
    found: Callable[[Diagnosis], None],
    tell: Callable[[str], None],
) -> None:
    """One after the other, since a local server holds one model at a time."""
    budget = Budget(limits.budget_usd)
    async with ModelPool(limits.timeout, limits.retries, limits.concurrency, secrets) as pool:
        for probe in probes:
            estimate = probe.estimate.cost_usd or 0.0
            reservation = budget.reserve(probe.spec.name, estimate)
            if reservation is None:
                found(probe.finding("unmeasured", "was not asked. Raise --budget."))
                continue
            finding = await _send(probe, pool, secrets, tell)
            budget.charge(reservation, finding.cost_usd, estimate)
            budget.release(reservation)
            found(finding)


async def _send(
    probe: Probe, pool: ModelPool, secrets: Secrets, tell: Callable[[str], None]
) -> Diagnosis:
    draft = Draft()
    news = asyncio.create_task(_tell_waits(probe.spec.name, draft, tell))
    try:
        reply = await pool.model(probe.spec).complete(_CALL if probe.needs_call else _ANSWER, draft)
    except ModelError as error:
        cost = 0.0 if error.receipt is None else error.receipt.cost_usd
        if error.cause == "unsupported":
            advice = _TOOL_ADVICE if probe.needs_call else _ADVICE["rejected"]
            return probe.finding("unmeasured", f"cannot be asked this way. {error} {advice}", cost)
        message = f"could not be asked, which is not the model's fault. {error}"
        return probe.finding(
            "unmeasured", f"{message} {_ADVICE.get(error.cause, '')}".strip(), cost
        )
    finally:
        news.cancel()
    return probe.finding(*_read(reply, probe.needs_call, secrets), reply.receipt.cost_usd)


async def _tell_waits(model: str, draft: Draft, tell: Callable[[str], None]) -> None:
    told = None
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_NEWS)
        if draft.waiting and draft.waiting != told:
            told = draft.waiting
            tell(f"{model}: {excerpt(told, 200)}")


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
