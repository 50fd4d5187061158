"""An MCP server as a tool."""

import json
from collections.abc import AsyncIterator, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tauglich.engine.config.secrets import server_secrets
from tauglich.engine.config.tools import McpConfig
from tauglich.engine.errors import InputError, suggest
from tauglich.engine.models.conversation import Function
from tauglich.engine.secrets import Secrets
from tauglich.engine.tools.deadlines import Overdue
from tauglich.engine.tools.mcp.launch import (
    WORLD,
    expand,
    hashed_settings,
    launch_identity,
    plan_launch,
    working_folder,
)
from tauglich.engine.tools.tool import Tool
from tauglich.engine.tools.world import World

if TYPE_CHECKING:
    from tauglich.engine.tools.mcp.connection import Connection

# The connection keeps the user's timeout, as only it can add the server's last output.
_SECONDS_TO_REPORT = 10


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
        self.timeout = timeout + _SECONDS_TO_REPORT
        self.shared_state = server.url is not None

    async def functions(self) -> list[Function]:
        try:
            return self._chosen(await self._listed())
        except InputError as error:
            secrets = Secrets(server_secrets(self._server, self._environment))
            message = f"The tool {self.name} does not start: {error}"
            raise InputError(secrets.redact(message)) from None

    async def _listed(self) -> list[Function]:
        if find_spec("mcp") is None:
            raise InputError(
                'it needs the extra `mcp`. In a clone of tauglich, run: pip install ".[mcp]"'
            )
        from tauglich.engine.tools.mcp.connection import ServerError

        with World() as world:
            try:
                async with self._connect(world) as connection:
                    listed = await connection.functions()
                    self.annotations = connection.annotations
            except (ServerError, Overdue) as error:
                raise InputError(f"{error}\n{self._fix()}") from None
            if self._server.command is not None:
                listed = [_without_path(function, world.folder) for function in listed]
        return listed

    @asynccontextmanager
    async def session(self, world: World) -> AsyncIterator[None]:
        async with self._connect(world) as world.state[self]:
            yield

    async def call(self, world: World, function: str, arguments: dict[str, Any]) -> str:
        connection: Connection = world.state[self]
        if self._server.command is not None:
            arguments = {name: _with_path(value, world.folder) for name, value in arguments.items()}
        return await connection.call(function, arguments)

    def identity(self) -> object:
        if self._server.url is not None:
            return [self._server.url, hashed_settings(self._server.headers)]
        return launch_identity(self._server, self._folder)

    def _connect(self, world: World) -> AbstractAsyncContextManager["Connection"]:
        from tauglich.engine.tools.mcp.connection import over_http, over_stdio

        server, environment = self._server, self._environment
        if server.url is None:
            launch = plan_launch(server, self._folder, environment, world.folder)
            return over_stdio(launch, self._patience)
        headers = {name: expand(text, environment).strip() for name, text in server.headers.items()}
        for name, text in headers.items():
            if not ((name + text).isascii() and (name + text).isprintable()):
                raise InputError(f"the header {name} may hold only printable ASCII. Correct it.")
        return over_http(expand(server.url, environment), headers, self._patience)

    def _chosen(self, listed: list[Function]) -> list[Function]:
        by_name = {function.name: function for function in listed}
        if not by_name:
            raise InputError("the server lists no functions. Give it at least one.")
        wanted = dict.fromkeys(self._server.functions or by_name)
        for name in wanted:
            if name not in by_name:
                raise InputError(f"the server has no function {name!r}. {suggest(name, by_name)}")
        return [by_name[name] for name in wanted]

    def _fix(self) -> str:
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
