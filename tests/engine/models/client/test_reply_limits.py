"""Replies that run on, and conversations that an endpoint cuts short."""

import itertools
from dataclasses import replace

import pytest

from tauglich.engine.limits import MAX_CALLS_PER_STEP
from tauglich.engine.models.conversation import Finish, ModelError
from tauglich.engine.models.protocols import visible_output as visible
from tests.support.server import Raw, Say, Server
from tests.support.streams import delta
from tests.support.wire import PROTOCOLS, ask, question, reply_to, spec_at

LIMITED = question(max_visible_tokens=100)


def endless(piece, first=b""):
    return Raw(itertools.chain([first], itertools.repeat(piece)))


def call(index=0, **function):
    return delta(tool_calls=[{"index": index, "function": function}])


@pytest.mark.parametrize(
    "answer",
    [
        endless(delta(content="again ")),
        endless(delta(content="\n" * 20)),
        endless(delta(content="again "), first=delta(content="<think>Hm.</think>")),
        endless(call(arguments='"a", '), first=call(name="now")),
    ],
)
async def test_endless_visible_output_is_cut_and_its_cost_marked_as_an_estimate(answer):
    reply = await reply_to(answer, LIMITED, model={"price": {"input": 1, "output": 1}})
    assert reply.finish is Finish.RAN_ON
    assert reply.receipt.cost_usd > 0
    assert "estimated" in reply.notes[-1]


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize(
    "say",
    [
        Say("internationalise " * 50, pieces=400, usage=(5, 100)),
        Say("ok", reasoning="hm " * 2000, pieces=50, usage=(5, 2001)),
        Say(f"<think>{'hm ' * 2000}</think>ok", pieces=50, usage=(5, 2003)),
        Say("ok", usage=(5, 2000)),
    ],
)
async def test_neither_reasoning_nor_a_reply_within_the_limit_is_cut(protocol, say):
    assert (await reply_to(say, LIMITED, protocol=protocol)).finish is Finish.STOP


async def test_reasoning_that_only_its_closing_tag_gives_away_is_not_cut():
    say = Say(f"{'hm ' * 500}</think>ok", pieces=10, pace=0.005)
    assert (await reply_to(say, LIMITED, name="lab/deepseek-r1")).text == "ok"


@pytest.mark.parametrize("finish", ["stop", "length"])
async def test_a_whole_reply_over_the_limit_ran_on_too(finish):
    assert (await reply_to(Say("a " * 101, finish=finish), LIMITED)).finish is Finish.RAN_ON


@pytest.mark.parametrize(("written", "finish"), [(101, Finish.RAN_ON), (60, Finish.CONTEXT_FULL)])
async def test_a_model_that_cannot_reason_gets_the_limit_as_its_cap(written, finish):
    with Server(Say("and on", finish="length", usage=(5, written))) as server:
        spec = spec_at(server.url)
        spec = replace(spec, provider=spec.provider.for_model("local/smollm2-1.7b"))
        assert (await ask(spec, LIMITED)).finish is finish
    assert server.requests[0].body["max_tokens"] == 101


async def test_limits_hold_without_a_visible_limit(monkeypatch):
    assert (await reply_to(endless(delta(reasoning="x" * 50_000)))).finish is Finish.RAN_ON
    calls = Raw(call(index, name="now") for index in itertools.count())
    assert f"{MAX_CALLS_PER_STEP} calls" in (await reply_to(calls)).notes[0]
    monkeypatch.setattr(visible, "MAX_REPLY_BYTES", 1_000_000)
    with pytest.raises(ModelError, match="1 MB"):
        await reply_to(endless(b"x" * 50_000, first=b"data: "))


@pytest.mark.parametrize(
    ("name", "words", "read", "finish"),
    [
        ("ollama/m", 9000, 4096, Finish.CONTEXT_TRUNCATED),
        ("ollama/m", 9000, 300, Finish.CONTEXT_TRUNCATED),
        ("openai/m", 9000, 4096, Finish.CONTEXT_TRUNCATED),
        ("ollama/m", 9000, 9020, Finish.STOP),
        ("ollama/m", 900, 50, Finish.STOP),
        ("openai/m", 4000, 4096, Finish.STOP),
    ],
)
async def test_silent_truncation(name, words, read, finish):
    reply = await reply_to(Say("ok", usage=(read, 1)), question("word " * words), name=name)
    assert reply.finish is finish


@pytest.mark.parametrize(
    ("name", "finish", "expected"),
    [("ollama/m", "stop", Finish.CONTEXT_TRUNCATED), ("llamacpp/m", "length", Finish.CONTEXT_FULL)],
)
async def test_a_reply_that_fills_the_loaded_context(name, finish, expected):
    pages = {
        "/api/ps": {"models": [{"name": "m:latest", "context_length": 512}]},
        "/props": {"default_generation_settings": {"n_ctx": 512}},
    }
    with Server(Say("ok", finish=finish, usage=(500, 12)), pages) as server:
        assert (await ask(spec_at(server.url, name))).finish is expected


async def test_a_response_that_ends_just_at_its_cap_was_capped():
    reply = await reply_to(
        Say("Once", usage=(5, 16)), question(max_tokens=16), protocol="responses"
    )
    assert reply.finish is Finish.CAPPED
