"""One connection to an MCP server, through the SDK's client."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any, Self, TypeVar

import httpx2
from mcp import Client, MCPError, types
from mcp.shared.exceptions import ConnectionClosedError
from mcp.shared.message import SessionMessage
from mcp.types.version import LATEST_HANDSHAKE_VERSION, MODERN_PROTOCOL_VERSIONS

from tauglich.engine.models.conversation import Function
from tauglich.engine.text import excerpt
from tauglich.engine.tools.deadlines import Overdue, describe
from tauglich.engine.tools.mcp.elicitation import HOW_TO_ANSWER, NoAnswer, UserAnswer, answer_to
from tauglich.engine.tools.mcp.failures import (
    Failure,
    ServerError,
    could_not_ask,
    lacked_feature,
    unanswered,
    unsupported,
)
from tauglich.engine.tools.mcp.transports import Transport

T = TypeVar("T")

MAX_PAGES = 1_000

_SECONDS_TO_CLOSE = 8

# The SDK logs tracebacks, which Python would print over the dashboard.
for _name in ("mcp", "client"):
    logging.getLogger(_name).addHandler(logging.NullHandler())


class Connection:
    """The SDK's client lives in a task of its own, since it cancels its task when it breaks."""

    def __init__(
        self, transport: Transport, timeout: float, script: Sequence[UserAnswer], *, probe: bool
    ) -> None:
        """Without `probe`, it does not try the newest protocol, and opens with `initialize`."""
        self.instructions = ""
        self.speaks_newest = False
        self.may_speak_newest = False  # It agreed to the last version that has `initialize`.
        self.task_functions: set[str] = set()  # Those listed which run only as a task.
        self._transport = transport
        self._timeout = timeout
        self.annotations: dict[str, dict[str, Any]] = {}  # Of the functions that were listed.
        self._script = script
        self._unanswered: NoAnswer | None = None
        self._declined: list[str] = []  # The client's answers to requests that it does not serve.
        self._closing = asyncio.Event()
        self._client: asyncio.Future[Client] = asyncio.get_running_loop().create_future()
        self._holder = asyncio.create_task(self._hold(probe))

    def remarks(self) -> str:
        return self._transport.remarks()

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
                if tool.execution and tool.execution.task_support == "required":
                    self.task_functions.add(tool.name)
            cursor = page.next_cursor or None
        return list(listed.values())

    async def call(self, function: str, arguments: dict[str, Any]) -> str | Failure:
        """Raises `Broken` if the server wanted what it did not get, whatever came of that."""
        before = len(self._declined)
        try:
            result = await self._watched(self._call(function, arguments))
        except (ServerError, Overdue):
            if self._unanswered is None:
                raise
        if self._unanswered is not None:
            raise unanswered(function, str(self._unanswered))
        # A server may word its failure itself, or do without what it asked for.
        signs = [Failure(text) for text in self._declined[before:]]
        if isinstance(result, Failure):
            signs.append(result)
        else:
            signs = [sign for sign in signs if sign.text in result]
        for sign in signs:
            if feature := lacked_feature(sign):
                raise unsupported(function, feature)
            if could_not_ask(sign) and self._script:
                raise unsupported(function, "a question in the middle of a call, in this protocol")
            if could_not_ask(sign):
                raise unanswered(function, f"tried to ask the user a question. {HOW_TO_ANSWER}")
        return result

    async def _call(self, function: str, arguments: dict[str, Any]) -> str | Failure:
        try:
            result = await self._client.result().call_tool(function, arguments)
        except MCPError as error:
            if isinstance(error, ConnectionClosedError) or self._transport.is_down():
                raise
            return Failure(error.message, error.code)
        text = "\n".join(map(_as_text, result.content))
        if not text and result.structured_content is not None:
            text = json.dumps(result.structured_content, ensure_ascii=False)
        return Failure(text or "the call failed") if result.is_error else text

    async def _answer(self, context: object, params: Any) -> types.ElicitResult:
        form = getattr(params, "requested_schema", {})
        try:
            action, content = answer_to(params.message, form, self._script)
        except NoAnswer as error:
            self._unanswered = self._unanswered or error
            action, content = "cancel", None
        return types.ElicitResult.model_validate({"action": action, "content": content})

    async def _hold(self, probe: bool) -> Exception | None:
        try:
            async with Client(
                self._streams(),
                mode="auto" if probe else "legacy",
                elicitation_callback=self._answer,
                cache=None,
                validate_tool_results=False,
            ) as client:
                self.instructions = (client.instructions or "").strip()
                self.speaks_newest = client.protocol_version in MODERN_PROTOCOL_VERSIONS
                self.may_speak_newest = client.protocol_version == LATEST_HANDSHAKE_VERSION
                self._client.set_result(client)
                await self._closing.wait()
        except Exception as error:
            return error
        return None

    @asynccontextmanager
    async def _streams(self) -> AsyncIterator[Any]:
        async with self._transport.streams as (incoming, outgoing):
            yield incoming, _Outgoing(outgoing, self._declined, self._transport.is_pipe)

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
            raise Overdue(f"the server gave no answer within {self._timeout:g} s{self.remarks()}")
        error = task.exception() if task in done else self._holder.result()
        if task in done and error is None:
            return task.result()
        raise ServerError(f"{_in_words(error)}{self.remarks()}") from error


class _Outgoing:
    """Notes the errors that the client sends. A callback would announce the feature as ours."""

    def __init__(self, stream: Any, errors: list[str], is_pipe: bool) -> None:
        self._stream = stream
        self._is_pipe = is_pipe
        self._errors = errors

    async def send(self, item: SessionMessage) -> None:
        if isinstance(item.message, types.JSONRPCError):
            self._errors.append(item.message.error.message)
        await self._stream.send(item)
        if self._is_pipe and getattr(item.message, "method", None) == "server/discover":
            # An old Python SDK breaks at the probe, but exits only once it has read another line.
            await self._stream.send(SessionMessage(item.message.model_copy(update={"id": "again"})))

    async def aclose(self) -> None:
        await self._stream.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stream.__aexit__(None, None, None)


@asynccontextmanager
async def connected(
    way: AbstractAsyncContextManager[Transport],
    timeout: float,
    script: Sequence[UserAnswer],
    *,
    probe: bool,
) -> AsyncIterator[Connection]:
    async with way as transport:
        connection = Connection(transport, timeout, script, probe=probe)
        try:
            await connection.opened()
            yield connection
        finally:
            await connection.close()


def _in_words(error: BaseException | None) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if error is None or (isinstance(error, MCPError) and error.code == types.CONNECTION_CLOSED):
        return "the server ended the connection"
    if isinstance(error, ServerError):
        return str(error)
    if isinstance(error, httpx2.HTTPStatusError):  # Its text has the address, and maybe a key.
        return "the server refused the request"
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
