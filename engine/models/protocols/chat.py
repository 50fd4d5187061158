"""OpenAI's Chat Completions, as the many servers that copy it really speak it."""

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
from tauglich.engine.models.jsonio import amount, count, dig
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
    Finish.CAPPED: "length max_tokens max_output_tokens",
    Finish.CONTEXT_FULL: "model_length model_context_window_exceeded",
    Finish.FILTERED: "content_filter content_filtered guardrail_intervened refusal sensitive "
    "safety recitation blocklist prohibited_content spii",
    Finish.MALFORMED: "function_call_filter malformed_function_call",
}
_FINISHES = {reason: finish for finish, reasons in _REASONS.items() for reason in reasons.split()}
_FAILED = frozenset({"error", "abort", "insufficient_system_resource", "network_error"})
_REASONING_FIELDS = ("reasoning_content", "reasoning")
_NOT_REPLAYED = frozenset({"role", "content", "tool_calls", "refusal", "obfuscation", "index"})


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
        body["tools"] = [{"type": "function", "function": declared(f)} for f in request.functions]
    if options.cap:
        body[options.cap_field] = options.cap
    if options.effort:
        outer, _, inner = options.effort_field.partition(".")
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
        self._read_usage(event.get("usage"))
        for choice in event.get("choices") or ():
            if choice.get("error"):
                raise failure_from(choice)
            if choice.get("index"):
                continue
            self._has_choice = True
            self._read_delta(choice.get("delta") or choice.get("message") or {})
            if reason := choice.get("finish_reason"):
                self._read_finish(reason.lower().partition(":")[0])

    def _read_whole(self, body: Json) -> None:
        for choice in body.get("choices") or ():
            for index, call in enumerate(dig(choice, "message", "tool_calls") or ()):
                call["index"] = index
        self._read_event(body)
        self._read_done()

    def _read_done(self) -> None:
        self.done = True
        if self.finish is None and self._has_choice:
            self._read_finish("stop")

    def _read_finish(self, reason: str) -> None:
        if reason in _FAILED:
            raise Failure("server_error", f"the reply ended with the finish reason {reason!r}")
        if self.finish in (None, Finish.STOP):
            self.finish = _FINISHES.get(reason, Finish.REFUSED if self._refused else Finish.STOP)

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
        if not _NOT_REPLAYED.issuperset(delta):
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
            elif value and name not in _NOT_REPLAYED and name not in named:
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
        function = piece.get("function") or {}
        call = self._call_for(piece.get("index"), piece.get("id"), function.get("name"))
        call.id = call.id or piece.get("id")
        if (name := string(function.get("name"))) and name != call.name:
            call.name += name
            self._add(self.draft.calls, name)
        call.arguments.append(arguments := json_text(function.get("arguments")))
        self._add(self.draft.calls, arguments)
        for key in piece.keys() - {"index", "id", "type", "function"}:
            if piece[key]:
                call.extras[key] = piece[key]

    def _call_for(self, index: object, call_id: object, name: object) -> _OpenCall:
        """Some servers give no index, no id, or index 0 for every call."""
        call = self._call_at.get(index)
        if index is None and call_id:
            call = next((known for known in self._calls if known.id == call_id), None)
        elif index is None:
            call = self._calls[-1] if self._calls and not name else None
        elif call and name and call_id and call.id and call_id != call.id:
            call = None
        if call is None:
            call = self._call_at[index] = _OpenCall()
            self._calls.append(call)
            self.call_count += 1
        return call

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
        calls = [self._call(call.id, call.name, "".join(call.arguments)) for call in self._calls]
        wire = [_wire_call(c) | known.extras for c, known in zip(calls, self._calls, strict=True)]
        turn = self._extras | _assistant(text, wire)
        turn |= dict.fromkeys(sorted(self._reasoning_fields), reasoning)
        if self._details:
            turn["reasoning_details"] = self._details
        return Content(text, reasoning, calls, [turn])


def _cost(usage: Json) -> float | None:
    cost = amount(usage.get("cost"))
    if not usage.get("is_byok"):
        return cost
    # With the user's own provider key, `cost` is only OpenRouter's fee.
    upstream = amount(dig(usage, "cost_details", "upstream_inference_cost"))
    return None if upstream is None else upstream + (cost or 0)


PROTOCOL = WireProtocol(build, ChatReader, frozenset({"temperature", "top_p", "seed"}))
