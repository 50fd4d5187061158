"""Messages of OpenAI's chat and Responses APIs, of Anthropic's, and of OpenTelemetry GenAI.

They are read by one set of rules, since logs and traces nest any of them in any other.
"""

from collections.abc import Callable, Mapping
from typing import Any

from tauglich.engine.models.jsonio import dig
from tauglich.engine.text import excerpt
from tauglich.engine.transcripts.builder import EARLIER_PART, Builder, as_written
from tauglich.engine.transcripts.conversation import Place, Role

Locate = Callable[[str], Place]

NO_CONTENT = "content that was not recorded"

_ROLES: dict[str, Role] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "assistant": "assistant",
}
_TEXTS = ("text", "input_text", "output_text", "refusal")
_THOUGHTS = ("thinking", "redacted_thinking", "reasoning")
_CALLS = ("tool_use", "tool_call", "function_call", "custom_tool_call", "function", "custom")
_HOSTED_CALLS = ("server_tool_use", "mcp_tool_use", "server_tool_call")
_RESULT_ENDINGS = ("tool_result", "tool_call_response", "_call_output")
_CALL_IDS = ("call_id", "tool_use_id", "tool_call_id", "id")
_RESULT_KEYS = ("content", "output", "response", "result")
_OTHER_ITEMS = ("reasoning", "item_reference", "compaction", "mcp_list_tools", "tool_search_output")


def is_message(value: Mapping[str, Any]) -> bool:
    kind = as_written(value.get("type"))
    return "role" in value or kind.endswith(("_call", "_call_output")) or kind in _OTHER_ITEMS


def is_exchange(value: Mapping[str, Any]) -> bool:
    """Whether it is a request, with or without its response."""
    request = request_in(value)
    given = request.get("input")
    return isinstance(request.get("messages"), list) or (
        isinstance(given, list) or (isinstance(given, str) and not is_message(value))
    )


def is_response(value: Mapping[str, Any]) -> bool:
    return any(isinstance(value.get(key), list) for key in ("choices", "output"))


def request_in(record: Mapping[str, Any]) -> Mapping[str, Any]:
    for key in ("request", "body", "params"):
        if isinstance(record.get(key), dict) and "messages" not in record:
            record = record[key]
    return record


def add_exchange(builder: Builder, record: Mapping[str, Any], at: Locate) -> None:
    request = request_in(record)
    path = "" if request is record else "request."
    continues = request.get("previous_response_id") or request.get("conversation")
    if continues and not builder.events:
        builder.gap(EARLIER_PART, at(""))
    for key in ("system", "instructions"):
        add_content(builder, "system", request.get(key), at(path + key))
    for key in ("tools", "functions"):
        builder.offer(request.get(key), at(path + key))
    key = "messages" if "messages" in request else "input"
    add_messages(builder, request.get(key), "user", path + key, at)
    if response := record.get("response"):
        add_response(builder, dig(response, "body") or response, "response.", at)
    elif is_response(record) or isinstance(record.get("output"), str | dict):
        add_response(builder, record, "", at)


def add_response(builder: Builder, response: Any, path: str, at: Locate) -> None:
    choices, output = dig(response, "choices"), dig(response, "output")
    builder.response_id = dig(response, "id")
    if isinstance(choices, list):
        message = dig(choices[0], "message") if choices else []
        if message is None:
            raise at(f"{path}choices[0]").refusal(
                "This has no `message`. Log whole responses, not the chunks of a stream."
            )
        add_messages(builder, message, "assistant", f"{path}choices[0]", at)
    elif output is not None:
        add_messages(builder, output, "assistant", f"{path}output", at)
    elif not dig(response, "error"):
        add_messages(builder, response, "assistant", path.rstrip("."), at)


def add_messages(builder: Builder, messages: Any, role: Role, path: str, at: Locate) -> None:
    """A list of messages, one message, or the bare text of one with that role."""
    if isinstance(messages, list):
        for index, message in enumerate(messages):
            add_message(builder, message, at(f"{path}[{index}]"))
    elif isinstance(messages, dict):
        add_message(builder, messages, at(path))
    else:
        builder.say(role, as_written(messages), at(path))


def add_message(builder: Builder, message: Any, place: Place) -> None:
    if not isinstance(message, dict) or not (message.get("role") or message.get("type")):
        raise place.refusal("This is no message: it needs a `role`, or as an item a `type`.")
    role, content = as_written(message.get("role")).strip(), first_of(message, "content", "parts")
    if not role:
        _add_part(builder, message, place)
    elif role in ("tool", "function") and not _holds_results(content):
        _add_result(builder, message | {"id": None, "content": content}, place)
    elif role not in (*_ROLES, "tool"):
        raise place.refusal(
            f"The role {excerpt(role, 30)!r} is unknown. Use system, developer, user, assistant "
            "or tool."
        )
    elif {"content", "parts", "tool_calls", "function_call", "refusal"}.isdisjoint(message):
        builder.gap(NO_CONTENT, place)
    else:
        add_content(builder, _ROLES.get(role, "user"), content or message.get("refusal"), place)
        calls = message.get("tool_calls") or message.get("function_call") or []
        for call in calls if isinstance(calls, list) else [calls]:
            _add_call(builder, call, place)


def add_content(builder: Builder, role: Role, content: Any, place: Place) -> None:
    texts: list[str] = []
    for part in content if isinstance(content, list) else [content]:
        if (text := _text_of(part)) is not None:
            texts.append(text)
        else:
            builder.say(role, "\n".join(texts), place)
            texts.clear()
            _add_part(builder, part, place)
    builder.say(role, "\n".join(texts), place)


def result_text(builder: Builder, content: Any, place: Place) -> str:
    """A result is text, a list of parts, or any data."""
    kinds = [dig(part, "type") for part in content] if isinstance(content, list) else []
    if not any(kind in (*_TEXTS, "image", "input_image", "input_file") for kind in kinds):
        return as_written(content)
    texts = [_text_of(part) for part in content]
    if None in texts:
        builder.gap("an image or a file in a result", place)
    return "\n".join(filter(None, texts))


def _text_of(part: Any) -> str | None:
    if not isinstance(part, dict):
        return as_written(part)
    if part.get("type", "text") in _TEXTS:
        text = first_of(part, "text", "content", "refusal")
        return None if text is None else as_written(text)
    if dig(part, "source", "type") == "text":  # A document.
        return as_written(part["source"].get("data"))
    return None


def _add_part(builder: Builder, part: Mapping[str, Any], place: Place) -> None:
    kind = as_written(part.get("type"))
    if kind in _CALLS or kind in _HOSTED_CALLS:
        _add_call(builder, part, place)
    elif kind.endswith(_RESULT_ENDINGS):
        _add_result(builder, part, place)
    elif kind in ("mcp_list_tools", "tool_search_output"):
        builder.offer(part.get("tools"), place)
    elif kind.endswith("_call") and kind != "tool_search_call":
        _add_hosted_call(builder, part, place)
    elif kind in _TEXTS:
        builder.gap(NO_CONTENT, place)
    elif not kind:
        keys = excerpt(", ".join(part), 60)
        raise place.refusal(f"A part of this message has no `type`, but only: {keys}.")
    elif kind not in (*_THOUGHTS, "tool_search_call"):
        builder.gap(f"a part of the type {excerpt(kind, 30)}", place)


def _add_call(builder: Builder, call: Any, place: Place) -> None:
    if not isinstance(call, dict):
        raise place.refusal("A call of this message is not an object.")
    inner = first_of(call, "function", "custom")
    inner = inner if isinstance(inner, dict) else call
    arguments = first_of(inner, "arguments", "input", "args")
    server, hosted = first_of(call, "namespace", "server_name"), call.get("type") in _HOSTED_CALLS
    builder.call(first_of(call, *_CALL_IDS), inner.get("name"), arguments, place, server, hosted)


def _add_hosted_call(builder: Builder, item: Mapping[str, Any], place: Place) -> None:
    """Such an item carries its own result, if the provider gives that away at all."""
    call_id, name = (
        first_of(item, *_CALL_IDS),
        item.get("name") or item["type"].removesuffix("_call"),
    )
    arguments = first_of(item, "arguments", "action", "operation", "code", "queries")
    builder.call(call_id, name, arguments, place, item.get("server_label"), hosted=True)
    if (result := first_of(item, "error", "output", "outputs", "results")) is not None:
        builder.answer(call_id, as_written(result), not item.get("error"), place)


def _add_result(builder: Builder, part: Mapping[str, Any], place: Place) -> None:
    if part.get("type") == "tool_call_response" and part.keys().isdisjoint(_RESULT_KEYS):
        builder.gap(NO_CONTENT, place)
        return
    if part.get("type") == "web_search_tool_result":
        builder.gap("the pages that a search found", place)
    flag = part.get("is_error")
    ok = not flag if isinstance(flag, bool) else False if part.get("status") == "error" else None
    text = result_text(builder, first_of(part, *_RESULT_KEYS), place)
    builder.answer(first_of(part, *_CALL_IDS), text, ok, place)


def _holds_results(content: Any) -> bool:
    return isinstance(content, list) and any(
        as_written(dig(part, "type")).endswith(_RESULT_ENDINGS) for part in content
    )


def first_of(value: Mapping[str, Any], *keys: str) -> Any:
    return next((value[key] for key in keys if value.get(key) is not None), None)
