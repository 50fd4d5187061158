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
from tauglich.engine.agents.own_loop import OVER, Calls
from tauglich.engine.cases import Recorder
from tauglich.engine.limits import MAX_REPLY_BYTES
from tauglich.engine.models.conversation import Function
from tauglich.engine.trials.environment import Environment

SERVER_NAME = "tauglich"


class Front(Calls):
    def __init__(self, environment: Environment, recorder: Recorder) -> None:
        super().__init__(environment, recorder)
        self.url = ""
        self.was_listed = False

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
        content = types.TextContent(type="text", text=line.result if line else OVER)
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
