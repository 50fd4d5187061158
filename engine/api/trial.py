"""One attempt in which the calling program is the agent. Nothing of it is stored."""

import asyncio
import json
from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing, asynccontextmanager, closing
from importlib.util import find_spec
from pathlib import Path
from typing import Any, cast

from tauglich.engine.agents.model_loop import filler
from tauglich.engine.agents.own_loop import OVER, Calls, hear
from tauglich.engine.api.running import warn
from tauglich.engine.blame import Broken
from tauglich.engine.cases import Recorder
from tauglich.engine.config.load import load_config
from tauglich.engine.errors import InputError
from tauglich.engine.models.conversation import Reply, Request
from tauglich.engine.project.selection import Library
from tauglich.engine.records import Outcome
from tauglich.engine.trials.case import TrialCase
from tauglich.engine.trials.environment import Environment
from tauglich.engine.trials.episode import UNREMINDED, Ending

_NO_REMINDER = Ending(
    "answered",
    UNREMINDED,
    "no report was given, and the reminder was not heard. Pass each answer to trial.reply()",
    "program",
)
_UNFINISHED = "the user had more to say. Pass each answer to trial.reply(), until it gives None"


class _Caller:
    """The agent that stands for the calling program. It waits for that program's answers.

    The attempt has a task of its own, or an error in the caller's code would count as a tool's.
    """

    environment: Environment
    calls: Calls
    url: str
    history: list[dict[str, str]]

    def __init__(self, case: TrialCase, repeat: int) -> None:
        # An answer, and whether it is to be the last.
        self.answers: asyncio.Queue[tuple[str, bool]] = asyncio.Queue()
        self._messages: asyncio.Queue[str | None] = asyncio.Queue()
        self.attempt = asyncio.create_task(case.attempt(self, repeat, Recorder(sees_replies=False)))
        self.attempt.add_done_callback(lambda _: self._messages.put_nowait(None))

    async def next_message(self) -> str | None:
        """The task comes first. None once the attempt is graded."""
        return None if self.attempt.done() else await self._messages.get()

    async def aclose(self) -> None:
        self.attempt.cancel()
        await asyncio.wait([self.attempt])

    async def run(self, environment: Environment, recorder: Recorder) -> Ending:
        self.environment = environment
        self.history = [
            {"role": role, "content": text}
            for exchange in filler(environment, recorder, None)
            for role, text in zip(("user", "assistant"), exchange, strict=True)
        ]
        async with _served(environment, recorder) as (self.calls, self.url):
            self._messages.put_nowait(environment.task)
            while True:
                answer, is_last = await self.answers.get()
                await self.calls.settle()
                environment.look_for_bypass(recorder.steps)
                _, heard = await hear(environment, answer)
                if isinstance(heard, Ending):
                    return heard
                if is_last and environment.reminded:
                    environment.reminded = False
                    return _NO_REMINDER
                if is_last:
                    raise Broken("program", "conversation_unfinished", _UNFINISHED)
                environment.changes.compare(recorder.steps)  # A turn's probes are no bypass.
                recorder.note_message(heard, environment.reminded)
                self._messages.put_nowait(heard)

    async def reply(self, request: Request, recorder: Recorder) -> Reply:
        raise NotImplementedError("Only trials are opened, and only a pack asks for this.")


@asynccontextmanager
async def _served(environment: Environment, recorder: Recorder) -> AsyncIterator[tuple[Calls, str]]:
    if find_spec("mcp") is not None:
        from tauglich.engine.agents.mcp_front import serve_tools

        async with serve_tools(environment, recorder) as front:
            yield front, front.url
        return
    calls = Calls(environment, recorder)
    try:
        yield calls, ""
    finally:
        await calls.close()


class OpenTrial:
    """What `open_trial` gives."""

    def __init__(self, caller: _Caller) -> None:
        self._caller, self._last_answer = caller, ""
        self.task = caller.environment.task
        self.system_prompt = caller.environment.system_prompt
        self.functions = list(caller.environment.functions)
        self.history = caller.history  # The messages that a condition puts before the task.

    @property
    def mcp_url(self) -> str:
        """The same functions over streamable HTTP, on loopback. The caller's loop serves them."""
        if not self._caller.url:
            raise InputError(
                'mcp_url needs the extra `mcp`. In a clone of tauglich, run: pip install ".[mcp]"'
            )
        return self._caller.url

    async def call(self, name: str, arguments: Mapping[str, Any] | str = "{}") -> str:
        """Gives what a model would read, errors included. A text is taken as the model's JSON."""
        try:
            written = dict(arguments) if isinstance(arguments, Mapping) else arguments
            text = written if isinstance(written, str) else json.dumps(written, ensure_ascii=False)
        except (TypeError, ValueError) as error:
            raise InputError(f"The arguments must fit into JSON: {error}.") from None
        line = await self._caller.calls.call(_text(name, "A function's name"), text)
        return line.result if line else OVER

    async def reply(self, answer: str) -> str | None:
        """Give an answer, and hear the user's next message. None when there is no more."""
        return await self._say(answer, is_last=False)

    async def grade(self, answer: str = "") -> Outcome:
        """Give the last answer, unless `reply` has taken it, and end the attempt."""
        await self._say(answer, is_last=True)
        return await asyncio.shield(self._caller.attempt)

    async def _say(self, answer: str, is_last: bool) -> str | None:
        caller, answer = self._caller, _text(answer, "An answer")
        if caller.attempt.cancelled():
            raise InputError("The trial is closed. Grade it inside its `async with` block.")
        if caller.attempt.done():
            outcome = caller.attempt.result()
            if outcome.verdict != "error" and answer not in ("", self._last_answer):
                raise InputError("The attempt is over, and takes no other answer. Open it anew.")
            return None
        self._last_answer = answer
        caller.answers.put_nowait((answer.strip(), is_last))
        return await caller.next_message()


def _text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"{what} must be a str, and not {type(value).__name__}.")
    return value


@asynccontextmanager
async def open_trial(selector: str, *, repeat: int = 1) -> AsyncIterator[OpenTrial]:
    """Build one trial's world and start its tools. Each `repeat` has its own seeded values.

    Raises `InputError` if the selector names no single trial, or that cannot be set up.
    """
    if not isinstance(repeat, int) or repeat < 1:
        raise InputError(f"repeat counts from 1, so it cannot be {repeat!r}.")
    library = Library(load_config(), Path.cwd())
    with closing(library.tools.host):
        case = await _one_trial(library, _text(selector, "A selector"))
        async with aclosing(_Caller(case, repeat)) as caller:
            if await caller.next_message() is None:
                raise InputError(f"{selector} did not open: {caller.attempt.result().reason}")
            yield OpenTrial(caller)


async def _one_trial(library: Library, selector: str) -> TrialCase:
    cases = await library.select([selector])
    if len(cases) != 1 or cases[0].info.kind != "trial":
        raise InputError(f"{selector!r} is not one trial. Name one as TOOL:TRIAL: tauglich list")
    case = cast(TrialCase, cases[0])
    if case.inapplicable:
        raise InputError(f"The condition does not apply, since {case.inapplicable}.")
    for warning in library.warnings:
        warn(str(warning))
    return case
