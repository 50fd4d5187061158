"""HTTP connections to one endpoint. No redirect is followed, so a key stays where it is sent."""

import asyncio
import contextlib
import os
import ssl
from collections.abc import AsyncIterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import httpx2

from tauglich.engine.models import jsonio
from tauglich.engine.models.failures import Failure, failure_from
from tauglich.engine.models.setup.providers import table
from tauglich.engine.models.setup.spec import EndpointSpec

_TIMEOUTS = {"timeout": {"connect": 10.0}}  # The other deadlines are the caller's.
# No upper bound, so that a connection which a cancel left behind cannot block the next request.
_KEEP_ONE = httpx2.Limits(max_connections=None, max_keepalive_connections=1, keepalive_expiry=4)
_MAX_ERROR_BYTES = 1 << 20
_MAX_PAGE_BYTES = 64 << 20


class Connections:
    """One transport for each request in flight: a shared pool costs CPU by the square."""

    def __init__(self, endpoint: EndpointSpec) -> None:
        self._endpoint = endpoint
        self._idle: list[httpx2.AsyncHTTPTransport] = []

    @contextlib.asynccontextmanager
    async def open(
        self, url: httpx2.URL, headers: httpx2.Headers, body: bytes | None = None
    ) -> AsyncIterator[httpx2.Response]:
        """A successful response, still unread. Everything else is a `Failure`."""
        transport = self._idle.pop() if self._idle else self._new_transport()
        method = "GET" if body is None else "POST"
        request = httpx2.Request(method, url, headers=headers, content=body, extensions=_TIMEOUTS)
        try:
            response = await transport.handle_async_request(request)
            try:
                if not response.is_success:
                    raise await _failure_of(response)
                yield response
            finally:
                await response.aclose()
                if response.headers.get("server") in table().servers_that_hang_up:
                    await transport.aclose()
        except (httpx2.RequestError, ssl.SSLError) as error:
            raise self._translate(error) from error
        finally:
            self._idle.append(transport)

    async def get(self, url: str, headers: Mapping[str, str], seconds: float) -> Any:
        """A page's JSON, or None if it holds something else."""
        try:
            async with (
                asyncio.timeout(seconds),
                self.open(httpx2.URL(url), httpx2.Headers(headers)) as response,
            ):
                return jsonio.decode(await _read(response, _MAX_PAGE_BYTES))
        except TimeoutError:
            raise Failure("timeout", f"no answer within {seconds:g} s") from None

    async def close(self) -> None:
        while self._idle:
            await self._idle.pop().aclose()

    def _new_transport(self) -> httpx2.AsyncHTTPTransport:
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
            proxy = httpx2.Proxy(endpoint.proxy, ssl_context=trust)
        return httpx2.AsyncHTTPTransport(verify=context, proxy=proxy, limits=_KEEP_ONE)

    def _translate(self, error: Exception) -> Failure:
        reason = _root_reason(error)
        if "CERTIFICATE_VERIFY_FAILED" in reason:
            advice = "For a private authority, set the endpoint's ca_bundle or SSL_CERT_FILE."
            return Failure("bad_endpoint", f"its certificate is not trusted: {reason}", advice)
        if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            way = " through the proxy" if self._endpoint.proxy else ""
            message = f"cannot connect to {self._endpoint.base_url}{way}: {reason}"
            advice = "Check that the server runs at this address."
            row = self._endpoint.provider
            if row.address_hint and self._endpoint.base_url == row.base_url:
                advice += f" {row.address_hint}"
            return Failure("unreachable", message, advice)
        return Failure("broken_stream", f"the connection broke: {reason}")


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
    """httpx2's own messages are often empty; the system's error underneath is not."""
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


async def _failure_of(response: httpx2.Response) -> Failure:
    body = b""
    with contextlib.suppress(httpx2.RequestError):  # The status alone says enough.
        body = await _read(response, _MAX_ERROR_BYTES)
    error = jsonio.decode(body) or body.decode(errors="replace")
    failure = failure_from(error, response.status_code, response.headers)
    failure.body = body
    return failure


async def _read(response: httpx2.Response, most: int) -> bytes:
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > most:
            break
    return bytes(body)
