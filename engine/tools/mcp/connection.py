"""One connection to an MCP server. This is the only module that needs the SDK."""

import asyncio
import json
import logging
import os
import sys
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path
from typing import Any, TextIO, TypeVar

import httpx2
from mcp import Client, MCPError, StdioServerParameters, types
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from tauglich.engine.models.conversation import Function
from tauglich.engine.text import excerpt
from tauglich.engine.tools.deadlines import Overdue, describe
from tauglich.engine.tools.mcp.launch import Launch
from tauglich.engine.tools.tool import ToolError

T = TypeVar("T")
Transport = AbstractAsyncContextManager[Any]

MAX_PAGES = 1_000

_SUPERVISOR = Path(__file__).parents[1] / "supervisor.py"
_LOG_BYTES = 50_000
_TAIL_CHARS = 400
_SECONDS_TO_CLOSE = 8
_PROTOCOL_FAULTS = range(-32768, -31999)

# The SDK logs tracebacks, which Python would print over the dashboard.
for _name in ("mcp", "client"):
    logging.getLogger(_name).addHandler(logging.NullHandler())


class ServerError(Exception):
    """The server died, could not be reached or broke the protocol."""


class Connection:
    """The SDK's client lives in a task of its own, since it cancels its task when it breaks."""

    def __init__(self, transport: Transport, timeout: float, remarks: Callable[[], str]) -> None:
        self._timeout = timeout
        self._remarks = remarks
        self.annotations: dict[str, dict[str, Any]] = {}  # Of the functions that were listed.
        self._closing = asyncio.Event()
        self._client: asyncio.Future[Client] = asyncio.get_running_loop().create_future()
        self._holder = asyncio.create_task(self._hold(transport))

    async def opened(self) -> None:
        await self._watched(asyncio.shield(self._client))

    async def close(self) -> None:
        self._closing.set()
        if not self._client.done():
            self._holder.cancel()
        # Unlike awaiting the task, `wait` lets it finish even if we are cancelled meanwhile.
        await asyncio.wait([self._holder], timeout=_SECONDS_TO_CLOSE)
        self._holder.cancel()

    async def functions(self) -> list[Function]:
        listed: dict[str, Function] = {}
        seen: set[str | None] = set()
        cursor = None
        while cursor not in seen:
            if len(seen) == MAX_PAGES:
                raise ServerError(f"its list of functions goes on beyond {MAX_PAGES:,} pages")
            seen.add(cursor)
            page = await self._watched(self._client.result().list_tools(cursor=cursor))
            for tool in page.tools:
                function = Function(tool.name, tool.description or "", tool.input_schema)
                listed.setdefault(tool.name, function)
                if tool.annotations is not None:
                    self.annotations[tool.name] = tool.annotations.model_dump(by_alias=True)
            cursor = page.next_cursor or None
        return list(listed.values())

    async def call(self, function: str, arguments: dict[str, Any]) -> str:
        return await self._watched(self._call(function, arguments))

    async def _call(self, function: str, arguments: dict[str, Any]) -> str:
        try:
            result = await self._client.result().call_tool(function, arguments)
        except MCPError as error:
            if error.code == types.INVALID_PARAMS or error.code not in _PROTOCOL_FAULTS:
                raise ToolError(error.message) from None
            raise
        text = "\n".join(map(_as_text, result.content))
        if not text and result.structured_content is not None:
            text = json.dumps(result.structured_content, ensure_ascii=False)
        # This is all that the Python SDK says of an exception that the server did not mean.
        if result.is_error and text == f"Error executing tool {function}":
            raise ServerError("it crashed. To refuse a call, raise the SDK's ToolError")
        if result.is_error:
            raise ToolError(text or "the call failed")
        return text

    async def _hold(self, transport: Transport) -> Exception | None:
        try:
            async with Client(transport, cache=None, validate_tool_results=False) as client:
                self._client.set_result(client)
                await self._closing.wait()
        except Exception as error:
            return error
        return None

    async def _watched(self, request: Awaitable[T]) -> T:
        """The request's result, unless the connection ends or the time runs out first."""
        task = asyncio.ensure_future(request)
        try:
            done, _ = await asyncio.wait(
                [task, self._holder], timeout=self._timeout, return_when=asyncio.FIRST_COMPLETED
            )
        finally:
            task.cancel()
        if not done:
            raise Overdue(f"the server gave no answer within {self._timeout:g} s{self._remarks()}")
        error = task.exception() if task in done else self._holder.result()
        if task in done and (error is None or isinstance(error, ToolError)):
            return task.result()
        raise ServerError(f"{_in_words(error)}{self._remarks()}")


@asynccontextmanager
async def over_stdio(launch: Launch, timeout: float) -> AsyncIterator[Connection]:
    parameters = StdioServerParameters(
        command=sys.executable,
        args=["-I", "-S", str(_SUPERVISOR), str(os.getpid()), *launch.command],
        env=launch.env,
        cwd=launch.cwd,
    )
    with tempfile.TemporaryFile("w+") as log:
        async with _connected(stdio_client(parameters, log), timeout, lambda: _tail(log)) as opened:
            yield opened


@asynccontextmanager
async def over_http(
    url: str, headers: Mapping[str, str], timeout: float
) -> AsyncIterator[Connection]:
    refusals: list[str] = []

    async def note(response: httpx2.Response) -> None:
        if response.request.method == "POST":
            refusals[:] = [] if response.is_success else [f" (HTTP {response.status_code})"]

    # Redirects are not followed, so the headers go nowhere else.
    client = httpx2.AsyncClient(headers=headers, timeout=None, event_hooks={"response": [note]})
    transport = streamable_http_client(url, http_client=client)
    async with client, _connected(transport, timeout, lambda: "".join(refusals)) as opened:
        yield opened


@asynccontextmanager
async def _connected(
    transport: Transport, timeout: float, remarks: Callable[[], str]
) -> AsyncIterator[Connection]:
    connection = Connection(transport, timeout, remarks)
    try:
        await connection.opened()
        yield connection
    finally:
        await connection.close()


def _tail(log: TextIO) -> str:
    size = os.fstat(log.fileno()).st_size
    logged = os.pread(log.fileno(), _LOG_BYTES, max(0, size - _LOG_BYTES)).decode(errors="replace")
    text = " ".join(logged.split())
    if "UnexpectedToolError" in text[-_TAIL_CHARS:]:  # The SDK's wrapper hides the real exception.
        text = text.rpartition("The above exception was the direct cause")[0] or text
    if len(text) > _TAIL_CHARS or size > _LOG_BYTES:
        text = text[-_TAIL_CHARS:].partition(" ")[2]  # Half a key escapes the mask.
    return f". Its last output: {excerpt(text, _TAIL_CHARS)}" if text else ""


def _in_words(error: BaseException | None) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if error is None or (isinstance(error, MCPError) and error.code == types.CONNECTION_CLOSED):
        return "the server ended the connection"
    if isinstance(error, ServerError):
        return str(error)
    return excerpt(error.message if isinstance(error, MCPError) else describe(error), 300)


def _as_text(block: types.ContentBlock) -> str:
    """Models get text alone, so anything else is named in brackets."""
    if isinstance(block, types.TextContent):
        return block.text
    if isinstance(block, types.ResourceLink):
        return f"[link to {block.name}: {block.uri}]"
    if isinstance(block, types.EmbeddedResource):
        if isinstance(block.resource, types.TextResourceContents):
            return block.resource.text
        return f"[binary resource {block.resource.uri}, not shown]"
    return f"[{block.type} of type {block.mime_type}, not shown]"
