"""OpenAI's Responses, used without any state on the server."""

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
from tauglich.engine.models.protocols.reader import Content, Reader, Usage, string

_SMALLEST_CAP = 16  # Anything lower is refused.


def build(request: Request, options: Options) -> Json:
    body: Json = {
        "model": options.model,
        "input": [item for message in request.messages for item in _items(message)],
        "stream": True,
        "store": False,
        "include": ["reasoning.encrypted_content"],
        **options.sampling,
    }
    if request.system:
        body["instructions"] = request.system
    if request.functions:
        # Left out, `strict` can make optional parameters mandatory.
        kind = {"type": "function", "strict": False}
        body["tools"] = [kind | declared(function, options) for function in request.functions]
    if options.cap:
        body["max_output_tokens"] = max(options.cap, _SMALLEST_CAP)
    if options.effort:
        body["reasoning"] = {"effort": options.effort}
    if options.json_schema:
        schema = {"name": "reply", "schema": options.json_schema, "strict": True}
        body["text"] = {"format": {"type": "json_schema", **schema}}
    return body


def _items(message: Message) -> list[Json]:
    if isinstance(message, UserMessage):
        return [{"role": "user", "content": message.text}]
    if isinstance(message, ToolResult):
        result = {"call_id": message.call.id, "output": message.text}
        return [{"type": "function_call_output", **result}]
    if message.native:
        return cast(list[Json], message.native)
    said = [{"type": "message", "role": "assistant", "content": message.text}]
    return (said if message.text else []) + [_wire_call(call) for call in message.calls]


def _wire_call(call: ToolCall) -> Json:
    arguments = replayable(call.arguments)
    return {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": arguments}


class ResponsesReader(Reader):
    """Deltas only feed the draft: the reply is read from whole items."""

    def __init__(self, draft: Draft, turn: int = 0) -> None:
        super().__init__(draft, turn)
        self._items: list[Json] = []

    def _read_event(self, event: Json) -> None:
        match event.get("type"):
            case "response.output_text.delta" | "response.refusal.delta":
                self._add(self.draft.text, event.get("delta"))
            case "response.reasoning_text.delta" | "response.reasoning_summary_text.delta":
                self._add(self.draft.reasoning, event.get("delta"))
            case "response.function_call_arguments.delta":
                self._add(self.draft.calls, event.get("delta"))
            case "response.output_item.added" if event["item"].get("type") == "function_call":
                self.call_count += 1
                self._calls_promised += 1
                self._add(self.draft.calls, event["item"].get("name"))
            case "response.output_item.done":
                self._items.append(event["item"])
            case "response.completed" | "response.incomplete" | "response.failed" as kind:
                self._read_whole({"status": kind.removeprefix("response."), **event["response"]})
            case "error":
                raise failure_from(event)

    def _read_whole(self, body: Json) -> None:
        self._note_model(body.get("model"))
        self._read_usage(body.get("usage"))
        if body.get("status") == "failed" or body.get("error"):
            raise failure_from(body.get("error"))
        if body.get("status") not in ("completed", "incomplete"):
            raise Failure("broken_stream", "the response is not finished")
        if len(output := body.get("output") or []) > len(self._items):
            self._items = output
        if body["status"] == "incomplete":
            filtered = dig(body, "incomplete_details", "reason") == "content_filter"
            self.finish = Finish.FILTERED if filtered else Finish.CAPPED
        else:
            self.finish = Finish.REFUSED if self._said("message", "refusal") else Finish.STOP
        self.done = True

    def _read_usage(self, usage: Any) -> None:
        if usage:
            self.usage = Usage(
                input=count(usage.get("input_tokens")),
                output=count(usage.get("output_tokens")),
                cached=count(dig(usage, "input_tokens_details", "cached_tokens")) or 0,
                cache_write=count(dig(usage, "input_tokens_details", "cache_write_tokens")) or 0,
                reasoning=count(dig(usage, "output_tokens_details", "reasoning_tokens")) or 0,
                cost=amount(usage.get("cost")),
            )

    def _said(self, kind: str, field: str, parts: str = "content") -> str:
        items = [item for item in self._items if item.get("type") == kind]
        return "".join(string(part.get(field)) for item in items for part in item.get(parts) or ())

    def _content(self) -> Content:
        text = self._said("message", "text") + self._said("message", "refusal")
        reasoning = self._said("reasoning", "text") or self._said("reasoning", "text", "summary")
        calls, turn = [], []
        for item in self._items:
            if item.get("type") == "function_call":
                calls.append(self._call(item.get("call_id"), item["name"], item.get("arguments")))
            turn.append(
                item | _wire_call(calls[-1]) if item.get("type") == "function_call" else item
            )
        text = text or "".join(self.draft.text)
        signed = any(item.get("encrypted_content") for item in self._items)
        return Content(text, reasoning or "".join(self.draft.reasoning), calls, turn, signed)


PROTOCOL = WireProtocol(build, ResponsesReader, frozenset({"temperature", "top_p"}))
