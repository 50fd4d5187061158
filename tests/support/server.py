"""A real model server on loopback, scripted by a function from request to answer.

with Server(lambda seen: Say(calls=[("now", {})]) if seen.step == 0 else "Noon.") as server:
    tauglich("run", "-m", "openai/any", env=server.env)
assert len(server.requests) == 2
"""

import contextlib
import json
import socket
import struct
import threading
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.streams import WRITERS, typed


@dataclass
class Answer:
    _: KW_ONLY
    headers: dict = field(default_factory=dict)
    delay: float = 0
    hold: threading.Event | None = None  # Nothing is sent until it is set.


@dataclass
class Say(Answer):
    text: str = ""
    calls: Sequence[tuple[str, dict | str]] = ()
    reasoning: str = ""
    finish: str = "stop"  # Or `length` or `content_filter`.
    usage: tuple[int, int] | None = (50, 10)
    cost: float | None = None
    pieces: int = 1
    pace: float = 0  # Seconds between events.
    breaks: str | None = None  # `eof`, `reset`, `stall` or `error`, in place of the finish.


@dataclass
class Fail(Answer):
    status: int = 500
    body: object = "something went wrong"  # A message, or the whole JSON body.


@dataclass
class Raw(Answer):
    body: bytes | Iterable[bytes] = b""
    status: int = 200
    content_type: str = "text/event-stream"
    pace: float = 0


@dataclass
class Reset(Answer):
    """The connection is reset before any answer."""


def in_turn(*answers):
    """A handler that gives these answers in order, and then repeats the last."""
    return lambda seen: answers[min(seen.number, len(answers)) - 1]


def closed_url():
    """A base URL on a port where nothing listens."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        return f"http://127.0.0.1:{unused.getsockname()[1]}/v1"


def _text(content):
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content)
    return content or ""


@dataclass
class Seen:
    """One request, readable in the same way for every protocol."""

    number: int
    active: int
    path: str
    headers: dict
    body: dict

    @property
    def protocol(self):
        last = self.path.partition("?")[0].rpartition("/")[2]
        return {"responses": "responses", "messages": "anthropic"}.get(last, "chat")

    @property
    def model(self):
        return self.body.get("model")

    @property
    def messages(self):
        return self.body.get("messages") or self.body.get("input") or []

    @property
    def system(self):
        return self.body.get("system") or self.body.get("instructions") or self._first("system")

    @property
    def prompt(self):
        return self._first("user")

    @property
    def tools(self):
        return [tool.get("function", tool)["name"] for tool in self.body.get("tools", [])]

    @property
    def results(self):
        found = []
        for message in self.messages:
            if message.get("role") == "tool" or "output" in message:
                found.append(message.get("output", message.get("content")))
            elif isinstance(blocks := message.get("content"), list):
                found += [part["content"] for part in blocks if part["type"] == "tool_result"]
        return found

    @property
    def step(self):
        own = [
            message.get("role", "assistant") == "assistant" and "output" not in message
            for message in self.messages
        ]
        return sum(now and not before for before, now in zip([False, *own], own, strict=False))

    def _first(self, role):
        return next((_text(m["content"]) for m in self.messages if m.get("role") == role), None)


class Server:
    def __init__(self, handler="ok", pages=None, tls=None):
        self.handler = handler
        self.pages = pages or {}  # JSON by path, for GET.
        self.requests = []
        self.gets = []
        self.active = self.peak = 0
        self.closed = threading.Event()
        self._changed = threading.Condition()
        self._listener = _Listener(("127.0.0.1", 0), _Connection)
        self._listener.owner = self
        if tls:
            self._listener.socket = tls.wrap_socket(self._listener.socket, server_side=True)
        self.origin = f"http{'s' if tls else ''}://127.0.0.1:{self._listener.server_port}"
        self.url = f"{self.origin}/v1"
        self.env = {"OPENAI_BASE_URL": self.url}

    def __enter__(self):
        threading.Thread(target=self._listener.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.closed.set()
        self._listener.shutdown()
        self._listener.server_close()

    def wait_for(self, count, timeout=60):
        with self._changed:
            arrived = self._changed.wait_for(lambda: len(self.requests) >= count, timeout)
        assert arrived, f"only {len(self.requests)} of {count} requests came"

    def begin(self, path, headers, body):
        with self._changed:
            self.active += 1
            self.peak = max(self.peak, self.active)
            self.requests.append(Seen(len(self.requests) + 1, self.active, path, headers, body))
            self._changed.notify_all()
            return self.requests[-1]

    def end(self):
        with self._changed:
            self.active -= 1


class _Listener(ThreadingHTTPServer):
    request_queue_size = 1024

    def server_bind(self):
        # The inherited method asks DNS for this host's name.
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]


class _Connection(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def handle(self):
        self.owner = self.server.owner
        with contextlib.suppress(OSError):  # Clients hang up when they like.
            super().handle()

    def do_GET(self):
        self.owner.gets.append(Seen(0, 0, self.path, self._headers(), {}))
        page = self.owner.pages.get(self.path.partition("?")[0], Fail(404, "no such page"))
        self.wfile.write(self._whole(page if isinstance(page, Answer) else Fail(200, page)))

    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        if self.owner.closed.is_set():
            return self._reset()
        seen = self.owner.begin(self.path, self._headers(), json.loads(body))
        try:
            last = self._answer(seen)
        finally:
            # Before the last bytes, or the client's next request could seem to overlap this one.
            self.owner.end()
        return self._reset() if last is None else self.wfile.write(last)

    def _headers(self):
        return {name.lower(): value for name, value in self.headers.items()}

    def _answer(self, seen):
        """Send all but the last bytes, and return those. None resets the connection."""
        handler, closed = self.owner.handler, self.owner.closed
        answer = handler(seen) if callable(handler) else handler
        answer = Say(answer) if isinstance(answer, str) else answer
        closed.wait(answer.delay)
        while answer.hold and not answer.hold.wait(0.02) and not closed.is_set():
            pass
        if isinstance(answer, Reset) or closed.is_set():
            return None
        if isinstance(answer, Say):
            return self._say(answer, seen)
        if isinstance(answer, Fail) or isinstance(answer.body, bytes):
            return self._whole(answer)
        return self._stream(answer, answer.body)

    def _say(self, say, seen):
        body, end = WRITERS[seen.protocol](say, seen)
        if say.breaks == "error":
            end = [typed("error", error={"type": "overloaded_error", "message": "Overloaded"})]
        elif say.breaks:
            end = []
        raw = Raw(b"".join(body + end), headers=say.headers, pace=say.pace)
        if not say.pace and say.breaks not in ("reset", "stall"):
            return self._whole(raw)
        last = self._stream(raw, body + end)
        if say.breaks == "stall":
            while not self.owner.closed.wait(0.05):
                self.wfile.write(_chunk(b": keep-alive\n\n"))
        return None if say.breaks in ("reset", "stall") else last

    def _whole(self, answer):
        if isinstance(answer, Fail):
            body = answer.body
            body = json.dumps({"error": {"message": body}} if isinstance(body, str) else body)
            answer = Raw(body.encode(), answer.status, "application/json", headers=answer.headers)
        return _head(answer, {"content-length": len(answer.body)}) + answer.body

    def _stream(self, raw, pieces):
        self.wfile.write(_head(raw, {"transfer-encoding": "chunked"}))
        for piece in filter(None, pieces):
            if self.owner.closed.wait(raw.pace):
                return None
            self.wfile.write(_chunk(piece))
        return _chunk(b"")

    def _reset(self):
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.connection.close()
        self.close_connection = True


def _head(raw, framing):
    headers = {"content-type": raw.content_type, **framing, **raw.headers}
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"HTTP/1.1 {raw.status} Scripted\r\n{lines}\r\n".encode()


def _chunk(piece):
    return b"%x\r\n%s\r\n" % (len(piece), piece)
