"""What we send in each protocol, and the odd streams that servers really send back."""

import json

import pytest

from tauglich.engine.models.conversation import Finish
from tests.support.server import Fail, Raw, Say, Server, in_turn
from tests.support.streams import DONE, delta, event, typed
from tests.support.wire import KEY, NOW, PROTOCOLS, ask, follow_up, question, reply_to, spec_at

every_protocol = pytest.mark.parametrize("protocol", PROTOCOLS)
STOP = delta("stop") + DONE


def piece(name=None, arguments=None, **fields):
    return delta(tool_calls=[{**fields, "function": {"name": name, "arguments": arguments}}])


async def second_request(first_answer, **where):
    with Server(in_turn(first_answer, "Noon.")) as server:
        spec = spec_at(server.url, **where)
        reply = await ask(spec, question(functions=[NOW]))
        await ask(spec, follow_up(reply))
    return reply, server.requests[1]


async def sent(request=None, **where):
    with Server() as server:
        await ask(spec_at(server.url, **where), request)
    return server.requests[0]


@every_protocol
async def test_a_tool_loop(protocol):
    calls = [("now", {"zone": "Köln"}), ("now", "")]
    say = Say("Let me see.", calls, reasoning="Hm.", pieces=3)
    reply, seen = await second_request(say, protocol=protocol)
    assert (reply.text, reply.reasoning, reply.finish) == ("Let me see.", "Hm.", Finish.STOP)
    assert [json.loads(call.arguments) for call in reply.calls] == [{"zone": "Köln"}, {}]
    assert (reply.receipt.input_tokens, reply.receipt.output_tokens) == (50, 10)
    assert 0 < reply.receipt.ttft_ms <= reply.receipt.duration_ms
    assert (seen.protocol, seen.step, seen.tools) == (protocol, 1, ["now"])
    assert seen.results == ["12:00", "12:00"]
    echo = {"chat": '"reasoning_content": "Hm."', "responses": "sealed", "anthropic": "signed"}
    assert echo[protocol] in json.dumps(seen.body)


@every_protocol
@pytest.mark.parametrize("broken", ['{"p":"a', "[1]", '{"a": NaN}'])
async def test_broken_arguments_are_kept_but_replayed_empty(protocol, broken):
    reply, seen = await second_request(Say(calls=[("now", broken)]), protocol=protocol)
    assert reply.calls[0].arguments == broken
    replayed = json.dumps(seen.messages)
    assert '"arguments": "{}"' in replayed or '"input": {}' in replayed


async def test_anthropic_gets_all_results_in_the_next_turn_and_no_blank_text():
    _, seen = await second_request(Say("\n", [("now", {}), ("now", {})]), protocol="anthropic")
    kinds = [[block["type"] for block in turn["content"]] for turn in seen.messages]
    assert kinds == [["text"], ["tool_use"] * 2, ["tool_result"] * 2]


async def test_only_what_was_set_is_sent():
    assert (await sent()).body.keys() == {"model", "messages", "stream", "stream_options"}


async def test_chat_request():
    model = {"temperature": 0.5, "max_tokens": 99, "reasoning_effort": "low"}
    model["extra_body"] = {"provider": {"order": ["a"]}, "stream_options": None}
    model["headers"] = {"X-Title": "mine"}
    request = question(system="Be brief.", temperature=0, seed=42, max_tokens=500)
    shared = {"headers": {"x-title": "all", "X-Team": "t"}, "extra_body": {"provider": {"b": 1}}}
    seen = await sent(request, name="openrouter/a/b", model=model, **shared)
    del seen.body["messages"][1:]
    assert seen.body == {
        "model": "a/b",
        "messages": [{"role": "system", "content": "Be brief."}],
        "stream": True,
        "temperature": 0.5,
        "seed": 42,
        "max_tokens": 99,
        "reasoning": {"effort": "low"},
        "provider": {"b": 1, "order": ["a"]},
    }
    assert (seen.headers["x-title"], seen.headers["x-team"]) == ("mine", "t")
    assert seen.headers["authorization"] == f"Bearer {KEY}"


async def test_responses_request():
    request = question(system="S", functions=[NOW], max_tokens=50, seed=1, json_schema={"a": 1})
    body = (await sent(request, protocol="responses", reasoning_effort="high")).body
    assert (body["store"], body["tools"][0]["strict"], body["instructions"]) == (False, False, "S")
    assert (body["max_output_tokens"], body["reasoning"]) == (50, {"effort": "high"})
    assert body["text"]["format"]["schema"] == {"a": 1}
    assert "seed" not in body


async def test_anthropic_request():
    request = question(system="S", functions=[NOW], seed=1, json_schema={"a": 1})
    seen = await sent(request, name="anthropic/claude", reasoning_effort="low")
    assert (seen.path, seen.headers["x-api-key"]) == ("/v1/messages", KEY)
    assert seen.headers["anthropic-version"] == "2023-06-01"
    assert seen.body["tools"][0]["input_schema"] == NOW.parameters
    wanted = {"type": "json_schema", "schema": {"a": 1}}
    assert seen.body["output_config"] == {"effort": "low", "format": wanted}
    assert seen.body["max_tokens"] > 0
    assert "seed" not in seen.body


@pytest.mark.parametrize(
    ("version", "path"),
    [
        (None, "/openai/v1/chat/completions"),
        ("2024-10-21", "/openai/deployments/mine/chat/completions?api-version=2024-10-21"),
    ],
)
async def test_azure_request(version, path):
    with Server() as server:
        await ask(spec_at(server.origin, "azure/mine", api_version=version, max_tokens=9))
    seen = server.requests[0]
    assert (seen.path, seen.headers["api-key"], seen.body["max_completion_tokens"]) == (
        path,
        KEY,
        9,
    )
    assert "authorization" not in seen.headers


async def test_ollama_gets_the_only_cap_that_it_reads():
    assert (await sent(question(max_tokens=7), name="ollama/m")).body["max_tokens"] == 7


@pytest.mark.parametrize(
    "pieces",
    [
        pytest.param(
            [
                piece("a", '{"x"', index=0, id="1"),
                piece("b", "{", index=1, id="2"),
                piece(None, ":1}", index=0),
                piece(None, "}", index=1),
            ],
            id="interleaved",
        ),
        pytest.param([piece("a", '{"x":1}', id="1"), piece("b", "{}", id="2")], id="no index"),
        pytest.param([piece("a", '{"x":1}', id="call_1"), piece("b")], id="an id like ours"),
        pytest.param([piece("a", '{"x"', id=""), piece(None, ":1}"), piece("b")], id="no id"),
        pytest.param(
            [piece("a", '{"x":1}', index=0, id="1"), piece("b", "", index=0, id="2")], id="index 0"
        ),
        pytest.param(
            [
                piece("a", '{"x"', index=0, id="1"),
                piece("a", ":1}", index=0, id="1"),
                piece("b", {}, index=1, id="1"),
            ],
            id="repeated name and id",
        ),
    ],
)
async def test_calls_are_assembled_and_count_even_after_stop(pieces):
    reply = await reply_to(b"".join(pieces) + STOP)
    assert [(c.name, c.arguments) for c in reply.calls] == [("a", '{"x":1}'), ("b", "{}")]
    assert len({call.id for call in reply.calls} - {""}) == 2


async def test_a_thought_signature_is_echoed_on_its_call():
    signature = {"google": {"thought_signature": "S1"}}
    stream = piece("now", "{}", id="a", extra_content=signature) + piece("now", "{}", id="b") + STOP
    _, seen = await second_request(Raw(stream), name="gemini/m")
    assert [call.get("extra_content") for call in seen.messages[1]["tool_calls"]] == [
        signature,
        None,
    ]


async def test_reasoning_details_are_merged_and_echoed():
    text, sealed = (
        {"type": "reasoning.text", "index": 0},
        {"type": "reasoning.encrypted", "index": 0},
    )
    stream = delta(reasoning="a", reasoning_details=[text | {"text": "a"}])
    stream += delta(
        reasoning_details=[text | {"text": "b", "signature": "s"}, sealed | {"data": "d"}]
    )
    reply, seen = await second_request(Raw(stream + piece("now", id="a") + STOP))
    assert reply.reasoning == "ab"
    merged = [text | {"text": "ab", "signature": "s"}, sealed | {"data": "d"}]
    assert seen.messages[1]["reasoning_details"] == merged


async def test_chunks_without_choices_or_deltas():
    stream = event({"id": "", "model": "", "choices": []}) + b": PROCESSING\n\n"
    stream += delta(content="hi") + delta("stop") + event({"choices": [{"index": 0}]}) + DONE
    receipt = (reply := await reply_to(stream)).receipt
    assert (reply.text, receipt.served_by, receipt.input_tokens) == ("hi", None, None)


@pytest.mark.parametrize("end", [DONE, delta("stop")])
async def test_either_end_is_enough(end):
    assert (await reply_to(delta(content="a\u2028b") + end)).text == "a\u2028b"


async def test_a_character_split_between_deltas_is_whole_again():
    stream = delta(content="\ud83d") + delta(content="\ude00 \ud83d") + piece("now", id="a") + STOP
    reply, seen = await second_request(Raw(stream))
    assert reply.text == seen.messages[1]["content"] == "😀 \ufffd"


@pytest.mark.parametrize(
    ("stream", "reasoning", "text"),
    [
        (delta(reasoning="r", reasoning_content="r") + delta(content="t"), "r", "t"),
        (delta(content="<thi") + delta(content="nk>r</think>\n\nt"), "r", "t"),
        (delta(content="r</think>t"), "r", "t"),
        (delta(content='{"quote": "</think>"}'), "", '{"quote": "</think>"}'),
        (delta(content="Use <think>a</think>."), "", "Use <think>a</think>."),
        (delta(content=[{"thinking": [{"text": "r"}]}, {"text": "t"}]), "r", "t"),
    ],
)
async def test_reasoning_is_kept_apart(stream, reasoning, text):
    reply = await reply_to(stream + STOP)
    assert (reply.reasoning, reply.text) == (reasoning, text)


async def test_json_that_lands_in_the_reasoning_is_the_answer():
    reply = await reply_to(Say(reasoning='{"a": 1}'), question(json_schema={"type": "object"}))
    assert reply.text == '{"a": 1}'


async def test_a_refusal_is_the_models_reply():
    reply = await reply_to(delta(content=None, refusal="No.") + STOP)
    assert (reply.text, reply.finish) == ("No.", Finish.REFUSED)
    output = [{"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}]
    stream = typed("response.completed", response={"output": output})
    reply = await reply_to(stream, protocol="responses")
    assert (reply.text, reply.finish) == ("No.", Finish.REFUSED)


@every_protocol
@pytest.mark.parametrize(
    ("say", "finish"),
    [
        (Say("Half a", finish="length"), Finish.CAPPED),
        (Say(reasoning="Hm", finish="length"), Finish.CAPPED_IN_REASONING),
        (Say("<think>Hm", finish="length"), Finish.CAPPED_IN_REASONING),
        (Say(finish="length", usage=(5, 32)), Finish.CAPPED_IN_REASONING),
        (Say("Half a", finish="content_filter"), Finish.FILTERED),
    ],
)
async def test_finishes(protocol, say, finish):
    reply = await reply_to(say, protocol=protocol)
    assert (reply.finish, reply.receipt.finish) == (finish, finish.value)


@pytest.mark.parametrize(
    ("reason", "finish", "calls"),
    [("tool_use", Finish.STOP, ["{}"]), ("schema_enforcement_failed", Finish.MALFORMED, [])],
)
async def test_anthropic_call_without_arguments(reason, finish, calls):
    block = {"type": "tool_use", "id": "a", "name": "now", "input": {}}
    stream = (
        typed("ping") + typed("novel") + typed("content_block_start", index=0, content_block=block)
    )
    empty = {"type": "input_json_delta", "partial_json": ""}
    stream += typed("content_block_delta", index=0, delta=empty)
    stream += typed("message_delta", delta={"stop_reason": reason})
    reply = await reply_to(stream, protocol="anthropic")
    assert (reply.finish, [call.arguments for call in reply.calls]) == (finish, calls)


WHOLE_CALL = {"id": "a", "function": {"name": "now", "arguments": "{}"}}
WHOLE_BODIES = {
    "chat": {"choices": [{"message": {"content": "hi", "tool_calls": [WHOLE_CALL]}}]},
    "responses": {
        "status": "completed",
        "error": None,
        "output": [
            {"type": "message", "content": [{"type": "output_text", "text": "hi"}]},
            {"type": "function_call", "call_id": "a", "name": "now", "arguments": "{}"},
        ],
    },
    "anthropic": {
        "stop_reason": "tool_use",
        "content": [
            {"type": "text", "text": "hi"},
            {"type": "tool_use", "id": "a", "name": "now", "input": {}},
        ],
    },
}


@every_protocol
async def test_a_server_that_does_not_stream(protocol):
    reply = await reply_to(Fail(200, WHOLE_BODIES[protocol]), protocol=protocol)
    assert (reply.text, [(c.id, c.name, c.arguments) for c in reply.calls]) == (
        "hi",
        [("a", "now", "{}")],
    )


def paused(text):
    block = {"type": "server_tool_use", "id": "s", "name": "search", "input": {}}
    query = {"type": "input_json_delta", "partial_json": '{"q": "time"}'}
    return Raw(
        typed("message_start", message={"usage": {"input_tokens": 7, "output_tokens": 3}})
        + typed("content_block_start", index=0, content_block={"type": "text", "text": text})
        + typed("content_block_start", index=1, content_block=block)
        + typed("content_block_delta", index=1, delta=query)
        + typed("message_delta", delta={"stop_reason": "pause_turn"})
    )


async def test_a_paused_turn_is_sent_back_and_read_as_one_reply():
    with Server(in_turn(paused("It is "), Say("noon.", [("now", {})]), "Done.")) as server:
        spec = spec_at(server.url, protocol="anthropic")
        reply = await ask(spec, question(functions=[NOW]))
        await ask(spec, follow_up(reply))
    assert (reply.text, reply.finish, len(reply.calls)) == ("It is noon.", Finish.STOP, 1)
    assert (reply.receipt.input_tokens, reply.receipt.output_tokens) == (57, 13)
    resent, replayed = (seen.messages[1]["content"] for seen in server.requests[1:])
    search = {"type": "server_tool_use", "id": "s", "name": "search", "input": {"q": "time"}}
    assert resent == replayed[:2] == [{"type": "text", "text": "It is "}, search]
    assert [block["type"] for block in replayed[2:]] == ["text", "tool_use"]


async def test_a_turn_that_pauses_for_ever_is_given_up():
    reply = await reply_to(paused("."), protocol="anthropic")
    assert (reply.finish, reply.text) == (Finish.PAUSED, "......")


@pytest.mark.parametrize("reason", ["SAFETY", "recitation", "content_filter: OTHER", "refusal"])
async def test_a_filter_under_its_providers_own_name_is_no_empty_answer(reason):
    assert (await reply_to(delta(reason) + DONE)).finish is Finish.FILTERED
