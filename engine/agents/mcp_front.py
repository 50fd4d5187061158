"""Serves an environment's functions over MCP, to an agent that has a loop of its own."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from tauglich.engine.agents.loopback import mounted
from tauglich.engine.agents.model_loop import TOO_EARLY
from tauglich.engine.blame import Broken
from tauglich.engine.cases import Recorder
from tauglich.engine.limits import MAX_CALLS_PER_STEP, MAX_REPLY_BYTES
from tauglich.engine.models.conversation import Function, ToolCall
from tauglich.engine.records import Call
from tauglich.engine.trials.environment import Environment

SERVER_NAME = "tauglich"
_OVER = "Error: the attempt is over"


class Front:
    """Calls are made one at a time, in the order in which they came.

    Whoever sees the model's replies calls `begin_step` after each. Where nobody does, a call
    begins a step of its own unless another is still open.
    """

    def __init__(self, environment: Environment, recorder: Recorder) -> None:
        self.url = ""
        self.was_listed = False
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

    async def _on_list(self, context: object, params: object) -> types.ListToolsResult:
        self.was_listed = True
        return types.ListToolsResult(tools=list(map(self._described, self._environment.functions)))

    def _described(self, function: Function) -> types.Tool:
        offer = self._environment.toolbox.called(function.name)
        hints = offer.owner.tool.annotations.get(offer.function.name) if offer else None
        described = {"name": function.name, "description": function.description}
        schema = {"inputSchema": dict(function.parameters), "annotations": hints or None}
        return types.Tool.model_validate(described | schema)

    async def _on_call(
        self, context: object, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        line = await self.call(params.name, json.dumps(params.arguments or {}, ensure_ascii=False))
        content = types.TextContent(type="text", text=line.result if line else _OVER)
        return types.CallToolResult(content=[content], is_error=not (line and line.seems_ok))

    def server(self) -> Server[Any]:
        return Server(
            SERVER_NAME,
            instructions=self._environment.toolbox.instructions or None,
            on_list_tools=self._on_list,
            on_call_tool=self._on_call,
            # Or the SDK would list the tools itself, to check a call's headers against them.
            get_tool_input_schema=lambda name: None,
        )


@asynccontextmanager
async def serve_tools(environment: Environment, recorder: Recorder) -> AsyncIterator[Front]:
    """Meanwhile, the front's `url` is this attempt's secret address for streamable HTTP."""
    front, started = Front(environment, recorder), asyncio.Event()
    manager = StreamableHTTPSessionManager(
        front.server(), json_response=True, stateless=True, max_request_body_size=MAX_REPLY_BYTES
    )

    async def host() -> None:
        # In the caller's task, the SDK's task group would wrap whatever the caller raises.
        async with manager.run():
            started.set()
            await asyncio.Future()

    hosting = asyncio.create_task(host())
    hosting.add_done_callback(lambda _: started.set())
    try:
        await started.wait()
        async with mounted(manager.handle_request) as address:
            front.url = f"{address}/mcp"
            yield front
    finally:
        try:
            await front.close()
        finally:
            hosting.cancel()
            await asyncio.wait([hosting])
