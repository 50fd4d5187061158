"""Puts a conversation together, and pairs each call with its result."""

import json
import re
from dataclasses import replace
from typing import Any

from tauglich.engine.limits import MAX_CONVERSATION_CHARS
from tauglich.engine.models.conversation import Function
from tauglich.engine.models.function_definitions import DefinitionError, read_functions
from tauglich.engine.text import whole_characters
from tauglich.engine.tools.arguments import parse_arguments
from tauglich.engine.tools.tool import ToolError
from tauglich.engine.transcripts.conversation import (
    Call,
    Conversation,
    Event,
    Gap,
    Message,
    Place,
    Role,
)
from tauglich.engine.transcripts.json_stream import too_long

EARLIER_PART = "the earlier part of the conversation"

_MCP_NAME = re.compile(r"mcp__(.+?)__(.+)")
_ERROR = re.compile(
    r"\s*(?:<tool_use_error>|traceback \(|an error occurred|unsupported call:|exit code:? [1-9]"
    r"|(?:[\w.]{0,60}(?:error|exception)|fehler|failed|fatal)(?: \d+)?\s?[:(]"
    r"|error (?:executing|calling|running|while)\b|failed to\b|error\s*\Z)",
    re.IGNORECASE,
)


class Builder:
    def __init__(self, format: str, place: Place) -> None:
        self.format, self.place = format, place
        self.events: list[Event] = []
        self.size = 0
        self.response_id: object = None  # By which a later request may continue it.
        self._functions: dict[str, Function] = {}
        self._unanswered: list[int] = []
        self._by_id: dict[str, int] = {}

    def conversation(self) -> Conversation:
        functions = list(self._functions.values()) or None
        return Conversation(self.format, self.place, self.events, functions)

    def say(self, role: Role, text: str, place: Place) -> None:
        if not text.strip():
            return
        text, last = self._weighed(text), self.events[-1] if self.events else None
        # Some formats give each part of a reply by itself.
        if role == "assistant" and isinstance(last, Message) and last.role == role:
            self.events[-1] = replace(last, text=f"{last.text}\n{text}")
        else:
            self.events.append(Message(role, text, place))

    def gap(self, what: str, place: Place) -> None:
        self.events.append(Gap(what, place))

    def offer(self, definitions: object, place: Place) -> None:
        try:
            functions = read_functions(definitions or [])
        except DefinitionError as error:
            raise place.refusal(f"Among the functions, {error}") from None
        for function in functions:
            name = _without_server(function.name)[1]
            self._functions.setdefault(name, replace(function, name=name))

    def call(
        self,
        call_id: object,
        name: object,
        arguments: object,
        place: Place,
        server: object = None,
        hosted: bool = False,
    ) -> None:
        if not isinstance(name, str):
            raise place.refusal("This call names no function. Give it a `name`.")
        written = self._weighed(as_written(arguments))
        try:
            parsed = parse_arguments(written)
        except ToolError:
            parsed = {"input": written}
        prefix, name = _without_server(whole_characters(name))
        prefix = prefix or as_written(server).removeprefix("mcp__").rstrip("_")
        call = Call(as_written(call_id), name, parsed, place, server=prefix, hosted=hosted)
        self._by_id[call.id] = len(self.events)
        self._unanswered.append(len(self.events))
        self.events.append(call)

    def answer(self, call_id: object, result: str, ok: bool | None, place: Place) -> None:
        """Without an id, the result is that of the oldest call that waits for one."""
        wanted = as_written(call_id)
        waiting = [at for at in self._unanswered if wanted in ("", self._call_at(at).id)]
        at = waiting[0] if waiting else self._by_id.get(wanted) if wanted else None
        if at is None:
            self.gap("the call to which a result belongs", place)
            self.say("context", result, place)
            return
        if waiting:
            self._unanswered.remove(at)
        call = self._call_at(at)
        if ok is None:
            ok = not _looks_like_an_error(result) if call.ok is None else call.ok
        self.events[at] = replace(call, result=self._weighed(result), ok=ok)

    def find(self, call_id: object) -> Call | None:
        at = self._by_id.get(as_written(call_id)) if call_id else None
        return None if at is None else self._call_at(at)

    def mark(self, call_id: object, ok: bool) -> None:
        """For formats that say apart from the result whether a call worked."""
        if call := self.find(call_id):
            self.events[self._by_id[call.id]] = replace(call, ok=ok)

    def outline(self) -> list[object]:
        """What a later request repeats of it. The system prompt may change on the way."""
        return [_gist(event) for event in self.events if _is_repeated(event)]

    def succeed(self, earlier: "Builder") -> None:
        """Take the place of a request that this one repeats. Events keep their first places."""
        self.place = earlier.place
        self._functions = earlier._functions | self._functions
        own = (at for at, event in enumerate(self.events) if _is_repeated(event))
        for old, at in zip(filter(_is_repeated, earlier.events), own, strict=False):
            new = replace(self.events[at], place=old.place)
            if isinstance(old, Call) and isinstance(new, Call) and old.ok is not None:
                new = replace(new, ok=old.ok)
            self.events[at] = new
        told = {e.text for e in self.events if isinstance(e, Message) and not _is_repeated(e)}
        dropped: list[Event] = [
            replace(event, role="context")
            for event in earlier.events
            if isinstance(event, Message) and not _is_repeated(event) and event.text not in told
        ]
        self.events[:0] = dropped
        self._unanswered = [at + len(dropped) for at in self._unanswered]
        self._by_id = {key: at + len(dropped) for key, at in self._by_id.items()}

    def _call_at(self, at: int) -> Call:
        call = self.events[at]
        assert isinstance(call, Call)
        return call

    def _weighed(self, text: str) -> str:
        self.size += len(text)
        if self.size > MAX_CONVERSATION_CHARS:
            raise too_long(self.place)
        return whole_characters(text)


def as_written(value: object) -> str:
    """A text as it is, and anything else as JSON."""
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def unpacked(value: Any) -> Any:
    """The list or object that a text of JSON holds. Anything else stays as it is."""
    if isinstance(value, str) and value.lstrip()[:1] in ("[", "{"):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            pass
    return value


def _without_server(name: str) -> tuple[str, str]:
    found = _MCP_NAME.fullmatch(name)
    return (found[1], found[2]) if found else ("", name)


def _looks_like_an_error(result: str) -> bool:
    body = unpacked(result)
    if not isinstance(body, dict):
        return _ERROR.match(result) is not None
    return (
        any(body.get(key) for key in ("error", "isError", "is_error", "exit_code"))
        or any(body.get(key) is False for key in ("ok", "success"))
        or body.get("status") == "error"
    )


def _is_repeated(event: Event) -> bool:
    return isinstance(event, Call) or (
        isinstance(event, Message) and event.role in ("user", "assistant")
    )


def _gist(event: Event) -> object:
    if isinstance(event, Call):
        return event.id, event.function, event.arguments
    return event.text.strip() if isinstance(event, Message) else None
