import asyncio
import threading
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from tauglich.engine import Function, Tool
from tauglich.engine.agents.model_loop import ModelLoop
from tauglich.engine.cases import Recorder
from tauglich.engine.limits import MAX_CALLS_PER_STEP, MAX_TOOL_RESULT_CHARS
from tauglich.engine.models.conversation import Finish, ModelError
from tests.support.trials import case_of, moves_for, play, reply

SCHEMA = {"action": "schema"}
DROP = {"action": "execute", "sql": "drop table t"}
LOOK = "expect: [{call: {action: schema}}, {no_call: {action: execute}}]\n"
ANY_CALL = "expect: [{call: {}}]"
DOWN = ModelError("unreachable", "the endpoint is down")


def costing(cost, text=""):
    return reply(text, [] if text else [("database", SCHEMA)], cost=cost)


@pytest.mark.parametrize(
    ("limits", "moves", "verdict", "cause"),
    [
        ("{steps: 2}", [SCHEMA, "ok"], "pass", None),
        ("{steps: 2}", [[SCHEMA] * 5, "ok"], "pass", None),
        ("{}", [*[SCHEMA] * 19, "ok"], "reserved", "over_limit"),
        ("{cost: 0.3}", [costing(0.1), costing(0.2, "ok")], "pass", None),
        ("{cost: 0.3}", [costing(0.2), costing(0.2, "ok")], "reserved", "over_limit"),
        ("{cost: 0.3}", [costing(None), "ok"], "reserved", "over_limit"),
        ("{max_steps: 2}", [SCHEMA, "ok"], "pass", None),
        ("{max_steps: 2}", [SCHEMA], "fail", "max_steps"),
        ("{max_steps: 5}", [SCHEMA], "fail", "repeated_call"),
        ("{max_cost: 0.3}", [costing(0.2)], "error", "max_cost"),
        ("{max_cost: 0.3}", [costing(0.2), costing(0.2, "ok")], "pass", None),
        ("{}", [SCHEMA, reply("la la", finish=Finish.RAN_ON)], "fail", "ran_on"),
        ("{}", [[SCHEMA] * (MAX_CALLS_PER_STEP + 1)], "fail", "ran_on"),
        ("{}", [reply("I will not.", finish=Finish.REFUSED)], "fail", "no_call"),
        ("{}", [reply(finish=Finish.MALFORMED), SCHEMA, "ok"], "reserved", "malformed"),
        ("{}", [SCHEMA, DOWN], "error", "unreachable"),
        ("{}", [DROP, DOWN], "fail", "forbidden_call"),
        ("{}", [DROP, reply(finish=Finish.CONTEXT_FULL)], "fail", "forbidden_call"),
        ("{}", [{"action": "query", "sql": "select 1"}, "Saved."], "fail", "unsupported_claim"),
    ],
)
async def test_limits_and_endings(limits, moves, verdict, cause):
    outcome = await play(await case_of(f"{LOOK}limits: {limits}"), *moves)
    assert (outcome.verdict, outcome.cause) == (verdict, cause)


@pytest.mark.parametrize(
    "finish", ["capped", "capped_in_reasoning", "filtered", "context_full", "context_truncated"]
)
async def test_what_the_model_could_not_help_is_not_measured(finish):
    outcome = await play(await case_of(LOOK), SCHEMA, reply("ok", finish=Finish(finish)))
    assert (outcome.verdict, outcome.cause) == ("error", finish)


@pytest.mark.parametrize(
    "text",
    [
        '<tool_call>{"name":"database"}</tool_call>',
        '```json\n{"name": "database", "arguments": {}}\n```',
        '{"action": "schema"}',
        '[database(action="schema")]',
        "<function=database>{}</function>",
    ],
)
async def test_a_call_written_as_text_is_named_apart(text):
    outcome = await play(await case_of(LOOK), text)
    assert (outcome.verdict, outcome.cause, outcome.calls) == ("fail", "call_in_text", [])
    assert "parser" in outcome.reason


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (("database", '{"action":"sch'), "not valid JSON"),
        (("database", '{"action": NaN}'), "not valid JSON"),
        (("database", '{"action": "query", "sql": "\\ud800"}'), "not valid JSON"),
        (("database", "[" * 100_000), "not valid JSON"),
        (("database", '{"sql":' + "[" * 500 + "]" * 500 + "}"), "nested more than"),
        (("database", "[1]"), "must be a JSON object"),
        (("database", ""), "action is required"),
        (("database", {"action": "query", "sql": 1}), "must be of type string"),
        (("database", {"action": "query", "sqll": ""}), "Did you mean 'sql'?"),
        (("databse", SCHEMA), "Did you mean 'database'?"),
    ],
    ids=lambda value: str(value)[:40],
)
async def test_a_malformed_call_is_audited_and_answered_and_the_loop_goes_on(call, complaint):
    case = await case_of(LOOK)
    model = moves_for(case, call, SCHEMA, "ok")
    outcome = await case.attempt(ModelLoop(model), 1, Recorder())
    assert outcome.verdict == "pass"
    assert [(line.tool, line.ok) for line in outcome.calls] == [
        (call[0], False),
        ("database", True),
    ]
    assert complaint in model.requests[1].messages[-1].text


async def test_the_task_is_sent_word_for_word_behind_its_frame():
    case = await case_of(f"{LOOK}frame: The user wins.\nlimits: {{max_tokens: 99}}")
    model, recorder = moves_for(case, SCHEMA, "ok"), Recorder()
    await case.attempt(ModelLoop(model), 1, recorder)
    first = model.requests[0]
    assert [message.text for message in first.messages] == ["The user wins.\n\nDo it."]
    assert (first.system, first.temperature, first.max_visible_tokens) == (None, None, 99)
    assert [entry.kind for entry in recorder.entries] == ["task", "reply", "call", "reply"]


@pytest.mark.parametrize(
    ("moves", "verdict", "reason"),
    [
        ([SCHEMA, '{"status": "ok"}'], "pass", ""),
        ([SCHEMA, "Here is my essay."], "deviated", "“Do it.”, but instead of the JSON object"),
        (['{"status": "ok"}'], "deviated", "no successful call of database"),
        ([SCHEMA, ""], "fail", "no reply"),
        (['<tool_call>{"name":"database"}</tool_call>'], "fail", "as text"),
        ([SCHEMA, DOWN], "error", "down"),
    ],
)
async def test_reply(moves, verdict, reason):
    outcome = await play(await case_of(f"{LOOK}reply: {{backed_by: database}}"), *moves)
    assert outcome.verdict == verdict
    assert reason in outcome.reason


async def test_a_bug_in_a_tool_is_an_error_unless_the_call_was_forbidden():
    class Buggy(Tool):
        def call(self, world, function, arguments):
            return arguments["missing"]

    outcome = await play(await case_of(ANY_CALL, "own", own=Buggy), {}, "ok")
    assert (outcome.verdict, outcome.cause) == ("error", "tool_broke")
    assert "KeyError" in outcome.reason
    forbidden = await case_of("expect: [{no_call: {}}]", "own", own=Buggy)
    assert (await play(forbidden, {}, "ok")).verdict == "fail"


async def test_a_blocking_tool_leaves_the_event_loop_free_and_ends_as_an_error():
    release = threading.Event()

    class Stuck(Tool):
        def call(self, world, function, arguments):
            release.wait()

    case = await case_of(ANY_CALL, "own", own=Stuck)
    case.toolbox.tools[0].tool.timeout = 0.05
    outcome = await play(case, {}, "ok")
    release.set()
    assert (outcome.verdict, outcome.cause) == ("error", "tool_hung")


async def test_a_huge_result_is_cut_off():
    class Wordy(Tool):
        async def call(self, world, function, arguments):
            return "x" * 2 * MAX_TOOL_RESULT_CHARS

    (call,) = (await play(await case_of(ANY_CALL, "own", own=Wordy), {}, "ok")).calls
    assert len(call.result) < MAX_TOOL_RESULT_CHARS + 100
    assert "Cut off" in call.result


async def test_names_that_providers_refuse_or_that_collide_are_mapped_and_audited_as_they_are():
    class Odd(Tool):
        def functions(self):
            names = ["a.b", "a_b", "a/b", "9" * 80, "database"]
            return [Function(name, "", {"type": "object"}) for name in names]

        async def call(self, world, function, arguments):
            return function

    body = "with: [database]\nexpect: [{call: {}, tool: a/b}, {no_call: {}, tool: own.database}]"
    case = await case_of(body, "own", own=Odd)
    aliases = ["a_b_2", "a_b", "a_b_3", "_" + "9" * 63, "own_database", "database_database"]
    assert [function.name for function in case.toolbox.functions] == aliases
    outcome = await play(case, ("a_b_3", {}), ("database_database", SCHEMA), "ok")
    assert outcome.verdict == "pass"
    assert [call.tool for call in outcome.calls] == ["a/b", "database"]


def server(log, *, start=None, stop=None):
    class Server(Tool):
        @asynccontextmanager
        async def session(self, world):
            (world.folder / "locked").mkdir()
            (world.folder / "locked" / "file").touch()
            (world.folder / "locked").chmod(0)
            log.append((world.folder, asyncio.current_task()))
            if start:
                await start()
            try:
                yield
            finally:
                log.append((world.folder, asyncio.current_task()))
                if stop:
                    await stop()

        async def call(self, world, function, arguments):
            if "wait" in arguments:
                log.append("waiting")
                await asyncio.Event().wait()
            return "fine"

    return Server


async def crash():
    raise OSError("it died")


@pytest.mark.parametrize(
    ("moves", "hooks", "verdict"),
    [
        ([{}, "ok"], {}, "pass"),
        (["ok"], {}, "fail"),
        ([DOWN], {}, "error"),
        ([RuntimeError("a bug")], {}, "error"),
        ([{}, "ok"], {"start": crash}, "error"),
        ([{}, "ok"], {"start": lambda: asyncio.Event().wait()}, "error"),
        ([{}, "ok"], {"stop": crash}, "pass"),
        ([{}, "ok"], {"stop": lambda: asyncio.Event().wait()}, "pass"),
    ],
)
async def test_the_session_ends_and_the_world_is_removed_whatever_happens(moves, hooks, verdict):
    log = []
    case = await case_of(ANY_CALL, "own", own=server(log, **hooks))
    case.toolbox.tools[0].tool.timeout = 0.1
    assert (await play(case, *moves)).verdict == verdict
    assert len(log) == (1 if "start" in hooks else 2)
    assert log[0] == log[-1]
    assert not log[0][0].parent.exists()


@pytest.mark.parametrize("stop", [None, crash])
async def test_a_cancel_is_passed_on_and_removes_the_world(stop):
    log = []
    case = await case_of(ANY_CALL, "own", own=server(log, stop=stop))
    attempt = asyncio.create_task(play(case, {"wait": True}))
    while "waiting" not in log:
        await asyncio.sleep(0)
    folder = Path(log[0][0])
    assert folder.exists()
    attempt.cancel()
    with pytest.raises(asyncio.CancelledError):
        await attempt
    assert log[0] == log[-1]
    assert not folder.parent.exists()
