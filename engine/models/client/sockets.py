"""httpcore2's network on asyncio alone. Its own goes through anyio, at twice the CPU time."""

import asyncio
import contextlib
import errno
import os
import select
import ssl
from collections.abc import AsyncIterator
from typing import Any, Self, cast

import httpcore2

_MOST_UNREAD_BYTES = 1 << 18
_SECONDS_BEFORE_NEXT_ADDRESS = 0.25


class Network(httpcore2.AsyncNetworkBackend):
    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: object = None,
    ) -> httpcore2.AsyncNetworkStream:
        async with _connecting(timeout):
            _, stream = await asyncio.get_running_loop().create_connection(
                _Stream, host, port, happy_eyeballs_delay=_SECONDS_BEFORE_NEXT_ADDRESS
            )
        return stream


class _Stream(asyncio.Protocol, httpcore2.AsyncNetworkStream):
    """Reading has no deadline here, since the caller keeps its own."""

    def __init__(self) -> None:
        self._unsent = b""
        self._unread = bytearray()
        self._has_ended = False
        self._error: Exception | None = None
        self._news = asyncio.Event()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self._unread += data
        self._news.set()
        if len(self._unread) > _MOST_UNREAD_BYTES:
            self._transport.pause_reading()

    def eof_received(self) -> None:
        self.connection_lost(None)

    def connection_lost(self, exc: Exception | None) -> None:
        self._has_ended, self._error = True, exc
        self._news.set()

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:
        """The head and the body leave in one piece, once the reply is asked for."""
        self._unsent += buffer

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        if self._unsent and not self._has_ended:
            self._transport.write(self._unsent)
        self._unsent = b""
        while not (self._unread or self._has_ended):
            self._transport.resume_reading()
            self._news.clear()
            await self._news.wait()
        if self._error is not None and not self._unread:
            raise httpcore2.ReadError(str(self._error)) from self._error
        data = bytes(self._unread[:max_bytes])
        del self._unread[:max_bytes]
        return data

    async def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> Self:
        async with _connecting(timeout):
            if self._has_ended:
                raise self._error or ConnectionResetError("the server hung up")
            secure = await asyncio.get_running_loop().start_tls(
                self._transport, self, ssl_context, server_hostname=server_hostname
            )
        self._transport = secure or self._transport
        return self

    async def aclose(self) -> None:
        self._transport.abort()
        await asyncio.sleep(0)  # The socket is closed in the loop's next turn.

    def get_extra_info(self, info: str) -> Any:
        return self._is_readable() if info == "is_readable" else None

    def _is_readable(self) -> bool:
        """The system is asked too, since a busy loop has not yet seen that the server hung up."""
        if self._unread or self._has_ended or self._transport.is_closing():
            return True
        if (socket := self._transport.get_extra_info("socket")) is None:
            return True
        events = select.poll()
        events.register(socket, select.POLLIN)
        return bool(events.poll(0))


@contextlib.asynccontextmanager
async def _connecting(seconds: float | None) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise httpcore2.ConnectTimeout("it timed out") from None
    except OSError as error:
        # For a name with several addresses, asyncio gives only a list of what each has met.
        if f"[Errno {errno.ECONNREFUSED}]" in str(error):
            raise httpcore2.ConnectError(os.strerror(errno.ECONNREFUSED).lower()) from None
        raise httpcore2.ConnectError(str(error)) from error
