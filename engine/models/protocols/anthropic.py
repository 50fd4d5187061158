"""Anthropic's Messages."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from tauglich.engine.models.conversation import (
    Draft,
    Finish,
    Message,
    Reply,
    Request,
    ToolCall,
    ToolResult,
    UserMessage,
)
from tauglich.engine.models.jsonio import as_object, count, dig
from tauglich.engine.models.protocols.protocol import Json, Options, WireProtocol, declared
from tauglich.engine.models.protocols.reader import Content, Reader, Usage, json_text, string

DEFAULT_CAP = 16_384  # The protocol demands one, and it includes the thinking.

# For the models that take their thinking as a number of tokens.
_BUDGETS = {
    "minimal": 1_024,  # The least that they take.
    "low": 2_048,
    "medium": 8_192,
    "high": 16_384,
    "xhigh": 32_768,
    "max": 49_152,
}
_ROOM_AFTER_THINKING = 8_192

_FINISHES = {
    "end_turn": Finish.STOP,
    "stop_sequence": Finish.STOP,
    "tool_use": Finish.STOP,
    "max_tokens": Finish.CAPPED,
    "model_context_window_exceeded": Finish.CONTEXT_FULL,
    "pause_turn": Finish.PAUSED,
    "refusal": Finish.FILTERED,  # A classifier's stop, not the model's own words.
    "schema_enforcement_failed": Finish.MALFORMED,
}
_DELTA_FIELDS = {
    "text_delta": "text",
    "thinking_delta": "thinking",
    "signature_delta": "signature",
    "input_json_delta": "partial_json",
}


def build(request: Request, options: Options) -> Json:
    body: Json = {
        "model": options.model,
        "messages": _turns(request.messages),
        "max_tokens": options.cap or DEFAULT_CAP,
        "stream": True,
        **options.sampling,
    }
    if request.system:
        body["system"] = request.system
    if request.functions:
        body["tools"] = [declared(f, options, "input_schema") for f in request.functions]
    if options.effort:
        body |= _thinking(options.effort, options)
    if options.json_schema:
        wanted = {"type": "json_schema", "schema": options.json_schema}
        body.setdefault("output_config", {})["format"] = wanted
    return body


def _thinking(effort: str, options: Options) -> Json:
    row = options.provider
    if effort == "none":
        return {"thinking": {"type": row.thinking_off}}
    level = {"output_config": {"effort": "low" if effort == "minimal" else effort}}
    if row.thinking == "adaptive" or effort not in _BUDGETS:
        return {"thinking": {"type": "adaptive"}, **level}
    cap = options.cap or max(DEFAULT_CAP, _BUDGETS[effort] + _ROOM_AFTER_THINKING)
    # It must be below the cap, which would end the thinking there in any case.
    budget = max(_BUDGETS["minimal"], min(_BUDGETS[effort], cap - 1))
    fields = {"thinking": {"type": "enabled", "budget_tokens": budget}, "max_tokens": cap}
    takes_level = row.thinking == "budget_and_effort" and effort not in ("xhigh", "max")
    return fields | level if takes_level else fields


def _turns(messages: Sequence[Message]) -> list[Json]:
    """All the results of one step must share the next user turn."""
    turns: list[Json] = []
    for message in messages:
        role, blocks = "assistant" if isinstance(message, Reply) else "user", _blocks(message)
        if turns and turns[-1]["role"] == role:
            turns[-1]["content"] = turns[-1]["content"] + blocks
        elif blocks:
            turns.append({"role": role, "content": blocks})
    return turns


def _blocks(message: Message) -> list[Json]:
    if isinstance(message, UserMessage):
        return [{"type": "text", "text": message.text}]
    if isinstance(message, ToolResult):
        result = {"content": message.text or "(empty)", "is_error": not message.ok}
        return [{"type": "tool_result", "tool_use_id": message.call.id, **result}]
    if message.native:
        return cast(list[Json], message.native)
    said = [{"type": "text", "text": message.text}] if message.text.strip() else []
    return said + [_wire_call(call) for call in message.calls]


def _wire_call(call: ToolCall) -> Json:
    arguments = as_object(call.arguments) or {}
    return {"type": "tool_use", "id": call.id, "name": call.name, "input": arguments}


@dataclass(slots=True)
class _OpenBlock:
    start: Json
    pieces: dict[str, list[str]] = field(default_factory=dict)

    def whole(self) -> Json:
        joined = {name: "".join(pieces) for name, pieces in self.pieces.items()}
        return self.start | {name: string(self.start.get(name)) + joined[name] for name in joined}


class AnthropicReader(Reader):
    def __init__(self, draft: Draft, turn: int = 0) -> None:
        super().__init__(draft, turn)
        self._blocks: dict[object, _OpenBlock] = {}
        self._counts: Json = {}

    def _read_event(self, event: Json) -> None:
        match event.get("type"):
            case "content_block_delta":
                self._read_delta(self._blocks[event["index"]], event["delta"])
            case "content_block_start":
                self._start(event["index"], event["content_block"])
            case "message_start":
                self._read_message(event["message"])
            case "message_delta":
                self._read_usage(event.get("usage"))
                self._read_stop(dig(event, "delta", "stop_reason"))
            case "message_stop":
                self.done = True

    def _read_whole(self, body: Json) -> None:
        self._read_message(body)
        self._read_stop(body.get("stop_reason"))

    def _read_message(self, message: Json) -> None:
        self._note_model(message.get("model"))
        self._read_usage(message.get("usage"))
        for index, block in enumerate(message.get("content") or ()):
            self._start(index, block)

    def _start(self, index: object, block: Json) -> None:
        self._blocks[index] = _OpenBlock(block)
        self._show(block)
        if block.get("type") == "tool_use":
            self.call_count += 1
            self._add(self.draft.calls, block.get("name"))

    def _read_delta(self, block: _OpenBlock, delta: Json) -> None:
        if name := _DELTA_FIELDS.get(delta.get("type", "")):
            block.pieces.setdefault(name, []).append(string(delta[name]))
            self._show(delta)

    def _show(self, piece: Json) -> None:
        self._add(self.draft.text, piece.get("text"))
        self._add(self.draft.reasoning, piece.get("thinking"))
        self._add(self.draft.calls, piece.get("partial_json"))

    def _read_stop(self, reason: str | None) -> None:
        if reason:
            self.finish = _FINISHES.get(reason, Finish.STOP)
            self.finish_assumed = reason not in _FINISHES
            self._calls_promised = int(reason == "tool_use")

    def _read_usage(self, usage: Any) -> None:
        # The counts are running totals, and the cached tokens are not among the input tokens.
        self._counts |= {name: value for name, value in (usage or {}).items() if value is not None}
        fresh = count(self._counts.get("input_tokens"))
        cached = count(self._counts.get("cache_read_input_tokens")) or 0
        written = count(self._counts.get("cache_creation_input_tokens")) or 0
        for_an_hour = count(dig(self._counts, "cache_creation", "ephemeral_1h_input_tokens"))
        self.usage = Usage(
            input=None if fresh is None else fresh + cached + written,
            output=count(self._counts.get("output_tokens")),
            cached=cached,
            cache_write=written,
            cache_write_1h=min(written, for_an_hour or 0),
            reasoning=count(dig(self._counts, "output_tokens_details", "thinking_tokens")) or 0,
        )

    def _content(self) -> Content:
        calls, turn = [], []
        for block in (known.whole() for known in self._blocks.values()):
            if block.get("type") == "tool_use":
                arguments = block.pop("partial_json", "") or json_text(block.get("input"))
                calls.append(self._call(block.get("id"), block["name"], arguments))
                turn.append(block | _wire_call(calls[-1]))
            elif "partial_json" in block:  # A call of one of the provider's own tools.
                given = as_object(block.pop("partial_json")) or block.get("input")
                turn.append(block | {"input": given})
            elif block.get("type") != "text" or block["text"].strip():  # Blank text is refused.
                turn.append(block)
        text, reasoning = "".join(self.draft.text), "".join(self.draft.reasoning)
        return Content(text, reasoning, calls, turn, any(b.get("signature") for b in turn))


PROTOCOL = WireProtocol(build, AnthropicReader, frozenset({"temperature", "top_p"}))
