"""OpenAI's Chat Completions, as the many servers that copy it really speak it."""

import re
from dataclasses import dataclass, field
from typing import Any, cast

from tauglich.engine.models.conversation import (
    Draft,
    Finish,
    Message,
    Request,
    ToolCall,
    ToolResult,
    UserMessage,
)
from tauglich.engine.models.failures import Failure, failure_from
from tauglich.engine.models.jsonio import amount, as_object, count, dig
from tauglich.engine.models.protocols.protocol import (
    Json,
    Options,
    WireProtocol,
    declared,
    replayable,
)
from tauglich.engine.models.protocols.reader import Content, Reader, Usage, json_text, string

# Gateways pass on their providers' own reasons. Taken for `stop`, they would blame the model.
_REASONS = {
    Finish.STOP: "stop tool_calls tool_call function_call tool_use end_turn stop_sequence eos "
    "eos_token complete completed",
    Finish.CAPPED: "length max_tokens max_output_tokens",
    Finish.CONTEXT_FULL: "model_length model_context_window_exceeded",
    Finish.FILTERED: "content_filter content_filtered guardrail_intervened refusal sensitive "
    "safety recitation blocklist prohibited_content spii",
    Finish.MALFORMED: "function_call_filter malformed_function_call",
}
_FINISHES = {reason: finish for finish, reasons in _REASONS.items() for reason in reasons.split()}
_CALLING = frozenset({"tool_calls", "tool_call", "function_call", "tool_use"})
_FAILED = re.compile(r"error|fail|abort|cancel|interrupt|time_?out|insufficient|incomplete")
_REASONING_FIELDS = ("reasoning_content", "reasoning")
_PLAIN_FIELDS = frozenset({"role", "content", "tool_calls", "refusal", "obfuscation", "index"})
# Signatures that a provider or a gateway needs back. Some refuse every other field that they sent.
_REPLAYED = frozenset(
    {
        "extra_content",
        "thought_signature",
        "thinking_blocks",
        "provider_specific_fields",
        "encrypted_content",
        "reasoning_opaque",
    }
)


def build(request: Request, options: Options) -> Json:
    messages = [{"role": "system", "content": request.system}] if request.system else []
    body: Json = {
        "model": options.model,
        "messages": messages + [_message(message) for message in request.messages],
        "stream": True,
        "stream_options": {"include_usage": True},
        **options.sampling,
    }
    if request.functions:
        functions = [declared(function, options) for function in request.functions]
        body["tools"] = [{"type": "function", "function": function} for function in functions]
    if "seed" in body:
        body[options.provider.seed_field] = body.pop("seed")
    if options.cap:
        body[options.cap_field] = options.cap
    if options.effort:
        outer, _, inner = options.provider.effort_field.partition(".")
        body[outer] = {inner: options.effort} if inner else options.effort
    if options.json_schema:
        schema = {"name": "reply", "schema": options.json_schema, "strict": True}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    return body


def _message(message: Message) -> Json:
    if isinstance(message, UserMessage):
        return {"role": "user", "content": message.text}
    if isinstance(message, ToolResult):
        return {"role": "tool", "tool_call_id": message.call.id, "content": message.text}
    if message.native:
        return cast(list[Json], message.native)[0]
    return _assistant(message.text, [_wire_call(call) for call in message.calls])


def _assistant(text: str, calls: list[Json]) -> Json:
    if calls:
        return {"role": "assistant", "content": text or None, "tool_calls": calls}
    return {"role": "assistant", "content": text}


def _wire_call(call: ToolCall) -> Json:
    function = {"name": call.name, "arguments": replayable(call.arguments)}
    return {"id": call.id, "type": "function", "function": function}


@dataclass(slots=True)
class _OpenCall:
    id: object = None
    name: str = ""
    arguments: list[str] = field(default_factory=list)
    extras: Json = field(default_factory=dict)  # Such as Gemini's thought signature.
    named_again: bool = False  # After its arguments were whole.

    @property
    def whole(self) -> bool:
        closed = self.arguments and self.arguments[-1].rstrip()[-1:] in "}"
        return bool(closed) and as_object("".join(self.arguments)) is not None

    def is_followed_by(self, call_id: object, name: str, arguments: str) -> bool:
        """Whether this piece, which has the same index, begins another call."""
        if name and call_id and self.id and call_id != self.id:
            return True
        if name and self.name and name != self.name:  # Or else it is the rest of the name.
            return bool(self.arguments) or (not self.id and as_object(arguments) is not None)
        return bool((name or self.named_again) and arguments.strip()) and self.whole


class ChatReader(Reader):
    def __init__(self, draft: Draft, turn: int = 0) -> None:
        super().__init__(draft, turn)
        self._calls: list[_OpenCall] = []
        self._call_at: dict[object, _OpenCall] = {}
        self._extras: Json = {}
        self._reasoning_fields: set[str] = set()
        self._details: list[Json] = []
        self._refused = False
        self._has_choice = False

    def _read_event(self, event: Json) -> None:
        self._note_model(event.get("model"))
        self.system_fingerprint = event.get("system_fingerprint") or self.system_fingerprint
        self._read_usage(event.get("usage") or dig(event, "x_groq", "usage"))
        if stopped := dig(event, "x_groq", "error"):
            raise failure_from(stopped)
        for choice in event.get("choices") or ():
            if choice.get("error"):
                raise failure_from(choice)
            if choice.get("index"):
                continue
            self._has_choice = True
            self._read_delta(choice.get("delta") or choice.get("message") or {})
            if reason := choice.get("finish_reason"):
                self._read_finish(_word(reason), _word(choice.get("native_finish_reason")))

    def _read_whole(self, body: Json) -> None:
        for choice in body.get("choices") or ():
            for index, call in enumerate(dig(choice, "message", "tool_calls") or ()):
                call["index"] = index
        self._read_event(body)
        self._read_done()

    def _read_done(self) -> None:
        self.done = True
        if self.finish is None and self._has_choice:
            self._read_finish("")

    def _read_finish(self, reason: str, native: str = "") -> None:
        # OpenRouter says `tool_calls` for a call that the cap cut, and `error` for a garbled one.
        if _FINISHES.get(native, Finish.STOP) is not Finish.STOP:
            reason = native
        for given in (reason, native):
            if given not in _FINISHES and _FAILED.search(given):
                raise Failure("server_error", f"the reply ended with the finish reason {given!r}")
        if self.finish is None or (self.finish is Finish.STOP and reason in _FINISHES):
            finish = _FINISHES.get(reason, Finish.STOP)
            self.finish = Finish.REFUSED if self._refused and finish is Finish.STOP else finish
            self.finish_assumed = reason not in _FINISHES
            self._calls_promised |= reason in _CALLING

    def _read_delta(self, delta: Json) -> None:
        if isinstance(content := delta.get("content"), list):
            self._read_parts(content)
        else:
            self._add(self.draft.text, content)
        if refusal := delta.get("refusal"):
            self._refused = True
            self._add(self.draft.text, refusal)
        for piece in delta.get("tool_calls") or ():
            self._read_call(piece)
        if not _PLAIN_FIELDS.issuperset(delta):
            self._read_extras(delta)

    def _read_parts(self, parts: list[Json]) -> None:
        for part in parts:
            self._add(self.draft.text, part.get("text"))
            for thought in part.get("thinking") or ():
                self._add(self.draft.reasoning, dig(thought, "text") or thought)

    def _read_extras(self, delta: Json) -> None:
        # Some servers send the same reasoning under both names.
        named = [name for name in _REASONING_FIELDS if delta.get(name) is not None]
        self._reasoning_fields.update(named)
        shown = next((delta[name] for name in named if delta[name]), None)
        self._add(self.draft.reasoning, shown)
        for name, value in delta.items():
            if name == "reasoning_details":
                for detail in value or ():
                    self._read_detail(detail)
                    if not shown:
                        self._add(self.draft.reasoning, detail.get("text") or detail.get("summary"))
            elif value and name in _REPLAYED:
                self._extras[name] = value

    def _read_detail(self, piece: Json) -> None:
        """Text and summaries stream in pieces; an encrypted detail comes whole."""
        if piece.get("type") in ("reasoning.text", "reasoning.summary"):
            for known in reversed(self._details):
                if (known.get("type"), known.get("index")) == (piece["type"], piece.get("index")):
                    for name, value in piece.items():
                        if name in ("text", "summary"):
                            known[name] = string(known.get(name)) + string(value)
                        elif value:
                            known[name] = value
                    return
        self._details.append(dict(piece))

    def _read_call(self, piece: Json) -> None:
        function, call_id = piece.get("function") or {}, piece.get("id")
        name, arguments = string(function.get("name")), json_text(function.get("arguments"))
        call = self._open_call(piece.get("index"), call_id, name)
        if call and call_id and call_id == call.id and arguments and call.whole:
            # Some servers close a streamed call by stating all of it once more.
            arguments = "" if arguments == "".join(call.arguments) else arguments
        if call is None or call.is_followed_by(call_id, name, arguments):
            name = name or (call.name if call else "")
            call = self._call_at[piece.get("index")] = _OpenCall()
            self._calls.append(call)
            self.call_count += 1
        call.id = call.id or call_id
        if name and name != call.name:
            call.name += name
            self._add(self.draft.calls, name)
        elif name and not arguments:
            call.named_again = call.whole
        if arguments:
            call.arguments.append(arguments)
            self._add(self.draft.calls, arguments)
        call.extras |= {key: piece[key] for key in piece.keys() & _REPLAYED if piece[key]}

    def _open_call(self, index: object, call_id: object, name: str) -> _OpenCall | None:
        """Some servers give no index, no id, or index 0 for every call."""
        if index is not None:
            return self._call_at.get(index)
        if call_id:
            return next((known for known in reversed(self._calls) if known.id == call_id), None)
        return self._calls[-1] if self._calls and not name else None

    def _read_usage(self, usage: Any) -> None:
        if not usage:
            return
        prompt, output = count(usage.get("prompt_tokens")), count(usage.get("completion_tokens"))
        reasoning = count(dig(usage, "completion_tokens_details", "reasoning_tokens")) or 0
        if prompt is not None and (total := count(usage.get("total_tokens"))):
            # Gemini leaves its thinking out of the completion, but bills it.
            unlisted = max(0, total - prompt - (output or 0))
            reasoning = reasoning or (unlisted if output is not None else 0)
            output = (output or 0) + unlisted
        cached = count(dig(usage, "prompt_tokens_details", "cached_tokens"))
        self.usage = Usage(
            input=prompt,
            output=output,
            cached=cached or count(usage.get("prompt_cache_hit_tokens")) or 0,
            cache_write=count(dig(usage, "prompt_tokens_details", "cache_write_tokens")) or 0,
            reasoning=reasoning,
            cost=_cost(usage),
        )

    def _content(self) -> Content:
        text, reasoning = "".join(self.draft.text), "".join(self.draft.reasoning)
        written = [call for call in self._calls if call.name or call.arguments]
        if self.finish_assumed and self.finish is Finish.STOP and not all(c.whole for c in written):
            raise Failure("broken_stream", "the reply broke off in the middle of a call")
        calls = [self._call(call.id, call.name, "".join(call.arguments)) for call in written]
        wire = [_wire_call(c) | known.extras for c, known in zip(calls, written, strict=True)]
        turn = self._extras | _assistant(text, wire)
        turn |= dict.fromkeys(sorted(self._reasoning_fields), reasoning)
        if self._details:
            turn["reasoning_details"] = self._details
        signed = any(detail.get("signature") or detail.get("data") for detail in self._details)
        return Content(text, reasoning, calls, [turn], signed)


def _word(reason: object) -> str:
    return str(reason or "").lower().partition(":")[0]


def _cost(usage: Json) -> float | None:
    cost = amount(usage.get("cost"))
    if not usage.get("is_byok"):
        return cost
    # With the user's own provider key, `cost` is only OpenRouter's fee.
    upstream = amount(dig(usage, "cost_details", "upstream_inference_cost"))
    return None if upstream is None else upstream + (cost or 0)


PROTOCOL = WireProtocol(build, ChatReader, frozenset({"temperature", "top_p", "seed"}))
