"""One HTTP listener on loopback, shared by all attempts. Each has a secret path on it."""

import asyncio
import secrets
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import uvicorn
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

HOST = "127.0.0.1"
_SECONDS_TO_KEEP_ALIVE = 24 * 3600  # A connection that we close may be one that is just reused.


class _Listener:
    """Uvicorn without its own loop, which would take over the signals."""

    def __init__(self) -> None:
        self.apps: dict[str, ASGIApp] = {}
        # asyncio turns Nagle's delay off only where the protocol is named.
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
        self._socket.bind((HOST, 0))
        self.origin = f"http://{HOST}:{self._socket.getsockname()[1]}"
        config = uvicorn.Config(
            self._route,
            interface="asgi3",
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            timeout_keep_alive=_SECONDS_TO_KEEP_ALIVE,
        )
        config.load()
        self._server = uvicorn.Server(config)
        self._server.lifespan = config.lifespan_class(config)
        self.started = asyncio.create_task(self._server.startup([self._socket]))

    async def _route(self, scope: Scope, receive: Receive, send: Send) -> None:
        _, secret, path = f"{scope['path']}//".split("/", 2)
        app = self.apps.get(secret) or PlainTextResponse("There is no such attempt.", 404)
        await app({**scope, "path": f"/{path.rstrip('/')}"}, receive, send)

    def close(self) -> None:
        if not self.started.done():
            self.started.add_done_callback(lambda _: self.close())
            return
        for server in getattr(self._server, "servers", ()):
            server.close()
        for connection in list(self._server.server_state.connections):
            connection.transport.close()
        self._socket.close()


_listeners: dict[asyncio.AbstractEventLoop, _Listener] = {}


@asynccontextmanager
async def mounted(app: ASGIApp) -> AsyncIterator[str]:
    """Gives the address under which the app is served meanwhile. It sees the rest of each path."""
    loop, secret = asyncio.get_running_loop(), secrets.token_hex(16)
    listener = _listeners[loop] = _listeners.get(loop) or _Listener()
    listener.apps[secret] = app
    try:
        await asyncio.shield(listener.started)
        yield f"{listener.origin}/{secret}"
    finally:
        del listener.apps[secret]
        if not listener.apps:
            _listeners.pop(loop).close()
