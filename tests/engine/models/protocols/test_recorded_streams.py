"""Streams recorded from a real llama-server, read by us and by the vendors' SDKs."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tauglich.engine.models.client.bodies import PROTOCOLS
from tauglich.engine.models.conversation import Draft, Finish, ModelError
from tauglich.engine.models.failures import Failure
from tauglich.engine.models.protocols.sse import Event, EventParser
from tests.support.server import Raw, Server
from tests.support.wire import reply_to

CAPTURES = Path(__file__).with_name("captures")
STREAMS = {path.stem: path.read_bytes() for path in sorted(CAPTURES.glob("*.sse"))}
FINISH_MARKERS = {
    "chat": b'"finish_reason":"',
    "responses": b'"type":"response.completed"',
    "anthropic": b'"stop_reason":"',
}
USER = [{"role": "user", "content": "x"}]


def protocol_of(name):
    return name.partition("-")[0].replace("openai", "chat")


def read(name, chunks):
    reader = PROTOCOLS[protocol_of(name)].reader(Draft())
    for chunk in chunks:
        reader.feed(chunk)
    reader.close()
    return reader.content(), reader.finish, reader.usage, reader.served_by


def end_of_finish_event(name):
    stream = STREAMS[name]
    return stream.index(b"\n", stream.index(FINISH_MARKERS[protocol_of(name)]))


def chat_by_sdk(server):
    from openai import OpenAI
    from openai.lib.streaming.chat import ChatCompletionStreamState

    state = ChatCompletionStreamState()
    with OpenAI(base_url=server.url, api_key="none") as client:
        for chunk in client.chat.completions.create(model="m", messages=USER, stream=True):
            state.handle_chunk(chunk)
    whole = state.current_completion_snapshot
    choice, usage = whole.choices[0], whole.usage
    calls = [(c.id, c.function.name, c.function.arguments) for c in choice.message.tool_calls or []]
    tokens = usage.prompt_tokens, usage.completion_tokens, usage.prompt_tokens_details.cached_tokens
    return choice.message.content or "", calls, tokens, choice.finish_reason == "length"


def responses_by_sdk(server):
    from openai import OpenAI

    with OpenAI(base_url=server.url, api_key="none") as client:
        *_, last = client.responses.create(model="m", input="x", stream=True)
    whole, usage = last.response, last.response.usage
    calls = [(c.call_id, c.name, c.arguments) for c in whole.output if c.type == "function_call"]
    tokens = usage.input_tokens, usage.output_tokens, usage.input_tokens_details.cached_tokens
    return whole.output_text, calls, tokens, whole.status == "incomplete"


def anthropic_by_sdk(server):
    from anthropic import Anthropic

    with (
        Anthropic(base_url=server.origin, api_key="none") as client,
        client.messages.stream(model="m", messages=USER, max_tokens=9) as stream,
    ):
        whole = stream.get_final_message()
    text = "".join(block.text for block in whole.content if block.type == "text")
    calls = [(b.id, b.name, json.dumps(b.input)) for b in whole.content if b.type == "tool_use"]
    cached = whole.usage.cache_read_input_tokens
    tokens = whole.usage.input_tokens + cached, whole.usage.output_tokens, cached
    return text, calls, tokens, whole.stop_reason == "max_tokens"


@pytest.mark.parametrize("name", STREAMS)
async def test_our_reading_equals_the_vendor_sdks(name):
    protocol = protocol_of(name)
    by_sdk = {"chat": chat_by_sdk, "responses": responses_by_sdk, "anthropic": anthropic_by_sdk}
    with Server(Raw(STREAMS[name])) as server:
        theirs = by_sdk[protocol](server)
    reply = await reply_to(STREAMS[name], protocol=protocol)
    calls, used = [(c.id, c.name, c.arguments) for c in reply.calls], reply.receipt
    tokens = used.input_tokens, used.output_tokens, used.cached_tokens
    assert reply.text or calls
    assert (reply.text, calls, tokens, reply.finish is Finish.CAPPED) == theirs


@pytest.mark.parametrize("name", STREAMS)
@given(data=st.data(), line_end=st.sampled_from([b"\n", b"\r\n", b"\r"]))
def test_any_chunking_and_line_end_reads_the_same(name, data, line_end):
    stream = STREAMS[name].replace(b"\n", line_end)
    cuts = sorted(data.draw(st.lists(st.integers(0, len(stream)), max_size=30)))
    chunks = [stream[a:b] for a, b in zip([0, *cuts], [*cuts, len(stream)], strict=True)]
    assert read(name, chunks) == read(name, [STREAMS[name]])


@pytest.mark.parametrize("name", STREAMS)
def test_byte_by_byte_reads_the_same(name):
    stream = STREAMS[name].replace(b"\n", b"\r\n")
    assert read(name, [bytes([byte]) for byte in stream]) == read(name, [STREAMS[name]])


@pytest.mark.parametrize("name", STREAMS)
def test_truncated_anywhere_before_its_finish_reason_is_a_failure(name):
    for length in range(end_of_finish_event(name)):
        with pytest.raises(Failure) as caught:
            read(name, [STREAMS[name][:length]])
        assert caught.value.cause == "broken_stream"


@pytest.mark.parametrize("name", STREAMS)
def test_truncated_after_its_finish_reason_keeps_the_reply(name):
    for length in range(end_of_finish_event(name), len(STREAMS[name]), 7):
        assert read(name, [STREAMS[name][:length]])[:2] == read(name, [STREAMS[name]])[:2]


async def test_recorded_errors():
    overflow = Raw((CAPTURES / "openai-context-overflow.json").read_bytes(), 400)
    assert (await reply_to(overflow)).finish is Finish.CONTEXT_FULL
    with pytest.raises(ModelError, match="'nope' not found") as caught:
        await reply_to(Raw((CAPTURES / "openai-unknown-model.json").read_bytes(), 400))
    assert caught.value.cause == "unknown_model"


def test_framing():
    stream = "\ufeffevent: a\n: comment\ndata:1\ndata:  2\u2028\x85\n\n\nid: 7\n\ndata: last"
    parser = EventParser()
    events = parser.feed(stream.encode()) + parser.close()
    assert events == [Event(b"a", "1\n 2\u2028\x85".encode()), Event(b"", b"last")]
