"""An MCP server as a tool."""

import json
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tauglich.engine.config.secrets import server_secrets
from tauglich.engine.config.tools import McpConfig
from tauglich.engine.errors import InputError, suggest
from tauglich.engine.limits import MAX_TOOL_RESULT_CHARS
from tauglich.engine.models.conversation import Function
from tauglich.engine.secrets import Secrets
from tauglich.engine.tools.arguments import as_taken, breach
from tauglich.engine.tools.deadlines import Overdue
from tauglich.engine.tools.mcp.failures import (
    TASKS,
    Failure,
    ServerError,
    in_short,
    is_crash,
    is_lenient,
    unsupported,
)
from tauglich.engine.tools.mcp.launch import (
    WORLD,
    expand,
    hashed_settings,
    launch_identity,
    plan_launch,
    working_folder,
)
from tauglich.engine.tools.tool import Tool, ToolError
from tauglich.engine.tools.world import World

if TYPE_CHECKING:
    from tauglich.engine.tools.mcp.connection import Connection
    from tauglich.engine.tools.mcp.transports import Transport

# The connection keeps the user's timeout, as only it can add the server's last output.
_SECONDS_TO_REPORT = 10
# The SDK waits ten seconds for an answer to its probe. With less time, we must give up for it.
_SECONDS_TO_PROBE = 15

_ON_CRASH = "If the server refuses calls by raising, set `on_crash: tell_model` under `mcp`"


class _Route(NamedTuple):
    probe: bool  # Try the newest protocol first, with `server/discover`.
    sse: bool = False


# The probe ends a server on the Python SDK up to 1.9.2. One that we started is started again,
# but one behind an address serves others too, so it gets the older handshake first.
_COMMAND_ROUTES = (_Route(probe=True), _Route(probe=False))
_URL_ROUTES = (_Route(probe=False), _Route(probe=True), _Route(probe=False, sse=True))


class McpTool(Tool):
    validates_arguments = True
    sees_world = False

    def __init__(
        self, server: McpConfig, folder: Path, environment: Mapping[str, str], timeout: float
    ) -> None:
        super().__init__()
        self._server = server
        self._folder = folder
        self._environment = environment
        self._patience = timeout
        self._routes: Sequence[_Route] = _URL_ROUTES if server.url else _COMMAND_ROUTES
        self._functions: dict[str, Function] = {}
        self._speaks_newest = False
        self.task_functions: list[str] = []  # Those on offer that cannot be called.
        self.timeout = (timeout + _SECONDS_TO_REPORT) * len(self._routes)
        self.shared_state = server.shared_state or server.url is not None
        self.starts_early = not self.shared_state

    async def functions(self) -> list[Function]:
        try:
            return await self._listed()
        except InputError as error:
            secrets = Secrets(server_secrets(self._server, self._environment))
            message = f"The tool {self.name} does not start: {error}"
            raise InputError(secrets.redact(message)) from None

    async def _listed(self) -> list[Function]:
        if find_spec("mcp") is None:
            raise InputError(
                'it needs the extra `mcp`. In a clone of tauglich, run: pip install ".[mcp]"'
            )
        with World() as world:
            try:
                async with self._connect(world, self._routes) as (route, connection):
                    listed = await connection.functions()
                    self.annotations = connection.annotations
            except (ServerError, Overdue) as error:
                raise InputError(f"{error}\n{self._fix(str(error))}") from None
            await self._remember(world, route, connection)
            instructions = connection.instructions if self._server.instructions else ""
            if self._server.command is not None:
                listed = [_without_path(function, world.folder) for function in listed]
                instructions = instructions.replace(str(world.folder), WORLD)
        if len(instructions) > MAX_TOOL_RESULT_CHARS:
            raise InputError(
                f"its instructions have more than {MAX_TOOL_RESULT_CHARS:,} characters. "
                "Shorten them, or set `instructions: false` under `mcp`."
            )
        chosen = self._chosen(listed)
        self.server_instructions = instructions
        self._functions = {function.name: function for function in chosen}
        self.task_functions = sorted(connection.task_functions & self._functions.keys())
        return chosen

    async def _remember(self, world: World, route: _Route, connection: "Connection") -> None:
        """Which way works, so that no attempt tries another first."""
        self._speaks_newest = connection.speaks_newest
        if self._server.url is not None and not route.probe and connection.may_speak_newest:
            with suppress(ServerError, Overdue):
                async with self._connect(world, [route._replace(probe=True)]) as (_, newer):
                    self._speaks_newest = newer.speaks_newest
        self._routes = [route._replace(probe=self._speaks_newest)]

    @asynccontextmanager
    async def session(self, world: World) -> AsyncIterator[None]:
        routes = self._routes
        if world.elicitation and self._speaks_newest and self._server.protocol == "auto":
            # Most servers ask in the middle of a call, which only the older protocol allows.
            routes = [routes[0]._replace(probe=False), *routes]
        async with self._connect(world, routes) as (_, world.state[self]):
            yield

    async def call(self, world: World, function: str, arguments: dict[str, Any]) -> str:
        connection: Connection = world.state[self]
        if function in self.task_functions:
            raise unsupported(function, TASKS)
        sent = arguments
        if self._server.command is not None:
            sent = {name: _with_path(value, world.folder) for name, value in arguments.items()}
        result = await connection.call(function, sent)
        if not isinstance(result, Failure):
            return result
        if not is_crash(result, hides_crashes=self._speaks_newest or connection.speaks_newest):
            raise ToolError(result.text)
        # Only now, since a server may well accept what its schema does not allow.
        if mistake := self._mistake(function, arguments, result):
            raise ToolError(mistake)
        if self._server.on_crash == "tell_model":
            raise ToolError(result.text)
        advice = _ON_CRASH
        if world.elicitation and self._speaks_newest and not connection.speaks_newest:
            advice += ". If it asks with `input_required`, set `protocol: newest`"
        raise ServerError(f"it crashed: {in_short(result.text)}. {advice}{connection.remarks()}")

    def _mistake(self, function: str, arguments: dict[str, Any], crash: Failure) -> str | None:
        """How the arguments break the schema, in a way that this server's SDK does not forgive."""
        schema = self._functions[function].parameters if function in self._functions else {}
        mistake = breach(arguments, schema)
        if mistake and is_lenient(crash):
            taken = as_taken(arguments, schema)
            return breach({name: taken[name] for name in arguments if name in taken}, schema)
        return mistake

    def identity(self) -> object:
        server = self._server
        identity: object = [server.url, hashed_settings(server.headers)]
        if server.url is None:
            identity = launch_identity(server, self._folder)
        # Only where present, so that every other server keeps its results.
        more = server.model_dump(include={"on_crash", "protocol"}, exclude_defaults=True)
        if self.server_instructions:
            more["instructions"] = self.server_instructions
        return [identity, more] if more else identity

    @asynccontextmanager
    async def _connect(
        self, world: World, routes: Sequence[_Route]
    ) -> AsyncIterator[tuple[_Route, "Connection"]]:
        """By the first route that works."""
        from tauglich.engine.tools.mcp.connection import connected

        errors: list[Exception] = []
        async with AsyncExitStack() as stack:
            for route in routes:
                way = self._transport(world, route)
                opening = connected(way, self._patience, world.elicitation, probe=route.probe)
                try:
                    connection = await stack.enter_async_context(opening)
                except (ServerError, Overdue) as error:
                    errors.append(error)
                    is_hasty = route.probe and self._patience < _SECONDS_TO_PROBE
                    if isinstance(error, Overdue) and not is_hasty:
                        break
                else:
                    yield route, connection
                    return
        # An address that takes a POST at all is no SSE server, so what SSE met says nothing.
        takes_post = self._server.url is not None and "(HTTP 405)" not in str(errors[0])
        raise errors[0 if takes_post else -1]

    def _transport(self, world: World, route: _Route) -> AbstractAsyncContextManager["Transport"]:
        from tauglich.engine.tools.mcp.transports import over_http, over_stdio

        server, environment = self._server, self._environment
        if server.url is None:
            return over_stdio(plan_launch(server, self._folder, environment, world.folder))
        headers = {name: expand(text, environment).strip() for name, text in server.headers.items()}
        for name, text in headers.items():
            if not ((name + text).isascii() and (name + text).isprintable()):
                raise InputError(f"the header {name} may hold only printable ASCII. Correct it.")
        return over_http(expand(server.url, environment), headers, sse=route.sse)

    def _chosen(self, listed: list[Function]) -> list[Function]:
        by_name = {function.name: function for function in listed}
        if not by_name:
            raise InputError("the server lists no functions. Give it at least one.")
        wanted = dict.fromkeys(self._server.functions or by_name)
        for name in wanted:
            if name not in by_name:
                raise InputError(f"the server has no function {name!r}. {suggest(name, by_name)}")
        return [by_name[name] for name in wanted]

    def _fix(self, reason: str) -> str:
        if "(HTTP 401)" in reason:
            return "Send its key or token in `headers`. tauglich cannot sign in with OAuth."
        if self._server.url is not None:
            return "Start the server, or correct its `url` and `headers`."
        fix = "Check that `command` starts a server that speaks MCP on standard input and output."
        if self._server.cwd is None and working_folder(self._server) == WORLD:
            return f"{fix} If it must start in the configuration's folder, add `cwd: .` to `mcp`."
        return fix


def _without_path(function: Function, folder: Path) -> Function:
    """A server may name its folder in a description, but each attempt has another."""
    schema = json.dumps(function.parameters).replace(json.dumps(str(folder))[1:-1], WORLD)
    description = function.description.replace(str(folder), WORLD)
    return Function(function.name, description, json.loads(schema))


def _with_path(value: object, folder: Path) -> object:
    if isinstance(value, list):
        return [_with_path(item, folder) for item in value]
    if isinstance(value, str) and value.partition("/")[0] == WORLD:
        return value.replace(WORLD, str(folder), 1)
    return value
