"""Server-sent events, split on bytes: U+2028 inside a JSON string must not end a line."""

from typing import NamedTuple

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


class Event(NamedTuple):
    name: bytes
    data: bytes


class EventParser:
    def __init__(self) -> None:
        self._unfinished = bytearray()
        self._after_cr = False
        self._name = b""
        self._data: list[bytes] = []

    def feed(self, chunk: bytes) -> list[Event]:
        """The events that this chunk completes. It may be cut anywhere."""
        if not chunk:
            return []
        rest = chunk.removeprefix(b"\n") if self._after_cr else chunk
        self._after_cr = chunk.endswith(b"\r")
        end = max(rest.rfind(b"\n"), rest.rfind(b"\r")) + 1
        if not end:
            self._unfinished += rest
            return []
        lines = (bytes(self._unfinished) + rest[:end]).splitlines()
        self._unfinished[:] = rest[end:]
        return [event for line in lines if (event := self._read(line))]

    def close(self) -> list[Event]:
        """The last event, from a server that left out the blank line after it."""
        return self.feed(b"\n\n\n")

    def _read(self, line: bytes) -> Event | None:
        if not line:
            event = Event(self._name, b"\n".join(self._data)) if self._data else None
            self._name, self._data = b"", []
            return event
        field, _, value = line.removeprefix(_BYTE_ORDER_MARK).partition(b":")
        if field == b"event":
            self._name = value.strip()
        elif field in (b"data", b"error"):
            self._data.append(value.removeprefix(b" "))
            if field == b"error":  # Older llama.cpp servers report errors in a field of their own.
                self._name = field
        return None
