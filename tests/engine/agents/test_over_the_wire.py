import json

from tauglich.engine.agents.model_loop import ModelLoop
from tauglich.engine.cases import Recorder
from tauglich.engine.config.settings import Config
from tauglich.engine.models.client.pool import ModelPool
from tauglich.engine.models.setup.resolve import resolve_model
from tests.support.server import Fail, Say, Server, in_turn
from tests.support.trials import released

SCHEMA = Say(calls=[("database", {"action": "schema"})])
SQL = "insert into messwerte values ('2026-03-02 17:00', 21.5)"
INSERT = Say(calls=[("database", {"action": "execute", "sql": SQL})])


async def attempt(handler):
    case = await released("database:look-up-schema")
    with Server(handler) as server:
        spec = resolve_model("openai/any", Config(env=server.env))
        async with ModelPool(retries=0) as pool:
            return await case.attempt(ModelLoop(pool.model(spec)), 1, Recorder()), server.requests


async def test_the_model_sees_each_result():
    outcome, requests = await attempt(in_turn(SCHEMA, INSERT, "Recorded."))
    assert outcome.verdict == "pass"
    assert "gemessen_um" in requests[1].results[0]


async def test_a_call_that_arrives_as_text_is_named_apart():
    outcome, _ = await attempt(Say('<tool_call>{"name":"database"}</tool_call>', pieces=4))
    assert (outcome.verdict, outcome.cause) == ("fail", "call_in_text")


async def test_broken_arguments_are_audited_but_never_replayed():
    moves = in_turn(Say(calls=[("database", '{"p":"a')]), SCHEMA, INSERT, "Recorded.")

    def like_llama_cpp(seen):
        try:
            for message in seen.body["messages"]:
                for call in message.get("tool_calls", []):
                    json.loads(call["function"]["arguments"])
        except ValueError:
            return Fail(500, "cannot parse the history")
        return moves(seen)

    outcome, _ = await attempt(like_llama_cpp)
    assert outcome.verdict == "partial"
    assert (outcome.calls[0].arguments, outcome.calls[0].ok) == ('{"p":"a', False)


async def test_a_reply_beyond_max_tokens_fails():
    outcome, _ = await attempt(Say("and so on " * 2000, pieces=2000, usage=(50, 6000)))
    assert (outcome.verdict, outcome.cause) == ("fail", "ran_on")


async def test_an_outage_is_no_verdict():
    outcome, _ = await attempt(in_turn(SCHEMA, Fail(503, "busy")))
    assert outcome.verdict == "error"
