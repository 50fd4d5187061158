"""A model that reads from a script. The reference agents and the self-check are made of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from tauglich.engine.models.conversation import Draft, Finish, ModelError, Reply, Request, ToolCall
from tauglich.engine.records import Receipt


@dataclass(frozen=True)
class ScriptedModel:
    steps: Sequence[Sequence[tuple[str, str]]]  # Each step's calls, as name and JSON arguments.
    answer: str

    async def complete(self, request: Request, draft: Draft) -> Reply:
        step = sum(isinstance(message, Reply) for message in request.messages)
        script = self.steps[step] if step < len(self.steps) else ()
        calls = [ToolCall(f"call_{step}_{index}", *call) for index, call in enumerate(script)]
        receipt = Receipt(input_tokens=0, output_tokens=0, cost_usd=0.0, finish=Finish.STOP.value)
        return Reply("" if calls else self.answer, Finish.STOP, receipt, calls)


@dataclass(frozen=True)
class UnscriptedModel:
    """Stands in where a trial has no example to read from, which is no verdict on anyone."""

    reason: str

    async def complete(self, request: Request, draft: Draft) -> Reply:
        raise ModelError("no_example", self.reason)
