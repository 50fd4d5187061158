"""Errors, retries, dropped settings, and when an endpoint is given up."""

import asyncio
import contextlib
import random
import time
from email.utils import formatdate

import pytest

from tauglich.engine.models.client import exchange
from tauglich.engine.models.client import server_state as endpoint
from tauglich.engine.models.client.pool import ModelPool
from tauglich.engine.models.conversation import Draft, Finish, ModelError
from tauglich.engine.models.failures import retry_after
from tests.support.server import Fail, Raw, Reset, Say, Server, closed_url, in_turn
from tests.support.streams import DONE, delta, event, typed
from tests.support.wire import NOW, PROTOCOLS, ask, question, reply_to, spec_at

pytestmark = pytest.mark.usefixtures("quick_retries")


def error(status, message="no", **fields):
    return Fail(status, {"error": {"message": message, **fields}})


async def outcome(pool, spec, request=None):
    try:
        return (await pool.model(spec).complete(request or question(), Draft())).text
    except ModelError as failure:
        return failure.cause


@pytest.mark.parametrize(
    "fault",
    [
        *(Fail(status) for status in (408, 409, 429, 500, 502, 503, 524, 529)),
        Fail(402, headers={"retry-after": "0.01"}),
        Fail(400, headers={"x-should-retry": "true"}),
        Fail(503, "Loading model"),
        Fail(200, {"error": {"code": 502, "message": "down"}}),
        Raw(b"<html>Bad gateway</html>", 502),
        Raw(b""),
        Raw(DONE),
        Raw(delta(content="half") + event({"error": {"code": None, "message": "x"}}) + DONE),
        Raw(delta(content="half") + delta("error") + DONE),
        Raw(delta(content="half") + delta(content="")),
        Raw(delta(content="half") + b"data: {torn\n\n" + delta("stop")),
        Raw(delta(content=7) + delta("stop")),
        Reset(),
    ],
)
async def test_a_passing_fault_is_retried_and_leaves_no_text(fault):
    reply = await reply_to(in_turn(fault, "whole"), retries=1)
    assert (reply.text, reply.receipt.tries) == ("whole", 2)


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("how", ["eof", "reset", "error"])
async def test_a_stream_that_breaks_is_retried_and_never_scored(protocol, how):
    broken = Say("half", breaks=how)
    assert (await reply_to(in_turn(broken, "whole"), retries=1, protocol=protocol)).text == "whole"
    with pytest.raises(ModelError):
        await reply_to(broken, protocol=protocol)


DAILY = [{"error": {"code": 429, "details": [{"quotaId": "RequestsPerDayPerProject"}]}}]
SPEND_LIMIT = {
    "type": "rate_limit_error",
    "details": {"error_code": "enforced_spend_limit_reached"},
}


@pytest.mark.parametrize(
    ("fault", "cause", "stops_other_models"),
    [
        (error(429, code="insufficient_quota"), "no_money", True),
        (error(429, type="project_spend_limit_exceeded"), "no_money", True),
        (error(429, **SPEND_LIMIT), "no_money", True),
        (Fail(429, DAILY, headers={"retry-after": "3"}), "no_money", True),
        (Fail(400, "Your credit balance is too low"), "no_money", True),
        (Fail(402), "no_money", True),
        (Raw(typed("error", error={"type": "billing_error"})), "no_money", True),
        (Fail(401), "unauthorized", True),
        (Fail(400, [{"error": {"message": "API key not valid."}}]), "unauthorized", True),
        (Fail(403), "unauthorized", False),
        (Fail(404, {"detail": "Not Found"}), "unknown_model", False),
        (Fail(200, {"error": "Unexpected endpoint or method."}), "bad_endpoint", False),
        (Raw(b"<!doctype html>"), "bad_endpoint", False),
        (Fail(400, '"m" does not support thinking'), "unsupported", False),
        (Fail(429, headers={"retry-after": "86400"}), "rate_limited", False),
    ],
)
async def test_a_final_fault_is_met_once(fault, cause, stops_other_models):
    said = []
    with Server(fault) as server:
        spec, other = spec_at(server.url), spec_at(server.url, "lab/other")
        async with ModelPool(notify=said.append) as pool:
            assert [await outcome(pool, spec) for _ in range(3)] == [cause] * 3
            assert pool.given_up(spec) in said[0]
            assert bool(pool.given_up(other)) == stops_other_models
    assert len(server.requests) == len(said) == 1


async def test_one_bad_key_does_not_stop_another_at_the_same_server():
    with Server(lambda seen: "ok" if "good" in seen.headers["authorization"] else Fail(401)) as s:
        bad, good = spec_at(s.url), spec_at(s.url, "own/m", env={"OWN_API_KEY": "good"})
        async with ModelPool() as pool:
            assert [await outcome(pool, bad), await outcome(pool, good)] == ["unauthorized", "ok"]
            assert pool.endpoint(bad) is pool.endpoint(good)


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (error(400, "use /v1/responses", param="reasoning_effort"), "protocol: responses"),
        (Fail(500, "tools param requires --jinja flag"), "tool support"),
        (Fail(400, "m does not support tools"), "tool support"),
        (Fail(400, '"auto" tool choice requires --enable-auto-tool-choice'), "tool support"),
    ],
)
async def test_a_model_without_tools_gets_advice_and_still_answers_prompts(fault, advice):
    said, tools = [], question(functions=[NOW])
    with Server(lambda seen: fault if seen.tools else "ok") as server:
        spec = spec_at(server.url, reasoning_effort="high")
        async with ModelPool(notify=said.append) as pool:
            outcomes = [await outcome(pool, spec, request) for request in (tools, tools, None)]
    assert outcomes == ["unsupported", "unsupported", "ok"]
    assert [seen.body["reasoning_effort"] for seen in server.requests] == ["high", "high"]
    assert advice in said[0]


@pytest.mark.parametrize(
    ("fault", "finish"),
    [
        (error(400, code="context_length_exceeded"), Finish.CONTEXT_FULL),
        (Fail(400, "This model's maximum context length is 9 tokens"), Finish.CONTEXT_FULL),
        (Fail(400, "prompt is too long: 9 tokens"), Finish.CONTEXT_FULL),
        (
            Raw(event({"error": "Keeping 9 tokens when context overflows"}, "error")),
            Finish.CONTEXT_FULL,
        ),
        (error(400, code="content_filter"), Finish.FILTERED),
        (Fail(403, "Your input was flagged for violence"), Finish.FILTERED),
        (Fail(500, "Failed to parse input at pos 3"), Finish.MALFORMED),
        (Fail(500, "error parsing tool call"), Finish.MALFORMED),
        (
            Raw(event(error(0, "does not match the expected format", code=500).body)),
            Finish.MALFORMED,
        ),
    ],
)
async def test_an_error_about_the_conversation_is_a_finish(fault, finish):
    reply = await reply_to(fault, retries=3)
    assert (reply.finish, reply.receipt.tries, len(reply.notes)) == (finish, 1, 1)


@pytest.mark.parametrize(
    ("field", "fault", "name"),
    [
        ("temperature", error(400, param="temperature", code="unsupported_value"), "temperature"),
        ("top_p", Fail(400, "`temperature` and `top_p` cannot both be specified"), "top_p"),
        ("seed", Fail(400, [{"error": {"message": 'Unknown name "seed"'}}]), "seed"),
        ("response_format", Fail(400, "response_format is unavailable"), "json_schema"),
        ("stream_options", Fail(422, {"detail": [{"loc": ["stream_options"]}]}), None),
        ("max_tokens", Fail(400, "Unsupported parameter: 'max_tokens'"), None),
    ],
)
async def test_a_refused_setting_is_dropped_once_and_recorded(field, fault, name):
    said, request = [], question(temperature=0, seed=1, max_tokens=9, json_schema={"a": 1})
    with Server(lambda seen: fault if field in seen.body else "ok") as server:
        async with ModelPool(retries=0, notify=said.append) as pool:
            model = pool.model(spec_at(server.url, model={"top_p": 0.9}))
            replies = [await model.complete(request, Draft()) for _ in range(2)]
    first, _, last = (seen.body for seen in server.requests)
    assert first.keys() - last.keys() == {field}
    assert last.get("max_tokens") or last["max_completion_tokens"]
    for lines in (said, *(reply.notes for reply in replies)):
        assert [name in line for line in lines] == ([True] if name else [])


async def test_a_setting_that_was_not_the_trouble_is_kept():
    echo = Fail(400, "bad request: {temperature: 0}")
    with Server(in_turn(echo, echo, "ok")) as server:
        async with ModelPool() as pool:
            spec = spec_at(server.url, model={"temperature": 0})
            assert [await outcome(pool, spec), await outcome(pool, spec)] == ["rejected", "ok"]
    assert server.requests[-1].body["temperature"] == 0


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after-ms": "250", "retry-after": "9"}, 0.25),
        ({"retry-after-ms": "soon", "retry-after": "1.5"}, 1.5),
        *(({"retry-after": text}, None) for text in ("-1", "nan", "inf", "soon", formatdate(0))),
    ],
)
def test_retry_after(headers, seconds):
    assert retry_after(headers) == seconds


def test_retry_after_as_a_date():
    assert 3000 < retry_after({"retry-after": formatdate(time.time() + 3600, usegmt=True)}) <= 3600


async def test_a_waiting_request_says_why_frees_its_slot_and_ends_with_its_endpoint():
    with Server(in_turn(Fail(429, headers={"retry-after": "100"}), Fail(402))) as server:
        spec, draft = spec_at(server.url), Draft()
        async with ModelPool(concurrency=1) as pool:
            waiting = asyncio.create_task(pool.model(spec).complete(question(), draft))
            while draft.waiting != "rate limit; trying again in 100 s":
                await asyncio.sleep(0.01)
            assert await outcome(pool, spec) == "no_money"
            with pytest.raises(ModelError, match="Add credit"):
                await asyncio.wait_for(waiting, 50)
    assert len(server.requests) == 2


async def test_keep_alives_are_no_progress(monkeypatch):
    with pytest.raises(ModelError, match=r"within 0\.2 s"):
        await reply_to(Say("half", breaks="stall"), timeout=0.2)
    monkeypatch.setattr(exchange, "SILENCE", 0.1)
    with pytest.raises(ModelError, match="no progress") as caught:
        await reply_to(Say("half", breaks="stall"), timeout=2)
    assert caught.value.cause == "timeout"


async def test_a_whole_reply_survives_a_connection_that_stays_open():
    def lingering():
        yield delta(content="ok") + delta("stop") + DONE
        while True:
            yield b": still here\n\n"

    assert (await reply_to(Raw(lingering(), pace=0.02))).text == "ok"


async def test_an_endpoint_that_refuses_connections_is_given_up(monkeypatch):
    monkeypatch.setattr(endpoint, "SECONDS_UNREACHABLE", 0.05)
    spec = spec_at(closed_url())
    async with ModelPool(retries=10**6) as pool:
        assert await outcome(pool, spec) == "unreachable"
        assert f"{spec.endpoint.base_url}: connection refused" in pool.given_up(spec)


async def test_a_model_that_always_fails_is_given_up_alone():
    with Server(lambda seen: Fail(502) if seen.model == "m" else "ok") as server:
        down, up = spec_at(server.url), spec_at(server.url, "lab/up")
        async with ModelPool() as pool:
            assert {await outcome(pool, down) for _ in range(20)} == {"server_error"}
            assert await outcome(pool, up) == "ok"
    assert len(server.requests) == 3 * 6 + 1


@pytest.mark.parametrize("retries", [0, 12])
async def test_one_failure_in_five_is_no_outage(retries):
    faults = [Fail(429), Fail(503), Reset(), Say("half", breaks="error"), Say("half", breaks="eof")]

    def flaky(seen):
        luck = random.Random(seen.number)
        return luck.choice(faults) if luck.random() < 0.2 else Say(seen.prompt, delay=0.05)

    with Server(flaky) as server:
        spec = spec_at(server.url)
        async with ModelPool(retries=retries, concurrency=64) as pool:
            asked = [outcome(pool, spec, question(str(number))) for number in range(200)]
            right = sum(text == str(n) for n, text in enumerate(await asyncio.gather(*asked)))
            assert pool.given_up(spec) is None
    assert right == 200 if retries else 140 < right < 200


async def test_cancelled_requests_give_their_slots_back():
    with Server(lambda seen: Say("ok", breaks="stall" if seen.number == 1 else None)) as server:
        spec = spec_at(server.url)
        async with ModelPool(concurrency=1) as pool:
            asked = asyncio.gather(*(outcome(pool, spec) for _ in range(3)))
            await asyncio.to_thread(server.wait_for, 1)
            asked.cancel()
            with contextlib.suppress(asyncio.CancelledError):
                await asked
            assert await outcome(pool, spec) == "ok"
            assert pool.endpoint(spec).slots.busy == 0


async def test_an_error_message_is_one_short_printable_line():
    with (
        Server(Fail(400, "\x1b[2J\n" + "x" * 100_000)) as server,
        pytest.raises(ModelError) as caught,
    ):
        await ask(spec_at(server.url))
    assert str(caught.value).isprintable()
    assert len(str(caught.value)) < 600
