"""What an endpoint lost, cut or misfiled is never taken for the model's reply."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tauglich.engine.models.client.pool import ModelPool
from tauglich.engine.models.conversation import Draft, Finish, ModelError
from tauglich.engine.models.protocols.chat import ChatReader
from tests.engine.models.protocols.test_protocols import STOP, piece, second_request
from tests.support.server import Fail, Raw, Say, Server, in_turn
from tests.support.streams import DONE, delta, event, typed
from tests.support.wire import NOW, question, reply_to, spec_at

pytestmark = pytest.mark.usefixtures("quick_retries")

HALF_A_CALL = piece("now", '{"zone": "Os', index=0, id="a")


def routed(reason, native):
    choice = {"delta": {}, "finish_reason": reason, "native_finish_reason": native}
    return event({"choices": [choice]}) + DONE


@pytest.mark.parametrize(
    "stream",
    [
        delta(role="assistant") + DONE,
        delta(reasoning_content="Hm") + DONE,
        HALF_A_CALL + DONE,
        delta(content="Let me see.") + piece("now", "", index=0, id="a") + DONE,
        HALF_A_CALL + delta("never heard of") + DONE,
        *(delta(content="half") + delta(r) + DONE for r in ("cancelled", "CANCELED", "timeout")),
        delta(content="half") + routed("stop", "cancelled"),
        delta(content="Let me see.") + delta("tool_calls") + DONE,
        piece(index=0) + delta("tool_calls") + DONE,
        delta(content="half") + event({"choices": [], "x_groq": {"error": "over_capacity"}}) + STOP,
    ],
)
async def test_a_reply_that_the_endpoint_lost_is_retried_and_then_an_error(stream):
    reply = await reply_to(in_turn(Raw(stream), "whole"), retries=1)
    assert (reply.text, reply.calls, reply.receipt.tries) == ("whole", [], 2)
    with pytest.raises(ModelError):
        await reply_to(stream)


@pytest.mark.parametrize("reason", ["tool_use", "never_heard_of"])
async def test_anthropic_ends_without_what_it_announced(reason):
    with pytest.raises(ModelError):
        await reply_to(typed("message_delta", delta={"stop_reason": reason}), protocol="anthropic")


@pytest.mark.parametrize("end", [DONE, delta("never heard of") + DONE])
async def test_a_whole_reply_needs_no_known_reason_unless_the_model_gives_them_otherwise(end):
    assert len((await reply_to(piece("now", "{}", index=0) + end)).calls) == 1
    half = Raw(delta(content="half") + end)
    with Server(in_turn(half, "one", half, "two")) as server:
        async with ModelPool() as pool:
            model = pool.model(spec_at(server.url))
            texts = [(await model.complete(question(), Draft())).text for _ in range(3)]
    assert texts == ["half", "one", "two"]


async def test_the_models_own_broken_call_or_silence_stands():
    reply = await reply_to(HALF_A_CALL + delta("tool_calls") + DONE)
    assert (reply.finish, reply.calls[0].arguments) == (Finish.STOP, '{"zone": "Os')
    assert (await reply_to(delta(role="assistant") + STOP)).finish is Finish.STOP


@pytest.mark.parametrize(
    ("reason", "native", "finish"),
    [
        ("tool_calls", "length", Finish.CAPPED),
        ("stop", "MAX_TOKENS", Finish.CAPPED),
        ("stop", "SAFETY", Finish.FILTERED),
        ("error", "MALFORMED_FUNCTION_CALL", Finish.MALFORMED),
        ("length", "stop", Finish.CAPPED),
        ("tool_calls", "completed", Finish.STOP),
    ],
)
async def test_openrouters_native_finish_reason(reason, native, finish):
    assert (await reply_to(HALF_A_CALL + routed(reason, native))).finish is finish


@given(
    calls=st.lists(
        st.tuples(st.sampled_from("ab"), st.sampled_from([{}, {"x": 1}, {"x": {"y": "}"}}])),
        min_size=1,
        max_size=4,
    ),
    size=st.integers(1, 20),
    name_first=st.booleans(),
    name_always=st.booleans(),
)
def test_calls_that_all_have_index_0_and_no_id_stay_apart(calls, size, name_first, name_always):
    reader = ChatReader(Draft())
    for name, arguments in calls:
        text = json.dumps(arguments)
        parts = [""] * name_first + [text[at : at + size] for at in range(0, len(text), size)]
        for number, part in enumerate(parts):
            reader.feed(piece(name if name_always or not number else None, part, index=0))
    reader.feed(STOP)
    read = reader.content().calls
    assert [(call.name, json.loads(call.arguments)) for call in read] == calls
    assert len({call.id for call in read}) == len(calls)


async def test_a_call_that_is_stated_once_more_is_one_call():
    whole = piece("now", '{"x":1}', index=0, id="a")
    assert [c.arguments for c in (await reply_to(whole * 2 + STOP)).calls] == ['{"x":1}']


async def test_only_fields_that_are_known_to_be_needed_go_back():
    signature = {"google": {"thought_signature": "S"}}
    stream = delta(channel="analysis", reasoning="Hm", extra_content=signature)
    stream += piece("now", "{}", index=0, id="a", status="done") + STOP
    _, seen = await second_request(Raw(stream), name="groq/m")
    turn = seen.messages[1]
    assert turn.keys() == {"role", "content", "tool_calls", "reasoning", "extra_content"}
    assert turn["tool_calls"][0].keys() == {"id", "type", "function"}


@pytest.mark.parametrize(
    "text",
    [
        "[THINK]Pier 3?[/THINK]Pier 8.",
        "Pier 3?[/THINK]Pier 8.",
        "\n<Thinking>Pier 3?</thinking>\nPier 8.",
        "<thought>Pier 3?</thought>Pier 8.",
        "<reasoning>Pier 3?</reasoning>Pier 8.",
        "<think></think> <think>Pier 3?</think>Pier 8.",
        "<seed:think>Pier 3?</seed:think>Pier 8.",
        "◁think▷Pier 3?◁/think▷Pier 8.",
        "<|START_THINKING|>Pier 3?<|END_THINKING|>Pier 8.",
        "<|begin_of_thought|>Pier 3?<|end_of_thought|>Pier 8.",
        "<|channel>thought\nPier 3?<channel|>Pier 8.",
        "<|channel|>analysis<|message|>Pier 3?<|end|>"
        "<|start|>assistant<|channel|>final<|message|>Pier 8.",
    ],
)
async def test_thoughts_in_any_common_tag_are_reasoning(text):
    reply = await reply_to(Say(text, pieces=5))
    assert (reply.reasoning, reply.text) == ("Pier 3?", "Pier 8.")


@pytest.mark.parametrize(
    "text", ["Write [THINK]a[/THINK].", "<thinker>a</thinker>", "[Thinking] 8"]
)
async def test_a_quoted_or_similar_tag_is_text(text):
    assert (await reply_to(Say(text))).text == text


async def test_a_thought_in_the_text_joins_the_reasoning_that_came_apart():
    reply = await reply_to(Say("<think>b</think>c", reasoning="a"))
    assert (reply.reasoning, reply.text) == ("a\n\nb", "c")


@pytest.mark.parametrize(
    ("say", "protocol", "finish"),
    [
        (Say(reasoning="Pier 8."), "chat", Finish.ONLY_REASONING),
        (Say("\n", reasoning="Pier 8."), "chat", Finish.ONLY_REASONING),
        (Say(calls=[("now", {})], reasoning="Hm."), "chat", Finish.STOP),
        (Say("<think>Hm.</think>"), "chat", Finish.STOP),
        (Say(reasoning="Signed."), "anthropic", Finish.STOP),
        (Say(reasoning="Sealed."), "responses", Finish.STOP),
    ],
)
async def test_only_reasoning_is_suspect_where_a_parser_filed_it(say, protocol, finish):
    assert (await reply_to(say, protocol=protocol)).finish is finish


SILENT_END = Raw(delta(content="Let me see.") + delta(content=""))
WHOLE = Fail(200, {"choices": [{"message": {"content": "Noon."}, "finish_reason": "stop"}]})
WITH_TOOLS = question(functions=[NOW])


@pytest.mark.parametrize(
    "text",
    [
        "XML syntax error on line 8: element <function> closed by </parameter>",
        "expected element type <function> but have <parameter>",
        "invalid character '}' looking for beginning of value",
        "unexpected end of JSON input",
    ],
)
async def test_ollama_is_asked_why_it_ended_a_reply_without_a_word(text):
    def ollama(seen):
        return SILENT_END if seen.body["stream"] else Fail(500, text)

    reply = await reply_to(ollama, WITH_TOOLS, name="ollama/m")
    assert (reply.finish, text in reply.notes[0]) == (Finish.MALFORMED, True)


@pytest.mark.parametrize("name", ["ollama/m", "lab/m"])
async def test_ollama_is_not_sampled_until_it_works(name):
    marked = Raw(event({"system_fingerprint": "fp_ollama", "choices": []}) + SILENT_END.body)
    with Server(in_turn(marked, WHOLE)) as server:
        async with ModelPool() as pool:
            model = pool.model(spec_at(server.url, name))
            with pytest.raises(ModelError, match="without saying why"):
                await model.complete(WITH_TOOLS, Draft())
            assert (await model.complete(WITH_TOOLS, Draft())).text == "Noon."
            await model.complete(question(), Draft())
    assert [seen.body["stream"] for seen in server.requests] == [True, False, False, True]


@pytest.mark.parametrize(
    ("answer", "name"),
    [
        (in_turn(SILENT_END, Fail(500, "model runner has unexpectedly stopped")), "ollama/m"),
        (SILENT_END, "ollama/m"),
        (Fail(500, "error unmarshalling llm prediction: invalid character 'x'"), "ollama/m"),
        (Fail(500, "invalid character '<' looking for beginning of value"), "lab/m"),
        (
            Fail(400, "tools.0.input_schema: Input does not match the expected shape"),
            "lab/m",
        ),
        (Fail(500, "messages.0: Input does not match the expected shape"), "lab/m"),
        (Fail(400, "Failed to parse input"), "lab/m"),
    ],
)
async def test_the_endpoints_own_trouble_is_no_unparsable_call(answer, name):
    with pytest.raises(ModelError):
        await reply_to(answer, WITH_TOOLS, name=name)
