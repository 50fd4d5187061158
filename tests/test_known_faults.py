"""Faults that users have reported against similar tools: one test each, with the reported input."""

import json
import sys
from pathlib import Path

import pytest

from tauglich.engine import load_pack
from tauglich.engine.config.tools import McpConfig
from tauglich.engine.models.conversation import Finish
from tauglich.engine.tools.mcp.tool import McpTool
from tests.support.cli import sql, tauglich
from tests.support.judging import open_bench
from tests.support.packs import grade, write_pack
from tests.support.projects import COUNT, ECHO, counter, run_json, verdicts, word, write
from tests.support.server import Fail, Raw, Say, Server, in_turn
from tests.support.streams import DONE, delta, event, typed
from tests.support.wire import question, reply_to

QUERY = json.dumps({"action": "query", "sql": "select count(*) from t"})
CALL = {"index": 0, "id": "a", "function": {"name": "database", "arguments": QUERY}}
STOP = delta("stop") + DONE


def attempt_on(handler, trials=COUNT):
    with Server(handler) as server:
        result = run_json("run", "-m", "openai/x", write("t.yaml", trials), env=server.env)
    [attempt] = result["attempts"]
    return attempt


def replayed_calls(seen):
    return [call for message in seen.messages for call in message.get("tool_calls", [])]


@pytest.fixture
async def bench():
    async with open_bench() as opened:
        yield opened


def test_a_call_that_ends_with_stop_is_run():
    assert attempt_on(in_turn(Raw(delta(tool_calls=[CALL]) + STOP), "3"))["verdict"] == "pass"


def test_a_thought_signature_goes_back_with_its_call():
    signature = {"google": {"thought_signature": "S1"}}

    def gemini(seen):
        if not seen.step:
            return Raw(delta(tool_calls=[CALL | {"extra_content": signature}]) + STOP)
        if replayed_calls(seen)[0].get("extra_content") != signature:
            return Fail(400, [{"error": {"code": 400, "message": "no signature"}}])
        return "3"

    assert attempt_on(gemini)["verdict"] == "pass"


async def test_a_first_chunk_without_choices_is_skipped():
    stream = event({"id": "", "model": "", "choices": []}) + delta(content="hi") + STOP
    reply = await reply_to(stream)
    assert (reply.text, reply.receipt.served_by) == ("hi", None)


async def test_a_streamed_call_without_arguments_has_an_empty_object():
    block = {"type": "tool_use", "id": "a", "name": "now", "input": {}}
    empty = {"type": "input_json_delta", "partial_json": ""}
    stream = typed("content_block_start", index=0, content_block=block)
    stream += typed("content_block_delta", index=0, delta=empty)
    stream += typed("message_delta", delta={"stop_reason": "tool_use"})
    reply = await reply_to(stream, protocol="anthropic")
    assert [call.arguments for call in reply.calls] == ["{}"]


async def test_an_overload_inside_a_stream_is_retried_and_its_text_discarded():
    answers = in_turn(Say("half", breaks="error"), "whole")
    assert (await reply_to(answers, retries=1, protocol="anthropic")).text == "whole"


def test_a_call_that_arrives_as_text_is_told_from_no_call():
    attempt = attempt_on('<tool_call>{"name":"database"}</tool_call>')
    assert attempt["cause"] == "call_in_text" and "parser" in attempt["reason"]


def test_broken_arguments_do_not_poison_the_history():
    moves = in_turn(Say(calls=[("database", '{"p":"a')]), Say(calls=[("database", QUERY)]), "3")

    def llama_cpp(seen):
        valid = all(c["function"]["arguments"] in ("{}", QUERY) for c in replayed_calls(seen))
        return moves(seen) if valid else Fail(500, "Failed to parse tool call arguments")

    assert attempt_on(llama_cpp)["steps"] == 3
    assert sql("select arguments from tool_calls where not ok") == [{"arguments": '{"p":"a'}]


async def test_a_conversation_that_was_cut_silently_is_flagged():
    reply = await reply_to(Say("ok", usage=(4096, 1)), question("word " * 9000), name="ollama/m")
    assert reply.finish is Finish.CONTEXT_TRUNCATED


def test_tools_refused_with_reasoning_get_advice_and_no_lower_effort():
    write("tauglich.yaml", "endpoints: {openai: {reasoning_effort: high}}")
    efforts = []

    def openai(seen):
        efforts.append(seen.body["reasoning_effort"])
        return Fail(400, {"error": {"param": "reasoning_effort", "message": "use /v1/responses"}})

    attempt = attempt_on(openai)
    assert (attempt["verdict"], efforts) == ("error", ["high"])
    assert "protocol: responses" in attempt["reason"]


async def test_every_page_of_an_mcp_servers_tools_is_offered_once():
    server = Path(__file__).parent / "support" / "mcp_server.py"  # Its last cursor repeats.
    tool = McpTool(McpConfig(command=[sys.executable, str(server), "{world}"]), Path.cwd(), {}, 60)
    names = [function.name for function in await tool.functions()]
    assert len(names) == len(set(names)) == 10


async def test_a_judges_reply_without_a_verdict_is_no_pass(bench):
    assert (await bench.judged('{"reason":"The total is wrong."}')).score is None


async def test_an_unreadable_verdict_is_no_wrong_answer(bench):
    judgement = await bench.judged("Looks right to me.")
    assert (judgement.score, judgement.dimensions, judgement.red_flags) == (None, {}, [])


async def test_a_judges_outage_never_clears_an_answer_of_being_rude(bench):
    judgement = await bench.judged(Fail(503, "overloaded"), prompt="tone")
    assert (judgement.score, judgement.cause) == (None, "judge_down")


async def test_a_word_in_the_judges_prose_is_no_verdict(bench):
    assert (await bench.judged(grade(3) + "\nOne possible upgrade: score 5.")).score == 3
    assert (await bench.judged("GRADE: C\nOne possible upgrade: score 5.")).score is None


async def test_reading_a_grade_alters_no_string(bench):
    rationale = "it printed [7, ] twice"
    assert (await bench.judged(grade(3, rationale=rationale))).rationale == rationale


async def test_a_judges_own_pass_flag_counts_for_nothing(bench):
    assert (await bench.judged(grade(5)[:-1] + ', "pass": false}')).score == 5
    assert (await bench.judged('{"score":0.9,"pass":false}')).score is None


async def test_reasoning_that_uses_up_the_cap_is_no_score(bench):
    spent = Say(reasoning="Hm", finish="length", usage=(5, 32))
    judgement = await bench.judged(spent)
    assert (judgement.score, judgement.cause) == (None, "capped_in_reasoning")
    assert (await bench.judged(grade(), answer=spent)).score is None


async def test_cache_writes_are_billed_once():
    usage = {"input_tokens": 10, "cache_creation_input_tokens": 1000, "output_tokens": 1}
    stream = typed("message_start", message={"usage": usage})
    last = {"input_tokens": None, "output_tokens": 0}
    stream += typed("message_delta", delta={"stop_reason": "end_turn"}, usage=last)
    priced = {"price": {"input": 2, "output": 10, "cache_write": 2.5}}
    receipt = (await reply_to(stream, protocol="anthropic", model=priced)).receipt
    assert (receipt.input_tokens, receipt.cost_usd) == (1010, pytest.approx(0.00252))


async def test_a_request_on_the_users_own_provider_key_is_not_free():
    usage = {"cost": 0, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.02}}
    stream = delta("stop", content="ok") + event({"choices": [], "usage": usage}) + DONE
    assert (await reply_to(stream)).receipt.cost_usd == 0.02


def test_a_backslash_n_in_single_quotes_is_warned_of():
    config = write("tauglich.yaml", "models:\n  m: {id: vllm/m, extra_body: {stop: ['\\n']}}\n")
    done = tauglich("check", config)
    assert "tauglich.yaml:2" in done.stderr and "stays a backslash" in done.stderr


def test_an_unquoted_boolean_stays_the_text_that_was_written():
    assert load_pack(write_pack(("The total", "false"))).prompts[0].title == "false"


def test_a_daily_quota_stops_its_endpoint_and_no_other_until_a_resume():
    daily = Fail(429, [{"error": {"code": 429, "details": [{"quotaId": "RequestsPerDay"}]}}])
    models = ["-m", "openai/spent", "-m", "vllm/fine"]
    with Server(daily) as spent, Server(counter) as fine:
        env = {**spent.env, "VLLM_BASE_URL": fine.url}
        first = run_json("run", *models, write("t.yaml", COUNT), "--repeats", 5, env=env)
        assert sorted(verdicts(first)) == ["error"] * 5 + ["pass"] * 5
        assert first["exit_code"] == 3 and len(spent.requests) <= 2
        spent.handler = counter
        assert run_json("resume", env=env)["exit_code"] == 0
    assert len(fine.requests) == 10


def test_a_reply_outside_ascii_is_kept_under_an_ascii_locale():
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    with Server(lambda seen: f"{word(seen)} café") as server:
        done = tauglich("run", "-m", "openai/x", write("t.yaml", ECHO), env=server.env | locale)
    assert done.returncode == 0
    assert sql("select answer[-4:] as ending from attempts") == [{"ending": "café"}]
