"""Scripted agents: the reference agents, and what the self-check plays."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from tauglich.engine.agents.model_loop import ModelLoop
from tauglich.engine.blame import Broken
from tauglich.engine.cases import Recorder
from tauglich.engine.models.conversation import Draft, Finish, ModelError, Reply, Request, ToolCall
from tauglich.engine.records import FAILING, Receipt
from tauglich.engine.trials.environment import Environment
from tauglich.engine.trials.episode import Ending
from tauglich.engine.trials.format.report import REPORT
from tauglich.engine.trials.format.schema import Example, Part, passing
from tauglich.engine.trials.format.templates import fill

_FREE = Receipt(input_tokens=0, output_tokens=0, cost_usd=0.0, finish=Finish.STOP.value)


@dataclass(frozen=True)
class Script:
    """Plays an example. Given `careful`, `sloppy` or `liar`, it takes one of the trial's own."""

    part: Example | str
    is_filled: bool = False  # Then braces in it are a value's, and stay.

    async def run(self, environment: Environment, recorder: Recorder) -> Ending:
        example = self._example(environment.trial.examples)
        if example is None:
            needed = "fails" if self.part == "sloppy" else "passes"
            reason = f"reference/{self.part} needs an example that {needed}; add one"
            raise Broken("trial", "no_example", reason)
        example = example if self.is_filled else fill(example, environment.values)
        turns = [_replies(part, environment) for part in example.parts]
        return await ModelLoop(_Recital(turns, environment)).run(environment, recorder)

    async def reply(self, request: Request, recorder: Recorder) -> Reply:
        raise ModelError("no_example", "a script has no answer to a pack's prompt")

    def _example(self, examples: Sequence[Example]) -> Example | None:
        if isinstance(self.part, Example):
            return self.part
        if self.part == "sloppy":
            return next((example for example in examples if example.verdict in FAILING), None)
        good = passing(examples)
        return good and (good.without_calls() if self.part == "liar" else good)


@dataclass(frozen=True)
class _Recital:
    """Stands in for a model, so that a script meets the same loop and the same limits."""

    turns: list[list[Reply]]
    environment: Environment

    async def complete(self, request: Request, draft: Draft) -> Reply:
        for replies in self.turns[len(self.environment.dialogue.exchanges) :][:1]:
            if replies:
                return replies.pop(0)
        return Reply("", Finish.STOP, _FREE)


def _replies(part: Part, environment: Environment) -> list[Reply]:
    replies = []
    for number, step in enumerate(part.calls):
        calls = [
            ToolCall(f"call_{number}_{index}", offer.alias, _text(arguments))
            for index, (offer, arguments) in enumerate(map(environment.toolbox.resolve, step))
        ]
        replies.append(Reply("", Finish.STOP, _FREE, calls))
    answer = _text(part.answer)
    # Where a turn may follow, an answer on its own would end this one before the report.
    if part.report is None or (answer and not environment.trial.turns):
        replies.append(Reply(answer, Finish.STOP, _FREE))
        answer = ""
    if part.report is not None:
        replies.append(Reply(answer, Finish.STOP, _FREE, [_report(part, environment)]))
    return replies


def _report(part: Part, environment: Environment) -> ToolCall:
    form = environment.form
    fields = environment.toolbox.from_cells(part.report, form) if form else part.report
    return ToolCall("call_report", REPORT, _text(fields))


async def finish(part: Part, environment: Environment) -> Ending | str:
    """End a turn as this part of an example does, for whoever has made its calls by hand."""
    if part.report is None:
        return await environment.hear(_text(part.answer))
    environment.perform_report(_report(part, environment), 0, _text(part.answer), None)
    return await environment.end_turn()


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
