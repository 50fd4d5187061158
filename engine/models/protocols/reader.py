"""What reading a reply has in common for all protocols: bytes in, text and calls out."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from tauglich.engine.models import jsonio
from tauglich.engine.models.conversation import Draft, Finish, ToolCall
from tauglich.engine.models.failures import Failure, failure_from
from tauglich.engine.models.protocols.sse import Event, EventParser
from tauglich.engine.text import whole_characters

# What Python raises where JSON has another shape than the protocol says.
_WRONG_SHAPE = (AttributeError, LookupError, TypeError, ValueError, RecursionError)


@dataclass(slots=True)
class Usage:
    input: int | None = None  # Includes the cached and cache-write tokens.
    output: int | None = None  # Includes the reasoning tokens.
    cached: int = 0
    cache_write: int = 0
    cache_write_1h: int = 0  # Those of the cache writes that last an hour.
    reasoning: int = 0
    cost: float | None = None


@dataclass(slots=True)
class Content:
    text: str = ""
    reasoning: str = ""
    calls: list[ToolCall] = field(default_factory=list)
    native: list[dict[str, Any]] | None = None  # The turn, as it goes back to the endpoint.
    signed: bool = False  # The model's maker vouches for the reasoning, so no parser misfiled it.


class Reader(ABC):
    """Reads one reply, streamed or whole, and raises `Failure` for anything else."""

    def __init__(self, draft: Draft, turn: int = 0) -> None:
        self.draft = draft
        self.usage = Usage()
        self.finish: Finish | None = None
        self.done = False  # Nothing more is to come, not even the usage.
        self.finish_assumed = False  # No reason for the end was given, or an unknown one.
        self.ended_early = False  # The server closed its stream in good order, but too soon.
        self.served_by: str | None = None
        self.system_fingerprint: object = None
        self.characters = 0  # Of text, reasoning and calls.
        self.call_count = 0
        self.received = 0  # Bytes.
        self._turn = turn
        self._calls_promised = 0
        self._call_ids: set[str] = set()
        self._events = EventParser()
        self._streamed: bool | None = None
        self._body = bytearray()

    @abstractmethod
    def _read_event(self, event: dict[str, Any]) -> None: ...

    @abstractmethod
    def _read_whole(self, body: dict[str, Any]) -> None:
        """Read the one JSON body of a server that does not stream."""

    @abstractmethod
    def _content(self) -> Content: ...

    def _read_done(self) -> None:
        self.done = True

    def feed(self, chunk: bytes) -> None:
        self.received += len(chunk)
        if self._streamed is None and (chunk := chunk.lstrip()):
            self._streamed = chunk[:1] not in b"{[<"
        if self._streamed:
            for event in self._events.feed(chunk):
                self._dispatch(event)
        else:
            self._body += chunk

    def close(self) -> None:
        for event in self._events.close():
            self._dispatch(event)
        if self._body.startswith(b"<"):
            advice = "Check the base URL: it usually ends in /v1."
            raise Failure("bad_endpoint", "it answered with a web page", advice)
        if self._body:
            self._read(jsonio.decode(bytes(self._body)), self._read_whole)
        if self.finish is None:
            self.ended_early = bool(self._streamed) and not self.done
            raise Failure("broken_stream", "the reply broke off before its end")

    def content(self) -> Content:
        try:
            content = self._content()
        except _WRONG_SHAPE as error:
            raise Failure("broken_stream", "the reply does not follow the protocol") from error
        if self.finish is Finish.STOP:
            self._check_whole(content)
        content.text = whole_characters(content.text)
        content.reasoning = whole_characters(content.reasoning)
        return content

    def _check_whole(self, content: Content) -> None:
        """What the endpoint lost must not be taken for what the model left out."""
        if len(content.calls) < self._calls_promised:
            raise Failure("broken_stream", "the reply announced a call that never came")
        if self.finish_assumed and not (content.calls or content.text.strip()):
            raise Failure("broken_stream", "the reply broke off before its end")

    def _dispatch(self, event: Event) -> None:
        data = event.data.strip()
        if self.done or not data or event.name == b"ping":
            return
        if data == b"[DONE]":
            self._read_done()
        elif event.name == b"error":
            raise failure_from(jsonio.decode(data) or data.decode(errors="replace"))
        elif (value := jsonio.decode(data)) is not None or self.finish is None:
            self._read(value, self._read_event)

    def _read(self, value: Any, read: Callable[[dict[str, Any]], None]) -> None:
        try:
            if isinstance(value, list) or value.get("error") or value.get("detail"):
                self._read_usage(jsonio.dig(value, "usage"))
                raise failure_from(value)
            read(value)
        except _WRONG_SHAPE as error:
            raise Failure("broken_stream", "the reply does not follow the protocol") from error

    @abstractmethod
    def _read_usage(self, usage: Any) -> None: ...

    def _note_model(self, name: object) -> None:
        if name and isinstance(name, str):
            self.served_by = name[:200]

    def _add(self, pieces: list[str], piece: object) -> None:
        """Add a piece to one of the draft's lists."""
        if piece:
            pieces.append(text := string(piece))
            self.characters += len(text)

    def _call(self, call_id: object, name: object, arguments: object) -> ToolCall:
        """A call whose id is its own, also where the endpoint gave none or the same one twice."""
        own_id = str(call_id or f"call_{self._turn}")
        while own_id in self._call_ids:
            own_id += f"_{len(self._call_ids)}"
        self._call_ids.add(own_id)
        text = whole_characters(json_text(arguments))
        return ToolCall(own_id, whole_characters(string(name)), text if text.strip() else "{}")


def string(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    raise TypeError("text was expected")


def json_text(arguments: object) -> str:
    """A call's arguments, which some servers send as an object and not as its text."""
    if arguments is None or isinstance(arguments, str):
        return arguments or ""
    return jsonio.encode(arguments).decode()
