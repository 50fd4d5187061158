"""Reads JSON or JSON Lines of any size, one record at a time, each with its line.

The standard decoder parses the records. This only steps through the lists and envelopes around
them, since no streaming parser says on which line a value stands.
"""

import codecs
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, BinaryIO

from tauglich.engine.errors import FileError
from tauglich.engine.limits import MAX_CONVERSATION_CHARS, MAX_NESTING
from tauglich.engine.transcripts.conversation import Place

_CHUNK_BYTES = 1 << 18
_LONGEST_TOKEN = 32  # So near the buffer's end, a number or a fault may be the cut's doing.
# Joined files have a mark at the start of each part; DOS tools end a file with Ctrl+Z.
_SPACE = re.compile(r"[ \t\r\n\ufeff\x1a]*")
_DECODER = json.JSONDecoder()
_MARKED = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
# The keys under which exports keep their records, each with the bracket that must follow.
_ENVELOPES = dict.fromkeys(
    (
        *("resourceSpans", "scopeSpans", "instrumentationLibrarySpans", "batches", "spans"),
        *("data", "observations", "traces", "conversations", "transcripts", "sessions", "items"),
    ),
    "[",
) | {"trace": "{"}
_RECORD_KEYS = frozenset({"messages", "request", "role", "type", "steps", "attributes"})


@dataclass(frozen=True, slots=True)
class Record:
    value: Any
    place: Place
    list_number: int = 0  # Records of one list share it.
    extent: tuple[int, int] = (0, 0)  # In bytes, for `JsonStream.again`.
    lines: Mapping[str, int] = field(default_factory=dict)  # Of items such as `messages[3]`.

    def at(self, path: str) -> Place:
        within = f"{self.place.within}.{path}".strip(".")
        return Place(self.place.file, self.lines.get(path, self.place.line), within)


class JsonStream:
    def __init__(self, file: BinaryIO, name: str) -> None:
        self._file, self._name = file, name
        head = file.read(4)
        file.seek(0)
        marked = (encoding for mark, encoding in _MARKED.items() if head.startswith(mark))
        self._encoding = next(marked, None) or json.detect_encoding(head)
        self._decoder = codecs.getincrementaldecoder(self._encoding)()
        self._was_ascii, self._ended = True, False
        self._line_end = ""
        self._text, self._at = "", 0
        self._counted, self._line, self._byte = 0, 1, 0  # Line and byte hold at `_counted`.
        self._lists = 0

    def records(self) -> Iterator[Record]:
        while self._peek():
            yield from self._walk("", 0, 0)

    def again(self, start: int, end: int) -> Any:
        """The value of an earlier record, once `records` has ended."""
        self._file.seek(start)
        return json.loads(self._file.read(end - start).decode(self._encoding))

    def _walk(self, path: str, list_number: int, depth: int) -> Iterator[Record]:
        opening, place = self._peek(), self._place(path)
        if depth > MAX_NESTING:
            raise self._too_deep()
        if opening == "[":
            self._lists = number = self._lists + 1
            for index in self._entries("]"):
                yield from self._walk(f"{path}[{index}]", number, depth + 1)
            return
        start, lines = self._byte, dict[str, int]()
        value = self._plain_line() if opening == "{" else self._value()
        if opening == "{" and value is None:
            value, is_envelope = {}, False
            for _ in self._entries("}"):
                key = self._key()
                if self._peek() == _ENVELOPES.get(key) and _RECORD_KEYS.isdisjoint(value):
                    is_envelope = True
                    yield from self._walk(f"{path}.{key}".lstrip("."), 0, depth + 1)
                else:
                    value[key] = self._member(key, lines, place)
            if is_envelope and "messages" not in value:
                return
        self._count()
        yield Record(value, place, list_number, (start, self._byte), lines)

    def _plain_line(self) -> Any:
        """The usual record, in one step: an object on one line that is no envelope."""
        try:
            value, end = _DECODER.raw_decode(self._text, self._at)
        except (ValueError, RecursionError):
            return None
        is_envelope = not _ENVELOPES.keys().isdisjoint(value) and _RECORD_KEYS.isdisjoint(value)
        if is_envelope or self._text.find(self._line_end or "\n", self._at, end) >= 0:
            return None
        self._at = end
        return value

    def _member(self, key: str, lines: dict[str, int], record: Place) -> Any:
        if self._peek() != "[":
            return self._value()
        items, size = [], 0
        for index in self._entries("]"):
            self._peek()
            lines[f"{key}[{index}]"] = self._place().line
            items.append(self._value())
            size += self._at - self._counted
            if size > MAX_CONVERSATION_CHARS:
                raise too_long(record)
        return items

    def _entries(self, closing: str) -> Iterator[int]:
        """Stops before each entry of a list or an object, which the caller then reads."""
        self._at += 1
        index = 0
        while (mark := self._peek()) != closing:
            if index and mark != ",":
                raise self._broken(f"Expecting ',' or '{closing}'")
            self._at += bool(index)
            yield index
            index += 1
        self._at += 1

    def _key(self) -> str:
        if self._peek() != '"':
            raise self._broken("Expecting a name in double quotes")
        key: str = self._value()
        if self._peek() != ":":
            raise self._broken("Expecting ':'")
        self._at += 1
        return key

    def _value(self) -> Any:
        while True:
            sure = len(self._text) - _LONGEST_TOKEN
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
                if self._ended or end < sure:
                    self._at = end
                    return value
            except json.JSONDecodeError as error:
                is_cut = error.msg.startswith("Unterminated")
                if self._ended or not (is_cut or error.pos >= sure):
                    self._at = len(self._text) if is_cut else error.pos
                    raise self._broken(error.msg.removesuffix(" at")) from None
            except RecursionError:
                raise self._too_deep() from None
            except ValueError:
                raise self._broken("A number has thousands of digits") from None
            if len(self._text) - self._at > MAX_CONVERSATION_CHARS:
                raise too_long(self._place())
            self._read()

    def _peek(self) -> str:
        """The next character that is not space, or none at the end."""
        while True:
            space = _SPACE.match(self._text, self._at)
            self._at = space.end() if space else self._at
            if self._at < len(self._text) or self._ended:
                return self._text[self._at : self._at + 1]
            self._read()

    def _read(self) -> None:
        self._count()
        rest = self._text[self._at :]
        data = self._file.read(max(_CHUNK_BYTES, len(rest)))
        self._text, self._at, self._counted = rest + self._decoded(data, rest), 0, 0
        self._ended = not data
        if not self._line_end and (found := re.search(r"\n|\r(?=[^\r\n])", self._text)):
            self._line_end = "\n" if "\n" in self._text else found[0]

    def _decoded(self, data: bytes, rest: str) -> str:
        try:
            text = self._decoder.decode(data, final=not data)
        except UnicodeDecodeError as error:
            before = error.object[: error.start]
            if data and self._encoding == "utf-8" and self._was_ascii and before.isascii():
                self._encoding = "cp1252"
                self._decoder = codecs.getincrementaldecoder(self._encoding)()
                return self._decoded(error.object, rest)
            line = self._line + rest.count("\n") + before.count(b"\n")
            raise Place(self._name, line).refusal(
                "This is not text in UTF-8, UTF-16 or Windows-1252. If the file is packed, "
                "unpack it. Otherwise save it as plain UTF-8."
            ) from None
        self._was_ascii &= text.isascii()
        return text

    def _count(self) -> None:
        passed = self._text[self._counted : self._at]
        self._line += passed.count(self._line_end or "\n")
        self._byte += len(passed.encode(self._encoding))
        self._counted = self._at

    def _place(self, path: str = "") -> Place:
        self._count()
        return Place(self._name, self._line, path)

    def _broken(self, fault: str) -> FileError:
        if not self._peek():
            message = "The file ends in the middle of its JSON. Copy it again once it is complete."
        else:
            message = f"This is not valid JSON ({fault}). Give the file as its program wrote it."
        return self._place().refusal(message)

    def _too_deep(self) -> FileError:
        return self._place().refusal("The JSON is nested too deeply to be a transcript.")


def too_long(place: Place) -> FileError:
    limit = f"{MAX_CONVERSATION_CHARS:,} characters"
    return place.refusal(f"This conversation is over the limit of {limit}. Split it.")
