"""Traces: OpenTelemetry GenAI and OpenInference spans, and Langfuse observations."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from tauglich.engine.models.jsonio import dig
from tauglich.engine.transcripts.builder import Builder, as_written, listed, unpacked
from tauglich.engine.transcripts.conversation import Call, Place
from tauglich.engine.transcripts.messages import (
    NO_CONTENT,
    add_exchange,
    add_response,
    first_of,
    is_exchange,
    is_message,
    is_response,
)
from tauglich.engine.transcripts.requests import OpenConversations

Kind = Literal["model", "tool", "agent"]

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("chat", "text_completion", "generate_content", "llm", "generation"), "model"),
    **dict.fromkeys(("execute_tool", "tool"), "tool"),
    **dict.fromkeys(("invoke_agent", "agent"), "agent"),
}
_FAILED = ("2", "STATUS_CODE_ERROR", "ERROR")
# OpenInference names each level twice, as in `tool_calls.0.tool_call.id`.
_FILLERS = ("message", "tool_call", "message_content", "tool")


@dataclass(frozen=True, slots=True)
class _Span:
    format: str
    kind: Kind | None
    start: str
    place: Place
    input: Any  # Of a model or an agent: a request. Of a tool: the arguments.
    output: Any
    name: str = ""
    call_id: Any = None
    failed: bool = False

    def locate(self, path: str) -> Place:
        return self.place


def trace_of(value: Mapping[str, Any]) -> str | None:
    """The id of the trace, if this is a span."""
    trace = value.get("traceId") or value.get("trace_id") or dig(value, "context", "trace_id")
    is_span = not {"attributes", "spanId", "span_id", "startTime"}.isdisjoint(value)
    return as_written(trace) if is_span and (trace or "attributes" in value) else None


def add_trace(
    values: Iterable[tuple[Mapping[str, Any], Place]], conversations: OpenConversations
) -> Builder | None:
    """Add each model call. Where none holds content, return what the other spans give."""
    spans = [span for value, place in values if (span := _read(value, place)).kind]
    spans.sort(key=lambda span: span.start.zfill(20))
    tools = [span for span in spans if span.kind == "tool"]
    asked = [span for span in spans if span.kind == "model" and span.input]
    for span in asked:
        exchange = span.input | {"response": span.output}
        builder = conversations.add(span.format, exchange, span.locate)
        for tool in tools:
            _add_outcome(builder, tool)
    return None if asked or not spans else _without_model_calls(spans, tools)


def _add_outcome(builder: Builder, tool: _Span) -> None:
    call = builder.find(tool.call_id)
    if call is None and not tool.call_id:
        calls = (event for event in builder.events if isinstance(event, Call))
        wanted = (tool.name, unpacked(tool.input))
        alike = [call for call in calls if (call.function, call.arguments) == wanted]
        call = alike[0] if len(alike) == 1 else None
    if call and call.result is None and tool.output is not None:
        builder.answer(call.id, as_written(tool.output), None, tool.place)
    if call and tool.failed:
        builder.mark(call.id, ok=False)


def _without_model_calls(spans: list[_Span], tools: list[_Span]) -> Builder:
    agent = next((span for span in spans if span.kind == "agent" and span.input), None)
    builder = Builder(spans[0].format, spans[0].place)
    if agent:
        add_exchange(builder, agent.input, agent.locate)
    else:
        builder.gap(NO_CONTENT, builder.place)
    for number, tool in enumerate(tools):
        call_id = tool.call_id or f"span {number}"
        builder.call(call_id, tool.name, tool.input, tool.place)
        if tool.output is not None:
            ok = False if tool.failed else None
            builder.answer(call_id, as_written(tool.output), ok, tool.place)
    if agent and agent.output:
        add_response(builder, agent.output, "", agent.locate)
    return builder


def _read(value: Mapping[str, Any], place: Place) -> _Span:
    span_id = value.get("spanId") or value.get("span_id") or dig(value, "context", "span_id")
    label = as_written(span_id or value.get("id"))[:40]
    place = Place(place.file, place.line, f"span {label}" if label else "")
    start = as_written(first_of(value, "startTimeUnixNano", "start_time", "startTime"))
    name = as_written(value.get("name"))
    if "attributes" not in value:
        kind = _KINDS.get(as_written(value.get("type")).lower())
        given, gave = value.get("input"), value.get("output")
        if kind != "tool":
            given, gave = _as_request(given), _as_response(gave)
        failed = value.get("level") == "ERROR"
        return _Span("Langfuse", kind, start, place, given, gave, name, failed=failed)
    tags = _attributes(value)
    for event in listed(value.get("events")):
        tags = _attributes(event) | tags
    format = "OpenInference" if "openinference.span.kind" in tags else "OpenTelemetry"
    operation = first_of(
        tags, "gen_ai.operation.name", "openinference.span.kind", "llm.request.type"
    )
    kind = _KINDS.get(as_written(operation).lower())
    if operation is None:
        kind = "tool" if "gen_ai.tool.name" in tags else None
        kind = kind or ("model" if "gen_ai.request.model" in tags else None)
    if kind != "tool":
        return _Span(format, kind, start, place, *_exchange(tags))
    status = dig(value, "status", "code") or dig(value, "status", "status_code")
    return _Span(
        format,
        kind,
        start,
        place,
        first_of(tags, "gen_ai.tool.call.arguments", "tool_arguments", "input.value"),
        first_of(
            tags, "gen_ai.tool.call.result", "tool_response", "output.value", "exception.message"
        ),
        as_written(first_of(tags, "gen_ai.tool.name", "tool.name")) or name,
        first_of(tags, "gen_ai.tool.call.id", "tool.id"),
        as_written(status) in _FAILED or "error.type" in tags,
    )


def _exchange(tags: Mapping[str, Any]) -> tuple[dict[str, Any] | None, Any]:
    given = (
        tags.get("gen_ai.input.messages")
        or _numbered(tags, "llm.input_messages.")
        or _numbered(tags, "gen_ai.prompt.")
        or first_of(tags, "gen_ai.prompt", "input.value")
    )
    gave = (
        tags.get("gen_ai.output.messages")
        or _numbered(tags, "llm.output_messages.")
        or _numbered(tags, "gen_ai.completion.")
        or first_of(tags, "gen_ai.completion", "output.value")
    )
    schemas = [unpacked(dig(tool, "json_schema")) for tool in _numbered(tags, "llm.tools.")]
    beside = {
        "system": unpacked(tags.get("gen_ai.system_instructions")),
        "tools": unpacked(tags.get("gen_ai.tool.definitions")) or list(filter(None, schemas)),
    }
    request = _as_request(given)
    return request and beside | request, _as_response(gave)


def _as_request(given: Any) -> dict[str, Any] | None:
    value = unpacked(given)
    if isinstance(value, dict) and is_exchange(value):
        return value
    if _are_messages(value):
        return {"messages": value}
    return {"input": as_written(given)} if given else None


def _as_response(gave: Any) -> Any:
    value = unpacked(gave)
    is_whole = isinstance(value, dict) and is_response(value)
    return value if is_whole or _are_messages(value) else as_written(gave)


def _are_messages(value: Any) -> bool:
    items = value if isinstance(value, list) else [value]
    return bool(items) and all(isinstance(item, dict) and is_message(item) for item in items)


def _attributes(holder: Any) -> dict[str, Any]:
    tags = dig(holder, "attributes")
    return tags if isinstance(tags, dict) else _pairs(tags)


def _pairs(pairs: Any) -> dict[str, Any]:
    return {as_written(dig(pair, "key")): _plain(dig(pair, "value")) for pair in listed(pairs)}


def _plain(value: Any) -> Any:
    """The value behind OTLP's tag for its type."""
    if not isinstance(value, dict):
        return value
    if "arrayValue" in value:
        return list(map(_plain, listed(dig(value, "arrayValue", "values"))))
    if "kvlistValue" in value:
        return _pairs(dig(value, "kvlistValue", "values"))
    whole = as_written(value.get("intValue"))
    if whole.removeprefix("-").isdecimal() and len(whole) <= 20:
        return int(whole)
    return next(iter(value.values()), None)


def _numbered(tags: Mapping[str, Any], prefix: str) -> list[Any]:
    """The list that keys such as `PREFIX0.message.role` spell out."""
    root: dict[str, Any] = {}
    for key, value in tags.items():
        if key.startswith(prefix):
            steps = [step for step in key[len(prefix) :].split(".") if step not in _FILLERS]
            node: Any = root
            for step in steps[:-1]:
                step = "parts" if step == "contents" else step
                node = node.setdefault(step, {}) if isinstance(node, dict) else None
            if steps and isinstance(node, dict):
                node[steps[-1]] = value
    return listed(_with_lists(root))


def _with_lists(node: Any) -> Any:
    if not isinstance(node, dict):
        return node
    if node and all(key.isdecimal() and len(key) < 10 for key in node):
        return [_with_lists(node[key]) for key in sorted(node, key=int)]
    return {key: _with_lists(item) for key, item in node.items()}
