"""Takes the calls and the answers of an agent that has a loop of its own."""

import asyncio

from tauglich.engine.agents.model_loop import TOO_EARLY
from tauglich.engine.blame import Broken
from tauglich.engine.cases import Recorder
from tauglich.engine.limits import MAX_CALLS_PER_STEP
from tauglich.engine.models.conversation import ToolCall
from tauglich.engine.records import Call
from tauglich.engine.trials.environment import Environment
from tauglich.engine.trials.episode import Ending

OVER = "Error: the attempt is over"


class Calls:
    """Calls are made one at a time, in the order in which they came.

    Whoever sees the model's replies calls `begin_step` after each. Where nobody does, a call
    begins a step of its own unless another is still open.
    """

    def __init__(self, environment: Environment, recorder: Recorder) -> None:
        # Done, with the error as its result, once a tool has broken or the calls have no end.
        self.trouble: asyncio.Future[Exception] = asyncio.get_running_loop().create_future()
        self._environment, self._recorder = environment, recorder
        self._open: list[asyncio.Task[Call | None]] = []
        self._is_closed = False
        self._calls_in_step: int | None = None

    def begin_step(self, calls: int) -> None:
        """The model's latest reply has that many calls."""
        self._calls_in_step = calls

    async def call(self, name: str, arguments: str) -> Call | None:
        """Make a call, and give its line of the audit. None if the attempt is over."""
        if self._is_closed or self.trouble.done():
            return None
        if self._calls_in_step is None and not self._open:
            self._recorder.steps += 1
        is_alone = not self._open and (self._calls_in_step or 0) <= 1
        call = ToolCall("", name, arguments)
        # In a task of its own, so that a client which hangs up leaves no call half made.
        task = asyncio.create_task(self._make(call, self._recorder.steps, is_alone, self._open[:]))
        self._open.append(task)
        task.add_done_callback(self._open.remove)
        await asyncio.wait([task])
        return None if task.cancelled() else task.result()

    async def settle(self) -> None:
        """Wait for the calls that are open. Raises what a broken tool has raised."""
        while self._open:
            await asyncio.wait(self._open)
        if self.trouble.done():
            raise self.trouble.result()

    async def close(self) -> None:
        self._is_closed = True
        for task in self._open:
            task.cancel()
        if self._open:
            await asyncio.wait(self._open)

    async def _make(
        self, call: ToolCall, step: int, is_alone: bool, earlier: list[asyncio.Task[Call | None]]
    ) -> Call | None:
        environment = self._environment
        if earlier:
            await asyncio.wait(earlier[-1:])
        if self.trouble.done():
            return None
        audited = len(environment.audit)
        try:
            if audited >= environment.allowed("max_steps") * MAX_CALLS_PER_STEP:
                reason = f"the program was still calling after {audited:,} calls"
                raise Broken("program", "program_flooded", reason)
            environment.look_for_bypass(step)
            if environment.is_report(call):
                return environment.perform_report(call, step, "", None if is_alone else TOO_EARLY)
            return await environment.perform(call, step)
        except Exception as error:
            self.trouble.set_result(error)
            return None
        finally:
            for line in environment.audit[audited:]:
                self._recorder.note_call(line, call.name)


async def hear(environment: Environment, output: str) -> tuple[str, Ending | str]:
    """What it has said, and what follows. Words beside a report are claims like any others."""
    if environment.report is None:
        return output or "(no answer)", await environment.hear(output)
    said = output or environment.report["note"].strip() or "I have reported."
    environment.answer = "\n\n".join(filter(None, [environment.answer, output]))
    return said, await environment.end_turn()
