"""Takes a program's requests for the configured model, so that it never holds the real key.

A reply is passed back once it is whole. So a broken one can be tried again, and a step has been
counted and paid for before the program acts on it.
"""

import asyncio
import contextlib
import re
import secrets
from collections.abc import AsyncIterator, Sequence
from typing import Any, NamedTuple

from starlette.requests import ClientDisconnect
from starlette.requests import Request as HttpRequest
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from tauglich.engine.agents.loopback import mounted
from tauglich.engine.limits import MAX_REPLY_BYTES
from tauglich.engine.models import jsonio
from tauglich.engine.models.conversation import Function, Request, Verbatim, Wire
from tauglich.engine.models.function_definitions import DefinitionError, read_functions
from tauglich.engine.models.setup.spec import PATHS, ModelSpec
from tauglich.engine.secrets import Secrets
from tauglich.engine.text import excerpt

_PROTOCOL_AT = {path: protocol for protocol, path in PATHS.items()}
_VERSION = re.compile(r"^(/v1)+")  # Some clients add it to a base URL, and others expect it there.
_PASSED_HEADERS = ("anthropic-version", "anthropic-beta", "openai-beta")
_KEY_HEADERS = ("authorization", "x-api-key", "api-key")
_TELLING_CHARACTERS = 60
_HUNG_UP = "it hung up before the reply was whole. Give its client a longer timeout"


class Asked(NamedTuple):
    request: Request
    answer: asyncio.Future[Wire]  # Cancelled once the program has hung up.


class _Refused(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Relay:
    """It only takes requests in. The attempt's own task sends them on, one at a time."""

    def __init__(self, spec: ModelSpec, needed: Sequence[Function]) -> None:
        self.base_url = ""
        self.key = f"attempt-{secrets.token_hex(16)}"
        self.waiting: asyncio.Queue[Asked] = asyncio.Queue()
        self.refusal: str | None = None  # The latest.
        self.left_unanswered: str | None = None  # Why the latest request got no reply, if so.
        self.saw_tools = False  # Whether a request had one of the needed functions.
        self._spec, self._needed = spec, needed
        self._real_keys = Secrets(spec.secrets)
        self._closed: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def begin_start(self) -> None:
        self.saw_tools, self.refusal, self.left_unanswered = False, None, None

    def close(self) -> None:
        if not self._closed.done():
            self._closed.set_result(None)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            wire = await self._answer(await self._read(HttpRequest(scope, receive)), receive)
            self.left_unanswered = None
        except ClientDisconnect:
            self.left_unanswered = _HUNG_UP
            return
        except _Refused as refusal:
            # Some clients look for a list of models first, and do without.
            if scope["method"] == "POST":
                self.refusal = self.left_unanswered = str(refusal)
            error = {"type": "invalid_request_error", "message": f"tauglich: {refusal}"}
            wire = Wire(refusal.status, "application/json", jsonio.encode({"error": error}))
        text = self._real_keys.redact(wire.body.decode(errors="surrogateescape"))
        headers = {"content-type": wire.content_type} if wire.content_type else {}
        response = Response(text.encode(errors="surrogateescape"), wire.status, headers)
        await response(scope, receive, send)

    async def _read(self, http: HttpRequest) -> Request:
        given = (http.headers.get(name, "").split(" ")[-1].encode() for name in _KEY_HEADERS)
        if not any(secrets.compare_digest(key, self.key.encode()) for key in given):
            raise _Refused(401, "a request came without this attempt's {api_key}")
        path = http.scope["path"]
        protocol = _PROTOCOL_AT.get(_VERSION.sub("", path))
        if protocol is None or http.method != "POST":
            known = ", ".join(_PROTOCOL_AT)
            raise _Refused(404, f"a request went to {excerpt(path, 60)}, and not to one of {known}")
        body = bytearray()
        async for chunk in http.stream():
            body += chunk
            if len(body) > MAX_REPLY_BYTES:
                raise _Refused(413, f"a request had more than {MAX_REPLY_BYTES // 10**6} MB")
        fields = jsonio.decode(sent := bytes(body))
        if not isinstance(fields, dict):
            raise _Refused(400, "a request was no JSON object")
        if fields.get("model") != self._spec.model:
            model = excerpt(str(fields.get("model")), 60)
            raise _Refused(403, f"a request asked for the model {model!r}, and not for {{model}}")
        functions = _offered(fields)
        self.saw_tools = self.saw_tools or any(_has(sent, functions, f) for f in self._needed)
        headers = {name: http.headers[name] for name in _PASSED_HEADERS if name in http.headers}
        return Request((), functions=functions, verbatim=Verbatim(protocol, sent, headers))

    async def _answer(self, request: Request, receive: Receive) -> Wire:
        answer: asyncio.Future[Wire] = asyncio.get_running_loop().create_future()
        self.waiting.put_nowait(Asked(request, answer))
        hang_up = asyncio.ensure_future(receive())
        ends: list[asyncio.Future[Any]] = [answer, hang_up, self._closed]
        try:
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
            if answer.done():
                return answer.result()
            raise ClientDisconnect if hang_up.done() else _Refused(400, "the attempt is over")
        finally:
            answer.cancel()
            hang_up.cancel()


def means(written: str, name: str) -> bool:
    """Programs put the server's name before a function's, and some change its dashes."""
    return f"_{re.sub(r'[^A-Za-z0-9]', '_', written)}".endswith(f"_{name.replace('-', '_')}")


def _offered(fields: dict[str, Any]) -> list[Function]:
    try:
        return read_functions(fields.get("tools") or [])
    except (DefinitionError, RecursionError):
        return []


def _has(body: bytes, offered: Sequence[Function], function: Function) -> bool:
    """An agent that has its model write code describes the functions in its prompt."""
    words = re.match(r"[A-Za-z0-9 ,.:;()-]*", function.description[:_TELLING_CHARACTERS])
    is_described = words is not None and len(words[0]) >= 20 and words[0].encode() in body
    return is_described or any(means(each.name, function.name) for each in offered)


@contextlib.asynccontextmanager
async def serve_relay(spec: ModelSpec, needed: Sequence[Function]) -> AsyncIterator[Relay]:
    relay = Relay(spec, needed)
    with contextlib.closing(relay):
        async with mounted(relay) as address:
            relay.base_url = f"{address}/v1"
            yield relay
