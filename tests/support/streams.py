"""One scripted reply, written as the events of each protocol."""

import json


def event(data, name=None):
    head = f"event: {name}\n" if name else ""
    return f"{head}data: {data if isinstance(data, str) else json.dumps(data)}\n\n".encode()


def typed(kind, **fields):
    return event({"type": kind, **fields}, kind)


def delta(finish=None, **fields):
    return event({"choices": [{"index": 0, "delta": fields, "finish_reason": finish}]})


DONE = event("[DONE]")


def _split(text, count):
    size = max(1, -(-len(text) // count))
    return [text[start : start + size] for start in range(0, len(text), size)]


def _calls(say, step):
    return [
        (f"call_{step}_{index}", name, given if isinstance(given, str) else json.dumps(given))
        for index, (name, given) in enumerate(say.calls)
    ]


def chat(say, seen):
    """The events before the finish, and those from the finish on."""
    body = [event({"model": seen.model, "choices": [{"index": 0, "delta": {"role": "assistant"}}]})]
    body += [delta(reasoning_content=piece) for piece in _split(say.reasoning, say.pieces)]
    body += [delta(content=piece) for piece in _split(say.text, say.pieces)]
    for index, (call_id, name, arguments) in enumerate(_calls(say, seen.step)):
        function = {"name": name, "arguments": arguments}
        call = {"index": index, "id": call_id, "type": "function", "function": function}
        body.append(delta(tool_calls=[call]))
    end = [delta("tool_calls" if say.calls and say.finish == "stop" else say.finish)]
    if say.usage:
        usage = {"prompt_tokens": say.usage[0], "completion_tokens": say.usage[1]}
        usage["total_tokens"] = sum(say.usage)
        if say.cost is not None:
            usage["cost"] = say.cost
        end.append(event({"choices": [], "usage": usage}))
    return body, [*end, DONE]


def responses(say, seen):
    body, items = [typed("response.created", response={"model": seen.model, "output": []})], []

    def add(item, kind, text):
        place = {"output_index": len(items), "item_id": item["id"]}
        empty = {key: type(item[key])() for key in ("arguments", "content") if key in item}
        body.append(typed("response.output_item.added", item=item | empty, **place))
        body.extend(typed(kind, delta=piece, **place) for piece in _split(text, say.pieces))
        body.append(typed("response.output_item.done", item=item, **place))
        items.append(item)

    if say.reasoning:
        summary = [{"type": "summary_text", "text": say.reasoning}]
        item = {"type": "reasoning", "id": "rs", "summary": summary, "encrypted_content": "sealed"}
        add(item, "response.reasoning_summary_text.delta", say.reasoning)
    if say.text:
        content = [{"type": "output_text", "text": say.text, "annotations": []}]
        item = {"type": "message", "id": "msg", "role": "assistant", "content": content}
        add(item, "response.output_text.delta", say.text)
    for call_id, name, arguments in _calls(say, seen.step):
        item = {"type": "function_call", "id": f"fc_{call_id}", "call_id": call_id, "name": name}
        add(item | {"arguments": arguments}, "response.function_call_arguments.delta", arguments)
    status = "completed" if say.finish == "stop" else "incomplete"
    response = {"model": seen.model, "status": status, "output": items}
    if status == "incomplete":
        reason = "max_output_tokens" if say.finish == "length" else say.finish
        response["incomplete_details"] = {"reason": reason}
    if say.usage:
        response["usage"] = {"input_tokens": say.usage[0], "output_tokens": say.usage[1]}
    return body, [typed(f"response.{status}", response=response)]


def anthropic(say, seen):
    usage = {"input_tokens": say.usage[0], "output_tokens": 0} if say.usage else {}
    message = {"role": "assistant", "model": seen.model, "content": [], "usage": usage}
    blocks = []

    def deltas(kind, key, text):
        return [{"type": kind, key: piece} for piece in _split(text, say.pieces)]

    if say.reasoning:
        pieces = deltas("thinking_delta", "thinking", say.reasoning)
        signed = [*pieces, {"type": "signature_delta", "signature": "signed"}]
        blocks.append(({"type": "thinking", "thinking": "", "signature": ""}, signed))
    if say.text:
        blocks.append(({"type": "text", "text": ""}, deltas("text_delta", "text", say.text)))
    for call_id, name, arguments in _calls(say, seen.step):
        block = {"type": "tool_use", "id": call_id, "name": name, "input": {}}
        blocks.append((block, deltas("input_json_delta", "partial_json", arguments)))
    body = [typed("message_start", message=message)]
    for index, (block, pieces) in enumerate(blocks):
        body.append(typed("content_block_start", index=index, content_block=block))
        body += [typed("content_block_delta", index=index, delta=piece) for piece in pieces]
        body.append(typed("content_block_stop", index=index))
    stop = "tool_use" if say.calls else "end_turn"
    reason = {"stop": stop, "length": "max_tokens", "content_filter": "refusal"}[say.finish]
    usage = {"output_tokens": say.usage[1]} if say.usage else {}
    end = typed("message_delta", delta={"stop_reason": reason}, usage=usage)
    return body, [end, typed("message_stop")]


WRITERS = {"chat": chat, "responses": responses, "anthropic": anthropic}
