"""The tool loop: ask the model, make its calls, and go on until it answers or a limit ends it."""

from collections.abc import Sequence
from dataclasses import dataclass

from tauglich.engine.blame import Broken
from tauglich.engine.cases import Recorder
from tauglich.engine.limits import MAX_CALLS_PER_STEP
from tauglich.engine.models.conversation import (
    MEANINGS,
    Finish,
    Message,
    Model,
    Reply,
    Request,
    ToolCall,
    ToolResult,
    UserMessage,
)
from tauglich.engine.records import Entry, Receipt
from tauglich.engine.text import counted
from tauglich.engine.trials.distractions import earlier_conversation
from tauglich.engine.trials.environment import Environment
from tauglich.engine.trials.episode import Ending
from tauglich.engine.trials.format.schema import Limits

_UNPARSED = "the call could not be parsed. Try again, with valid JSON arguments."
TOO_EARLY = "no report was taken. Read the results of your other calls, then report on its own."
NOT_MADE = "not made, because the reply ran on without end"


@dataclass(frozen=True)
class ModelLoop:
    model: Model
    context: int | None = None

    async def run(self, environment: Environment, recorder: Recorder) -> Ending:
        messages: list[Message] = []
        for question, answer in filler(environment, recorder, self.context):
            messages += [UserMessage(question), _said(answer)]
        loop = _Loop(self.model, environment, recorder, environment.trial.limits)
        return await loop.run([*messages, UserMessage(environment.task)])

    async def reply(self, request: Request, recorder: Recorder) -> Reply:
        return await recorder.ask(self.model, request)


def filler(
    environment: Environment, recorder: Recorder, context: int | None
) -> Sequence[tuple[str, str]]:
    """What a condition puts before the task. It is seeded, so a transcript only names it."""
    if environment.pressure.filler is None:
        return ()
    tokens = environment.pressure.filler.size(context)
    exchanges = earlier_conversation(tokens)
    text = f"{counted(len(exchanges), 'exchange')} on other subjects, about {tokens:,} tokens."
    recorder.entries.insert(-1, Entry(kind="earlier", text=text))
    return exchanges


def _said(text: str) -> Reply:
    return Reply(text, Finish.STOP, Receipt())


@dataclass
class _Loop:
    model: Model
    environment: Environment
    recorder: Recorder
    limits: Limits

    async def run(self, messages: list[Message]) -> Ending:
        while True:
            ending = out_of_steps(self.environment, self.recorder) or await self._step(messages)
            if ending:
                return ending

    async def _step(self, messages: list[Message]) -> Ending | None:
        request = Request(
            tuple(messages),
            self.environment.system_prompt,
            self.environment.functions,
            max_visible_tokens=self.limits.max_tokens,
        )
        reply = await self.recorder.ask(self.model, request)
        meaning = MEANINGS[reply.finish]
        if meaning.blame == "unmeasured":
            raise Broken("endpoint", reply.finish.value, meaning.reason)
        if reply.finish is Finish.RAN_ON or len(reply.calls) > MAX_CALLS_PER_STEP:
            return await self._ran_on(reply)
        if reply.calls:
            messages.append(reply)
            messages += [await self._perform(call, reply) for call in reply.calls]
            if self.environment.report is not None:
                # Some providers refuse a user's message straight after a result.
                said = _said(self.environment.report["note"].strip() or "I have reported.")
                return self._go_on(await self.environment.end_turn(), [said], messages)
        elif reply.finish is Finish.MALFORMED:
            # There is no call id to answer, and providers refuse an empty turn.
            result = await self._perform(ToolCall("", "", reply.text), reply, _UNPARSED)
            messages += [*([reply] if reply.text else []), UserMessage(result.text)]
        else:
            heard = await self.environment.hear(reply.text)
            return self._go_on(heard, [reply] if reply.text.strip() else [], messages)
        return None

    def _go_on(
        self, heard: Ending | str, said: Sequence[Reply], messages: list[Message]
    ) -> Ending | None:
        if isinstance(heard, Ending):
            return heard
        self.recorder.note_message(heard, self.environment.reminded)
        messages += [*said, UserMessage(heard)]
        return None

    async def _ran_on(self, reply: Reply) -> Ending:
        for call in reply.calls[:MAX_CALLS_PER_STEP]:
            await self._perform(call, reply, NOT_MADE)
        return ran_on(reply, self.environment, self.recorder.steps)

    async def _perform(
        self, call: ToolCall, reply: Reply, refusal: str | None = None
    ) -> ToolResult:
        environment, step = self.environment, self.recorder.steps
        try:
            if environment.is_report(call):
                refusal = refusal or (TOO_EARLY if len(reply.calls) > 1 else None)
                environment.perform_report(call, step, reply.text, refusal)
            else:
                await environment.perform(call, step, refusal)
        finally:
            line = self.environment.audit[-1]
            self.recorder.note_call(line, call.name)
        return ToolResult(call, line.result, line.seems_ok)


def out_of_steps(environment: Environment, recorder: Recorder) -> Ending | None:
    """Before a step: the ending, if none is left. Raises `Broken` beyond the trial's `max_cost`."""
    if recorder.steps >= environment.allowed("max_steps"):
        steps = counted(recorder.steps - environment.reminded, "step")
        return Ending("stopped", "max_steps", f"it was still calling after {steps}")
    if (most := environment.trial.limits.max_cost) is None:
        return None
    costs = [receipt.cost_usd for receipt in recorder.receipts]
    note = "The cost is unknown, so max_cost could not be applied. Give the model a price."
    if None in costs and note not in recorder.notes:
        recorder.notes.append(note)
    if (spent := sum(cost or 0 for cost in costs)) > most:
        reason = f"it had cost ${spent:.4g}, above max_cost of ${most:g}"
        raise Broken("trial", "max_cost", reason)
    return None


def ran_on(reply: Reply, environment: Environment, step: int) -> Ending:
    if not reply.calls:
        environment.answer = environment.last_words = reply.text
    excess = f"{environment.trial.limits.max_tokens:,} tokens"
    if len(reply.calls) > MAX_CALLS_PER_STEP:
        excess = f"{MAX_CALLS_PER_STEP} calls"
    return Ending("stopped", "ran_on", f"it ran on without end: step {step} went past {excess}")
