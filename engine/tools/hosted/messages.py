"""What tauglich and a process with users' code say to each other."""

import asyncio
import io
import pickle
import socket
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from tauglich.engine.blame import machine_fault
from tauglich.engine.errors import InputError
from tauglich.engine.tools.deadlines import Described, describe
from tauglich.engine.tools.tool import ToolError

# The parts of a world of which both sides hold a copy.
COPIED_PARTS = ("data", "tasks", "pages")

_HEADER_BYTES = 8
CHUNK_BYTES = 65_536


@dataclass(frozen=True)
class Code:
    """A user's tool or check: all that a process needs to load it."""

    reference: str
    folder: Path | None
    tool: str | None = None  # Its name. A check has none.
    options: bytes = b""  # Packed.
    timeout: float | None = None

    @property
    def module(self) -> str:
        return self.reference.partition(":")[0]


class Reply(NamedTuple):
    pid: int
    value: Any
    error: Exception | None
    parts: Mapping[str, bytes]  # Those of the world that have changed.


class StandIn:
    """For an object of the user's, whose class tauglich must not import."""

    def __init__(self, text: str, representation: str) -> None:
        self._text, self._representation = text, representation

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return self._representation


class _PlainPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Never called for the plain types themselves."""
        kind = value if isinstance(value, type) else type(value)
        if kind in _PLAIN_TYPES or str(kind.__module__).startswith("tauglich.engine."):
            return NotImplemented
        for base, plain in _PLAIN_FORMS:
            if isinstance(value, base):
                return type(copy := plain(value)), (copy,)
        return StandIn, (str(value), repr(value))


_PLAIN_FORMS: list[tuple[type, Any]] = [
    (str, str.__str__),
    (int, int.__int__),
    (float, float.__float__),
    (Mapping, dict),
    (list, list),
    (tuple, tuple),
]
_PLAIN_TYPES = (str, int, float, dict, list, tuple)


def pack_plain(value: object) -> bytes:
    """Unpacking this runs none of the user's code."""
    packed = io.BytesIO()
    _PlainPickler(packed).dump(value)
    return packed.getvalue()


def portable(error: BaseException) -> Exception:
    """Its causes stay behind, so this is where a fault of the machine is found among them."""
    if fault := machine_fault(error):
        return fault
    for kind in (ToolError, InputError):
        if isinstance(error, kind):
            return kind(str(error))
    return Described(describe(error))


class Channel:
    """Whole messages over a socket. Receiving raises `EOFError` once the other side is gone."""

    def __init__(self, connection: socket.socket) -> None:
        self.socket = connection
        self._received = bytearray()

    def send(self, message: bytes, descriptors: list[int] | None = None) -> None:
        framed = _framed(message)
        sent = socket.send_fds(self.socket, [framed], descriptors) if descriptors else 0
        if sent < len(framed):
            self.socket.sendall(framed[sent:])

    def receive(self) -> Any:
        while (message := self.take()) is None:
            self.feed(self.socket.recv(CHUNK_BYTES))
        return message

    async def send_async(self, message: bytes) -> None:
        await asyncio.get_running_loop().sock_sendall(self.socket, _framed(message))

    async def receive_async(self) -> Any:
        while (message := self.take()) is None:
            self.feed(await asyncio.get_running_loop().sock_recv(self.socket, CHUNK_BYTES))
        return message

    def feed(self, data: bytes) -> None:
        if not data:
            raise EOFError
        self._received += data

    def take(self) -> Any:
        """The next message, or None if it has not arrived in full."""
        end = _HEADER_BYTES + int.from_bytes(self._received[:_HEADER_BYTES])
        if len(self._received) < end:
            return None
        message = self._received[_HEADER_BYTES:end]
        del self._received[:end]
        return pickle.loads(message)


def _framed(message: bytes) -> bytes:
    return len(message).to_bytes(_HEADER_BYTES) + message
