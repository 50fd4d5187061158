"""Reads a transcript file, one conversation at a time. Each record's shape tells its format."""

from array import array
from collections.abc import Iterator
from pathlib import Path
from stat import S_ISDIR, S_ISREG
from typing import Any

from tauglich.engine.errors import FileError, Problem
from tauglich.engine.files.decoding import unreadable
from tauglich.engine.text import counted, excerpt
from tauglich.engine.transcripts.agent_logs import (
    ClaudeCodeLog,
    CodexLog,
    is_trajectory,
    read_trajectory,
)
from tauglich.engine.transcripts.builder import EARLIER_PART, Builder
from tauglich.engine.transcripts.conversation import Call, Conversation, Gap, Message, Place
from tauglich.engine.transcripts.json_stream import JsonStream, Record
from tauglich.engine.transcripts.messages import (
    add_message,
    add_response,
    is_exchange,
    is_message,
    is_response,
)
from tauglich.engine.transcripts.requests import OpenConversations
from tauglich.engine.transcripts.spans import add_trace, trace_of

_FORMATS = (
    "Give OpenAI chat messages or Responses items, Anthropic messages, a Claude Code or Codex "
    "log, an ATIF trajectory, or OpenTelemetry, OpenInference or Langfuse spans."
)
_SWITCH_ON = (
    "Switch on the recording of content where it is made: include_content=True in pydantic-ai, "
    "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT for OpenTelemetry's own libraries, or "
    "`io` among Langfuse's `fields`. Content in separate log records is not read."
)
_MESSAGES = "messages"
_CONVERSATION_IDS = ("conversation_id", "session_id", "thread_id")


def read_conversations(path: Path) -> Iterator[Conversation]:
    """Raises `FileError`, after the conversations that came before the fault."""
    try:
        mode = path.stat().st_mode
        if not (S_ISREG(mode) or S_ISDIR(mode)):
            message = "This is a pipe or a device. Save the transcript to a file first."
            raise FileError([Problem(str(path), None, message)])
        file = path.open("rb")
    except (OSError, ValueError) as error:
        raise unreadable(path, error) from None
    with file:
        yield from _Reader(JsonStream(file, str(path)), str(path)).conversations()


class _Reader:
    def __init__(self, stream: JsonStream, name: str) -> None:
        self._stream = stream
        self._place = Place(name, 1)  # Of the record at hand.
        self._requests = OpenConversations()
        self._logs = (CodexLog(), ClaudeCodeLog())
        self._loose: Builder | None = None  # Of messages that stand in no request.
        self._loose_key: object = None
        self._opening: Any = None
        # The spans of a trace may lie anywhere, so only their lines and extents are kept.
        self._traces: dict[str, array[int]] = {}
        self._skipped: Record | None = None

    def conversations(self) -> Iterator[Conversation]:
        read, empty, first_empty = 0, 0, None
        for builder in self._builders():
            if _has_content(builder):
                read += 1
                yield builder.conversation()
            elif any(isinstance(event, Gap) for event in builder.events):
                empty, first_empty = empty + 1, first_empty or builder
        if first_empty is not None and read:
            gap = Gap(f"the content of {counted(empty, 'record')}", first_empty.place)
            yield Conversation(first_empty.format, gap.place, [gap])
        elif first_empty is not None:
            raise first_empty.place.refusal(
                f"This holds no content: no text of a message and no result. {_SWITCH_ON}"
            )
        elif not read and self._traces:
            raise self._place.refusal(f"No span is a call of a model or a tool. {_FORMATS}")
        elif not read and self._skipped:
            raise _unknown(self._skipped)
        elif not read:
            raise self._place.refusal(f"The file holds no message. {_FORMATS}")

    def _builders(self) -> Iterator[Builder]:
        fault = None
        for step in (self._records, self._spans):
            try:
                yield from step()
            except FileError as error:
                fault = fault or error
            except RecursionError:
                fault = fault or self._place.refusal("This is nested too deeply.")
        yield from self._requests.finished(all_are=True)
        yield from [self._loose] if self._loose else []
        for log in self._logs:
            yield from log.finished()
        if fault:
            raise fault

    def _records(self) -> Iterator[Builder]:
        for record in self._stream.records():
            value, self._place = record.value, record.place
            if not isinstance(value, dict):
                raise _unknown(record)
            if log := next((log for log in self._logs if log.takes(value)), None):
                yield from log.add(value, record.place)
            elif is_trajectory(value):
                yield from read_trajectory(record)
            elif _MESSAGES not in value and (trace := trace_of(value)) is not None:
                where = self._traces.setdefault(trace, array("q"))
                where.extend((record.place.line, *record.extent))
            elif not is_message(value) and is_exchange(value):
                self._requests.add(_MESSAGES, value, record.at)
                yield from self._requests.finished()
            elif is_message(value) or is_response(value):
                yield from self._add_loose(record)
            elif "type" in value:  # Logs have many kinds of line that are no part of the talk.
                self._skipped = self._skipped or record
            else:
                raise _unknown(record)

    def _add_loose(self, record: Record) -> Iterator[Builder]:
        value = record.value
        key = (record.list_number, [value.get(name) for name in _CONVERSATION_IDS])
        starts_again = value.get("role") in ("system", "developer") and value == self._opening
        if self._loose is None or key != self._loose_key or starts_again:
            yield from [self._loose] if self._loose else []
            self._loose = Builder(_MESSAGES, record.place)
            self._loose_key, self._opening = key, value
        if is_message(value):
            add_message(self._loose, value, record.place)
            return
        if not self._loose.events:
            self._loose.gap(EARLIER_PART, record.place)
        add_response(self._loose, value, "", record.at)

    def _spans(self) -> Iterator[Builder]:
        for where in self._traces.values():
            self._place = Place(self._place.file, where[0])
            if builder := add_trace(self._spans_at(where), self._requests):
                yield builder
            yield from self._requests.finished()

    def _spans_at(self, where: "array[int]") -> Iterator[tuple[Any, Place]]:
        for line, start, end in zip(where[::3], where[1::3], where[2::3], strict=True):
            place = Place(self._place.file, line)
            try:
                yield self._stream.again(start, end), place
            except ValueError:
                raise place.refusal("The file changed while it was read. Use a copy.") from None


def _has_content(builder: Builder) -> bool:
    return any(
        (isinstance(event, Message) and event.role in ("user", "assistant"))
        or (isinstance(event, Call) and (event.arguments or event.result))
        for event in builder.events
    )


def _unknown(record: Record) -> FileError:
    value = record.value
    if not isinstance(value, dict):
        what = "a bare value"
    else:
        what = f"an object with the keys {excerpt(', '.join(value), 80)}" if value else "empty"
    return record.place.refusal(f"This is {what}, which is no known transcript. {_FORMATS}")
