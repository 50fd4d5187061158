"""A user's own program as the agent. It is started for each message, and prints its answer."""

from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any

from tauglich.engine.agents.model_loop import filler
from tauglich.engine.agents.own_loop import hear
from tauglich.engine.agents.program_attempt import ProgramAttempt, Stopped, program_attempt
from tauglich.engine.agents.program_command import Command
from tauglich.engine.blame import Broken
from tauglich.engine.cases import Recorder
from tauglich.engine.limits import MAX_REPLY_CHARS
from tauglich.engine.models.conversation import Finish, Model, Reply, Request, ToolCall
from tauglich.engine.models.setup.spec import ModelSpec
from tauglich.engine.records import Receipt
from tauglich.engine.tools.tool import Tool
from tauglich.engine.tools.toolbox import ReadyTool, Toolbox
from tauglich.engine.tools.world import World
from tauglich.engine.trials.environment import Environment
from tauglich.engine.trials.episode import UNREMINDED, Ending
from tauglich.engine.trials.format.schema import Limits, TrialSpec

_STEPS_FOR_A_PROBE = 3
_NO_REMINDER = Ending(
    "answered",
    UNREMINDED,
    "the model gave no report, and without {messages} the program cannot remind it",
    "program",
)


@dataclass(frozen=True)
class Program:
    command: Command
    spec: ModelSpec
    model: Model  # Asked only through the relay.
    context: int | None

    async def run(self, environment: Environment, recorder: Recorder) -> Ending:
        recorder.sees_replies = self.command.is_relayed
        is_conversation = bool(environment.trial.turns or environment.pressure.filler)
        self._need("messages", is_conversation, "a conversation")
        self._need("system_prompt", bool(environment.own_system_prompt), "a system prompt")
        messages = []
        for question, answer in filler(environment, recorder, self.context):
            messages += [_said("user", question), _said("assistant", answer)]
        messages.append(_said("user", environment.task))
        try:
            async with self._attempt(environment, recorder) as attempt:
                while True:
                    output = await attempt.start(environment.own_system_prompt, messages)
                    answer, heard = await hear(environment, output)
                    if isinstance(heard, Ending):
                        return heard
                    if "messages" not in self.command.takes:
                        environment.reminded = False
                        return _NO_REMINDER
                    environment.changes.compare(recorder.steps)  # A turn's probes are no bypass.
                    recorder.note_message(heard, environment.reminded)
                    messages += [_said("assistant", answer), _said("user", heard)]
        except Stopped as stop:
            return stop.ending

    async def reply(self, request: Request, recorder: Recorder) -> Reply:
        """For a pack or the doctor. Any functions are served as stand-ins. Raises `Broken` too."""
        recorder.sees_replies = self.command.is_relayed
        self._need("system_prompt", bool(request.system), "a system prompt")
        environment, finish = _stage_for(request), Finish.STOP
        with environment.world:
            try:
                async with self._attempt(environment, recorder) as attempt:
                    messages = [_said("user", request.messages[-1].text)]
                    text = await attempt.start(request.system, messages)
            except Stopped:
                text, finish = environment.answer or "", Finish.RAN_ON
        calls = [ToolCall("", line.tool, line.arguments) for line in environment.audit]
        return Reply(text, finish, Receipt(), calls)

    def _need(self, placeholder: str, is_needed: bool, what: str) -> None:
        if is_needed and placeholder not in self.command.takes:
            reason = f"this has {what}, which the program cannot get. Give it {{{placeholder}}}"
            raise Broken("program", f"needs_{placeholder}", reason)

    def _attempt(
        self, environment: Environment, recorder: Recorder
    ) -> AbstractAsyncContextManager[ProgramAttempt]:
        return program_attempt(self.command, self.spec, self.model, environment, recorder)


def _said(role: str, content: str) -> dict[str, str]:
    return {"role": role, "content": content}


class _StandIn(Tool):
    async def call(self, world: World, function: str, arguments: dict[str, Any]) -> str:
        return "This was only a test of the connection. Say that it has worked."


def _stage_for(request: Request) -> Environment:
    tools = [ReadyTool("test", _StandIn(), request.functions, "")] if request.functions else []
    bounds = {"max_tokens": request.max_visible_tokens or MAX_REPLY_CHARS}
    bounds |= {"max_steps": _STEPS_FOR_A_PROBE} if tools else {}
    trial = TrialSpec.model_construct(
        id="", task="", expect=[], limits=Limits.model_validate(bounds)
    )
    return Environment(trial, Toolbox(tools), 0, None)
