"""One attempt of an agent program: what is served to it, and how each of its starts went."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tauglich.engine.agents.mcp_front import SERVER_NAME, Front, serve_tools
from tauglich.engine.agents.model_loop import out_of_steps, ran_on
from tauglich.engine.agents.program_command import Command
from tauglich.engine.agents.program_process import Process, started
from tauglich.engine.agents.relay import Asked, Relay, means, serve_relay
from tauglich.engine.blame import Broken, blame, machine_fault_in
from tauglich.engine.cases import Recorder
from tauglich.engine.errors import InputError
from tauglich.engine.limits import MAX_REPLY_CHARS
from tauglich.engine.models.conversation import MEANINGS, Finish, Model, ModelError, Reply
from tauglich.engine.models.setup.spec import ModelSpec
from tauglich.engine.records import Entry, Receipt
from tauglich.engine.text import counted, excerpt
from tauglich.engine.tools import world_folders
from tauglich.engine.tools.mcp.launch import Launch
from tauglich.engine.tools.world import no_folder
from tauglich.engine.trials.environment import Environment
from tauglich.engine.trials.episode import Ending

Messages = Sequence[Mapping[str, str]]


class Stopped(Exception):
    """The model has gone past one of the trial's limits."""

    def __init__(self, ending: Ending) -> None:
        self.ending = ending


@dataclass
class ProgramAttempt:
    command: Command
    spec: ModelSpec
    environment: Environment
    recorder: Recorder
    folder: Path
    front: Front
    relay: Relay | None
    model: Model
    _latest: Reply | ModelError | None = None  # What the latest request of this start has brought.
    _has_closed_turn: bool = False
    _answer: str = ""  # The latest reply that reached the program, unless it made a call.
    _unheard: int = 0  # Replies that came after the program had hung up.

    async def start(self, system: str | None, messages: Messages) -> str:
        """Run the program on the last message, and give its answer.

        Raises `Stopped`, or what is not the model's doing.
        """
        task, began = messages[-1]["content"], time.monotonic()
        self._latest, self._has_closed_turn, self._answer = None, False, ""
        # Any start may begin before its tools are connected.
        audited, self.front.was_listed = len(self.environment.audit), False
        if self.relay is not None:
            self.relay.begin_start()
        launch = self._launch(system, messages)
        async with started(launch, "" if "task" in self.command.takes else task) as process:
            try:
                await self._serve(process)
                await self.front.settle()
            except BaseException:
                # It has a moment to leave, in which nothing that it does may count.
                if self.relay is not None:
                    self.relay.close()
                await self.front.close()
                raise
            finally:
                self._note_end(process, time.monotonic() - began)
            self._note_strays()
            self.environment.look_for_bypass(self.recorder.steps)
            self._refuse_failure(process)
            self._refuse_unserved(process, has_called=len(self.environment.audit) > audited)
        return process.output

    def _launch(self, system: str | None, messages: Messages) -> Launch:
        values = {
            "task": messages[-1]["content"],
            "system_prompt": system or "",
            "mcp_url": self.front.url,
            "model": self.spec.model,
            "scratch": str(scratch := self.folder / "scratch"),
        }
        if self.relay is not None:
            values |= {"base_url": self.relay.base_url, "api_key": self.relay.key}
        servers = {"mcpServers": {SERVER_NAME: {"type": "http", "url": self.front.url}}}
        files = {"mcp_config": servers, "messages": messages}
        try:
            scratch.mkdir(exist_ok=True)
            for name in self.command.takes & files.keys():
                values[name] = str(file := self.folder / f"{name}.json")
                file.write_text(json.dumps(files[name]))
            return self.command.launch(scratch, values)
        except (OSError, InputError) as error:
            reason = f"the program did not start: {error}"
            raise blame(error, "program", "program_unstarted", reason) from None

    async def _serve(self, process: Process) -> None:
        """Until it ends. The time that its requests take is not its own."""
        left = seconds = self.command.entry.timeout
        requests = self.relay.waiting if self.relay else asyncio.Queue[Asked]()
        while not (process.ended.done() or self.front.trouble.done()):
            asked, since = asyncio.ensure_future(requests.get()), time.monotonic()
            news: list[asyncio.Future[Any]] = [asked, process.ended, self.front.trouble]
            try:
                done, _ = await asyncio.wait(news, timeout=left, return_when="FIRST_COMPLETED")
            finally:
                asked.cancel()
            left -= time.monotonic() - since
            if not done:
                await self.front.settle()  # It may be waiting for a tool that hangs.
                advice = "If it is only slow, raise the agent's `timeout`"
                reason = f"the program did not end within {seconds:g} s. {advice}{process.remarks}"
                raise Broken("program", "program_hung", reason)
            if done == {asked}:
                await self._step(asked.result())
        if self.front.trouble.done():
            raise self.front.trouble.result()

    async def _step(self, asked: Asked) -> None:
        environment, recorder = self.environment, self.recorder
        if asked.answer.done():
            return
        if environment.report is not None and not self._has_closed_turn:
            # Our own loop ends with the report. A program has to ask its model once more.
            self._has_closed_turn = True
            environment.free_steps += 1
        if ending := out_of_steps(environment, recorder):
            raise Stopped(ending)
        self._note_strays()
        request = replace(asked.request, max_visible_tokens=environment.trial.limits.max_tokens)
        try:
            self._latest = reply = await recorder.ask(self.model, request)
        except ModelError as error:
            if error.wire is None:
                raise
            self._latest = error
        else:
            if reply.finish is Finish.RAN_ON:
                raise Stopped(ran_on(reply, environment, recorder.steps))
            if asked.answer.done():
                self._excuse_unheard()
                return
            self._answer = "" if reply.calls else reply.text.strip()
            self.front.begin_step(len(reply.calls))
        if not asked.answer.done():
            assert self._latest.wire is not None
            asked.answer.set_result(self._latest.wire)

    def _excuse_unheard(self) -> None:
        """It is paid for, but the model could not get on by it. So the step is free."""
        self._unheard += 1
        self.environment.free_steps += 1
        self.recorder.notes.append(f"The program did not wait for step {self.recorder.steps}.")
        if self._unheard >= self.environment.trial.limits.max_steps:
            reason = f"the program hung up on {counted(self._unheard, 'reply', 'replies')}"
            raise Broken("program", "reply_missed", f"{reason}. Give its client a longer timeout")

    def _note_strays(self) -> None:
        """Calls that the program has kept: to a tool of its own, or one that it has refused."""
        step, written = self.recorder.steps, self._latest
        came = [e.called_as or e.tool for e in self.recorder.entries if e.tool and e.step == step]
        for call in written.calls if isinstance(written, Reply) else ():
            if not any(means(call.name, name) for name in came):
                what = excerpt(f"{call.name} {call.arguments}", 200)
                self.recorder.notes.append(f"This call of step {step} reached no tool: {what}")

    def _note_end(self, process: Process, seconds: float) -> None:
        recorder = self.recorder
        recorder.entries.append(Entry(kind="output", step=recorder.steps, text=process.output))
        if self.relay is None:
            recorder.receipts.append(Receipt(duration_ms=seconds * 1000))
        elif self.relay.refusal is not None:
            recorder.notes.append(f"The relay refused, since {self.relay.refusal}.")

    def _refuse_failure(self, process: Process) -> None:
        """A program may get over an endpoint's refusal, so only the last one counts."""
        latest = self._latest
        if isinstance(latest, ModelError):
            raise latest
        if latest is not None and MEANINGS[latest.finish].blame == "unmeasured":
            raise Broken("endpoint", latest.finish.value, MEANINGS[latest.finish].reason)
        if process.has_overflowed:
            reason = f"the program printed more than {MAX_REPLY_CHARS // 10**6} MB"
            raise Broken("program", "program_flooded", reason)
        if not process.ended.result():
            reason = f"the program crashed{self._refusal}{process.remarks}"
            raise machine_fault_in(reason) or Broken("program", "program_crashed", reason)

    def _refuse_unserved(self, process: Process, has_called: bool) -> None:
        environment, relay, latest = self.environment, self.relay, self._latest
        may_lack_tools = bool(environment.functions) and not has_called
        if may_lack_tools and not self.front.was_listed:
            cause, reason = "tools_unlisted", "never listed the tools. Have it wait for its server"
        elif relay is not None and latest is None:
            cause, reason = "relay_unused", f"never got through to the model{self._refusal}"
        elif may_lack_tools and relay is not None and not relay.saw_tools:
            cause = "tools_unsent"
            reason = "asked the model only without the tools. Have it wait for its server"
        elif relay is not None and relay.left_unanswered and not self._has_finished(process):
            cause = "reply_missed"
            reason = f"ended without its model's answer, after {relay.left_unanswered}"
        elif self._kept_answer(process):
            cause, reason = "answer_unprinted", "printed nothing, although the model had answered"
        else:
            return
        raise Broken("program", cause, f"the program {reason}{process.remarks}")

    def _has_finished(self, process: Process) -> bool:
        """If so, a later request was for something else, such as a title."""
        has_printed = bool(self._answer) and self._answer in process.output
        return has_printed or self.environment.report is not None

    def _kept_answer(self, process: Process) -> bool:
        has_answered = isinstance(self._latest, Reply) and bool(self._latest.text.strip())
        return has_answered and not process.output and self.environment.report is None

    @property
    def _refusal(self) -> str:
        return f", after {self.relay.refusal}" if self.relay and self.relay.refusal else ""


@asynccontextmanager
async def program_attempt(
    command: Command, spec: ModelSpec, model: Model, environment: Environment, recorder: Recorder
) -> AsyncIterator[ProgramAttempt]:
    async with AsyncExitStack() as stack:
        try:
            folder = world_folders.make()
        except OSError as error:
            raise no_folder(error.strerror) from None
        stack.callback(world_folders.remove, folder)
        front, relay = await stack.enter_async_context(serve_tools(environment, recorder)), None
        if command.is_relayed:
            own = [replace(each.function, name=each.alias) for each in environment.toolbox.offers]
            relay = await stack.enter_async_context(serve_relay(spec, own or environment.functions))
            front.begin_step(0)
        yield ProgramAttempt(command, spec, environment, recorder, folder, front, relay, model)
