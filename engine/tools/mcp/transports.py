"""The three ways to reach a server: its standard input, streamable HTTP and the older SSE."""

import os
import sys
import tempfile
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

import httpx2
from mcp import StdioServerParameters
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from tauglich.engine.text import excerpt
from tauglich.engine.tools.mcp.launch import Launch

_SUPERVISOR = Path(__file__).parents[1] / "supervisor.py"
_LOG_BYTES = 50_000
_TAIL_CHARS = 400
_OLD_VERSIONS = ("2024-11-05", "2025-03-26")


@dataclass(frozen=True)
class Transport:
    streams: AbstractAsyncContextManager[Any]
    remarks: Callable[[], str]  # What it knows of a failure, to follow the reason.
    is_down: Callable[[], bool] = bool  # The last request never got to the server's function.
    is_pipe: bool = False


def supervised(launch: Launch) -> list[str]:
    return [sys.executable, "-I", "-S", str(_SUPERVISOR), str(os.getpid()), *launch.command]


@asynccontextmanager
async def over_stdio(launch: Launch) -> AsyncIterator[Transport]:
    command, *args = supervised(launch)
    parameters = StdioServerParameters(command=command, args=args, env=launch.env, cwd=launch.cwd)
    with tempfile.TemporaryFile("w+") as log:
        yield Transport(stdio_client(parameters, log), lambda: last_output(log), is_pipe=True)


@asynccontextmanager
async def over_http(url: str, headers: Mapping[str, str], *, sse: bool) -> AsyncIterator[Transport]:
    refusals: list[httpx2.Response] = []

    async def note(response: httpx2.Response) -> None:
        if sse or response.request.method == "POST":
            refusals[:] = [] if response.is_success else [response]

    def remarks() -> str:
        return "".join(f" (HTTP {response.status_code})" for response in refusals)

    def is_down() -> bool:
        # The newest protocol sends a function's own errors with these two.
        return any(
            response.status_code not in (400, 500)
            or "json" not in response.headers.get("content-type", "")
            for response in refusals
        )

    def new_client(*_: object, **__: object) -> httpx2.AsyncClient:
        # Redirects to another origin are not followed, so the headers go nowhere else.
        hooks: dict[str, list[Any]] = {"request": [_spare_old_server], "response": [note]}
        return httpx2.AsyncClient(headers=headers, timeout=None, event_hooks=hooks)

    if sse:
        yield Transport(sse_client(url, httpx_client_factory=new_client), remarks, is_down)
    else:
        async with new_client() as client:
            yield Transport(streamable_http_client(url, http_client=client), remarks, is_down)


async def _spare_old_server(request: httpx2.Request) -> None:
    """Ending a session is optional, and takes down a server on the Python SDK up to 1.9.2."""
    if request.method == "DELETE" and request.headers.get("mcp-protocol-version") in _OLD_VERSIONS:
        raise httpx2.RequestError("the session is left open", request=request)


def last_output(log: TextIO) -> str:
    size = os.fstat(log.fileno()).st_size
    logged = os.pread(log.fileno(), _LOG_BYTES, max(0, size - _LOG_BYTES)).decode(errors="replace")
    text = " ".join(logged.split())
    if "UnexpectedToolError" in text[-_TAIL_CHARS:]:  # The SDK's wrapper hides the real exception.
        text = text.rpartition("The above exception was the direct cause")[0] or text
    if len(text) > _TAIL_CHARS or size > _LOG_BYTES:
        text = text[-_TAIL_CHARS:].partition(" ")[2]  # Half a key escapes the mask.
    return f". Its last output: {excerpt(text, _TAIL_CHARS)}" if text else ""
