"""HTTP connections to one endpoint. No redirect is followed, so a key stays where it is sent."""

import asyncio
import contextlib
import os
import ssl
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, cast

import httpcore2
import httpx2

from tauglich.engine.models import jsonio
from tauglich.engine.models.client.sockets import Network
from tauglich.engine.models.failures import Failure, failure_from
from tauglich.engine.models.setup.providers import table
from tauglich.engine.models.setup.spec import EndpointSpec

_CANNOT_CONNECT = (httpcore2.ConnectError, httpcore2.ConnectTimeout, httpcore2.ProxyError)
LINE_FAULTS = (
    *_CANNOT_CONNECT,
    httpcore2.NetworkError,
    httpcore2.ProtocolError,
    httpx2.DecodingError,
)

_TIMEOUTS = {"timeout": {"connect": 10.0}}  # The other deadlines are the caller's.
_KEEP_ALIVE_SECONDS = 4
_MAX_ERROR_BYTES = 1 << 20
_MAX_PAGE_BYTES = 64 << 20


class Target:
    """An address and its headers, encoded once for any number of requests."""

    def __init__(self, url: str, headers: Mapping[str, str]) -> None:
        model = httpx2.Request("GET", url, headers=headers)
        self._url, self._headers = _wire_url(model.url), model.headers.raw

    def request(self, body: bytes | None) -> httpcore2.Request:
        method, headers = b"GET", self._headers
        if body is not None:
            method, headers = b"POST", [*headers, (b"Content-Length", b"%d" % len(body))]
        return httpcore2.Request(
            method, self._url, headers=headers, content=body, extensions=_TIMEOUTS
        )


class Response:
    def __init__(self, raw: httpcore2.Response) -> None:
        self.status = raw.status
        self.headers = {
            name.decode("latin-1").lower(): value.decode("latin-1") for name, value in raw.headers
        }
        self._raw = raw
        self._sent = cast(AsyncGenerator[bytes], aiter(cast(AsyncIterable[bytes], raw.stream)))

    def chunks(self) -> AsyncIterator[bytes]:
        if "content-encoding" not in self.headers:
            return self._sent
        return httpx2.Response(200, headers=self._raw.headers, content=self._sent).aiter_bytes()

    async def close(self) -> None:
        await self._raw.aclose()
        await self._sent.aclose()


class Connections:
    """One for each request in flight, and no pool: a shared one costs CPU by the square."""

    def __init__(self, endpoint: EndpointSpec) -> None:
        self._endpoint = endpoint
        self._idle: list[httpcore2.AsyncConnectionInterface] = []

    @contextlib.asynccontextmanager
    async def open(self, target: Target, body: bytes | None = None) -> AsyncIterator[Response]:
        """A successful response, still unread. Everything else is a `Failure`."""
        try:
            connection, response = await self._send(target.request(body))
            try:
                if not 200 <= response.status < 300:
                    raise await _failure_of(response)
                yield response
            finally:
                await response.close()
                hangs_up = response.headers.get("server") in table().servers_that_hang_up
                if connection.is_available() and not hangs_up:
                    self._idle.append(connection)
                else:
                    await connection.aclose()
        except LINE_FAULTS as error:
            raise self._translate(error) from error

    async def _send(
        self, request: httpcore2.Request
    ) -> tuple[httpcore2.AsyncConnectionInterface, Response]:
        origin = request.url.origin
        while True:
            connection = self._idle.pop() if self._idle else self._new_connection(origin)
            if connection.can_handle_request(origin) and not connection.has_expired():
                # The server has hung up on it meanwhile, and nothing was sent.
                with contextlib.suppress(httpcore2.ConnectionNotAvailable):
                    return connection, Response(await connection.handle_async_request(request))
            await connection.aclose()

    async def get(self, url: str, headers: Mapping[str, str], seconds: float) -> Any:
        """A page's JSON, or None if it holds something else."""
        try:
            async with asyncio.timeout(seconds), self.open(Target(url, headers)) as response:
                return jsonio.decode(await _read(response, _MAX_PAGE_BYTES))
        except TimeoutError:
            raise Failure("timeout", f"no answer within {seconds:g} s") from None

    async def close(self) -> None:
        while self._idle:
            await self._idle.pop().aclose()

    def _new_connection(self, origin: httpcore2.Origin) -> httpcore2.AsyncConnectionInterface:
        endpoint = self._endpoint
        try:
            context = _ssl_context(endpoint.base_url.startswith("https:"), endpoint.ca_bundle)
        except OSError as error:
            message = f"{endpoint.ca_bundle} holds no readable certificate"
            raise Failure("bad_endpoint", message, "Give the path of a PEM file.") from error
        proxy = None
        if endpoint.proxy:
            secure = endpoint.proxy.startswith("https:")
            trust = _ssl_context(True, endpoint.ca_bundle) if secure else None
            given = httpx2.Proxy(endpoint.proxy)
            proxy = httpcore2.Proxy(_wire_url(given.url), given.raw_auth, ssl_context=trust)
        return httpcore2.AsyncConnectionPool(
            context, proxy, keepalive_expiry=_KEEP_ALIVE_SECONDS, network_backend=Network()
        ).create_connection(origin)

    def _translate(self, error: Exception) -> Failure:
        reason = _root_reason(error)
        if "CERTIFICATE_VERIFY_FAILED" in reason:
            advice = "For a private authority, set the endpoint's ca_bundle or SSL_CERT_FILE."
            return Failure("bad_endpoint", f"its certificate is not trusted: {reason}", advice)
        if isinstance(error, _CANNOT_CONNECT):
            way = " through the proxy" if self._endpoint.proxy else ""
            message = f"cannot connect to {self._endpoint.base_url}{way}: {reason}"
            advice = "Check that the server runs at this address."
            row = self._endpoint.provider
            if row.address_hint and self._endpoint.base_url == row.base_url:
                advice += f" {row.address_hint}"
            return Failure("unreachable", message, advice)
        return Failure("broken_stream", f"the connection broke: {reason}")


def _wire_url(url: httpx2.URL) -> httpcore2.URL:
    return httpcore2.URL(
        scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path
    )


@cache
def _ssl_context(needed: bool, ca_bundle: str | None) -> ssl.SSLContext:
    if not needed:
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Loading the authorities takes a while.
    if ca_bundle is None:
        import certifi  # Unlike the system's authorities, these are there in a bare container too.

        ca_bundle = certifi.where()
    if Path(ca_bundle).is_dir():
        return ssl.create_default_context(capath=ca_bundle)
    return ssl.create_default_context(cafile=ca_bundle)


def _root_reason(error: BaseException) -> str:
    """The library's own messages are often empty; the system's error underneath is not."""
    reason = str(error) or type(error).__name__
    below: BaseException | None = error
    while below is not None:
        if isinstance(below, ConnectionError) and below.errno:
            return os.strerror(below.errno).lower()
        if isinstance(below, BaseExceptionGroup):
            below = below.exceptions[0]
        else:
            below = below.__cause__ or below.__context__
    return reason


async def _failure_of(response: Response) -> Failure:
    body = b""
    with contextlib.suppress(*LINE_FAULTS):  # The status alone says enough.
        body = await _read(response, _MAX_ERROR_BYTES)
    error = jsonio.decode(body) or body.decode(errors="replace")
    failure = failure_from(error, response.status, response.headers)
    failure.body = body
    return failure


async def _read(response: Response, most: int) -> bytes:
    body = bytearray()
    async for chunk in response.chunks():
        body += chunk
        if len(body) > most:
            break
    return bytes(body)
