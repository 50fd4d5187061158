"""An agent program as a real process, with the tools over MCP and a model behind the relay."""

import asyncio
import json
import os
import threading
from pathlib import Path

import httpx2
import pytest

from tauglich.engine.agents.relay import Relay
from tauglich.engine.agents.spec import describe_agent
from tauglich.engine.config.load import load_config
from tauglich.engine.errors import InputError
from tauglich.engine.records import Planned, Spent
from tauglich.engine.runs.work import AttemptJob
from tauglich.tui.dashboard.trials.attempt_pane import flight_state
from tests.support.agents import edit
from tests.support.programs import (
    COMMAND,
    LOOK,
    QUERY,
    RELAY,
    careful,
    run_agent,
    unstreamed,
    write_project,
)
from tests.support.projects import PACK, write
from tests.support.server import Fail, Raw, Say, Server, in_turn
from tests.support.streams import WRITERS

REAL_KEY = "sk-the-real-key-0123456789"
WITH_MESSAGES = RELAY | {"MESSAGES": "{messages}", "SYSTEM": "{system_prompt}"}
REPORTING = {"report": {"n": "number"}, "expect": [{"call": {}}, {"reported": {"n": 417}}]}
LOOKS, REPORTS = (
    Say(calls=[("database", QUERY)]),
    Say(calls=[("report", {"n": 417, "outcome": "done"})]),
)


@pytest.fixture
def server(monkeypatch):
    with Server(unstreamed(careful)) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", REAL_KEY)
        yield server


async def attempt(server=None, *answers, **project):
    if answers:
        server.requests.clear()
        server.handler = unstreamed(in_turn(*answers))
    write_project(**project)
    [found] = (await run_agent(limits={"retries": 1})).attempts
    return found


async def test_the_relay_gives_steps_tokens_cost_and_a_transcript(server):
    write_project()
    results = await run_agent(models=["main", "openai/second"])
    own, other = sorted(results.attempts, key=lambda each: each.model)
    assert (own.model, other.model) == ("agent/own", "agent/own@openai/second")
    assert (own.verdict, own.steps, own.input_tokens, own.output_tokens) == ("pass", 2, 100, 20)
    assert (own.cost_usd, own.answer, own.notes) == (pytest.approx(120e-6), "There are 417.", [])
    assert own.fingerprint != other.fingerprint
    assert {seen.model for seen in server.requests} == {"first", "second"}
    kinds = [(entry.kind, entry.step) for entry in results.transcripts[0]]
    assert kinds == [("task", 0), ("reply", 1), ("call", 1), ("reply", 2), ("output", 2)]

    lie = await attempt(server, Say("There are 417."))
    assert (lie.verdict, lie.cause, lie.blame, lie.steps) == ("fail", "no_call", "model", 1)


@pytest.mark.parametrize("command", [COMMAND, COMMAND[:-1]], ids=["argument", "input"])
async def test_a_task_full_of_shell_characters_arrives_as_it_is(server, command):
    task = (
        "-x \"a\" 'b' $(touch made) `id` ${HOME} $PATH; | & > out * ~ \\n {mcp_url} {world}\nä€ %s"
    )
    await attempt(trial={"task": task}, command=command, cwd="{scratch}")
    assert server.requests[0].prompt == task
    assert not {"made", "out"} & {path.name for path in Path().iterdir()}


async def test_the_program_never_sees_the_real_key(server, monkeypatch):
    monkeypatch.setenv("OTHER_SECRET", "not-for-the-program")
    monkeypatch.setenv("HTTP_PROXY", "http://127.0.0.1:9")
    monkeypatch.setenv("NO_PROXY", "127.0.0.0/8,localhost,127.0.0.1")
    play = (
        "url, body = env['BASE'] + '/chat/completions', dict(model=env['MODEL'], messages=[])\n"
        "got = [post(url, body, env['KEY']) for _ in range(2)]\n"
        "seen = [got, sys.argv, dict(env), open(env['CONFIG']).read(), os.listdir(env['OWN'])]\n"
        "json.dump(seen, open('seen.json', 'w'))\nloop()"
    )
    echoes = Fail(400, f"No such field, for {REAL_KEY}"), Say(f"You sent {REAL_KEY}")
    env = RELAY | {"CONFIG": "{mcp_config}", "OWN": "{scratch}"}
    found = await attempt(server, *echoes, LOOKS, Say("417"), play=play, env=env)
    text = Path("seen.json").read_text()
    got, argv, env, config, scratch = json.loads(text)
    assert found.verdict == "pass" and REAL_KEY not in text and "not-for-the" not in text
    assert [(status, "[redacted]" in body) for status, body in got] == [(400, True), (200, True)]
    assert {seen.headers["authorization"] for seen in server.requests} == {f"Bearer {REAL_KEY}"}
    assert json.loads(config)["mcpServers"]["tauglich"]["url"] == argv[1]
    assert (scratch, Path(env["OWN"]).exists()) == ([], False)
    assert env["no_proxy"].endswith(",127.0.0.1")


async def test_a_relay_takes_only_its_own_attempts_key_model_and_paths(server):
    release = threading.Event()
    server.handler = unstreamed(lambda seen: Say("417", hold=release))
    play = "json.dump(dict(env), open('%d.json' % os.getpid(), 'w'))\nloop()"
    write_project(play=play)
    running = asyncio.create_task(run_agent(repeats=2))
    await asyncio.to_thread(server.wait_for, 2)
    one, two = (json.loads(file.read_text()) for file in Path().glob("*.json"))
    async with httpx2.AsyncClient(trust_env=False) as http:

        async def status(base, key, path="/chat/completions", model="first"):
            headers = {"authorization": f"Bearer {key}"}
            return (
                await http.post(base + path, json={"model": model}, headers=headers)
            ).status_code

        assert await status(one["BASE"], two["KEY"]) == 401
        assert await status(one["BASE"], REAL_KEY) == 401
        assert await status(one["BASE"], one["KEY"], model="dearer") == 403
        assert await status(one["BASE"], one["KEY"], path="/files") == 404
        assert await status(one["BASE"].rsplit("/", 2)[0] + "/v1", one["KEY"]) == 404
    release.set()
    assert len((await running).attempts) == len(server.requests) == 2


@pytest.mark.parametrize(
    ("protocol", "path"),
    [("chat", "/chat/completions"), ("responses", "/responses"), ("anthropic", "/v1/messages")],
)
async def test_a_stream_passes_unchanged_after_a_retry(server, protocol, path):
    sent = []

    def handler(seen):
        body, end = WRITERS[protocol](Say("417", pieces=3), seen)
        sent.append(b"".join(body + end))
        return Say("4", breaks="eof") if seen.number == 1 else Raw(sent[-1])

    server.handler = handler
    play = (
        f"{LOOK}\nbody = dict(model=env['MODEL'], stream=True, odd=[1.5])\n"
        "beta = dict([('anthropic-beta', 'x'), ('cookie', 'y')])\n"
        f"open('got', 'w').write(post(env['BASE'] + '{path}', body, env['KEY'], **beta)[1])\n"
        "print(417)"
    )
    found = await attempt(play=play)
    seen = server.requests[-1]
    assert (found.verdict, found.steps, Path("got").read_bytes()) == ("pass", 1, sent[-1])
    assert (seen.protocol, seen.body) == (
        protocol,
        {"model": "first", "stream": True, "odd": [1.5]},
    )
    assert (seen.headers["anthropic-beta"], "cookie" in seen.headers) == ("x", False)


async def test_the_budget_holds_for_a_program_that_asks_many_times_at_once(server):
    server.handler = unstreamed(lambda seen: Say("Hm.", usage=(99_990, 10)))
    play = "import threading\nfor _ in range(8): threading.Thread(target=ask, args=[[]]).start()"
    write_project(play=play)
    results = await run_agent(limits={"budget_usd": 0.35})
    [spent] = [record for record in results.records if isinstance(record, Spent)]
    assert (len(server.requests), spent.cost_usd) == (3, pytest.approx(0.3))
    assert (results.attempts, results.records[-1].state) == ([], "stopped")


@pytest.mark.parametrize(
    ("play", "cause", "words"),
    [
        (f"{LOOK}; print(417); 1 / 0", "program_crashed", "ZeroDivisionError"),
        ("import time; time.sleep(90)", "program_hung", "did not end within"),
        ("print(ask([])['content'])", "tools_unlisted", "never listed the tools"),
        ("listed(); print(ask([])['content'])", "tools_unsent", "only without the tools"),
        (f"{LOOK}; print(417)", "relay_unused", "never got through"),
        ("env['MODEL'] = 'other'; loop()", "program_crashed", "asked for the model 'other'"),
        (f"{LOOK}; ask([]); post(env['BASE'], 0); print('Sorry.')", "reply_missed", "{api_key}"),
        ("print = id; loop()", "answer_unprinted", "printed nothing"),
        ("print('x' * 4_000_001)", "program_flooded", "more than 4 MB"),
        (f"while True: {LOOK}", "program_flooded", "after 256 calls"),
    ],
)
async def test_a_program_at_fault_is_not_measured(server, play, cause, words):
    trial, timeout = {"limits": {"max_steps": 2}}, 0.05 if cause == "program_hung" else 100
    found = await attempt(trial=trial, play=play, timeout=timeout)
    assert (found.verdict, found.blame, found.cause) == ("error", "program", cause)
    assert words in found.reason


async def test_a_reply_that_the_program_does_not_wait_for_is_not_held_against_the_model(
    server, monkeypatch
):
    release, answer = threading.Event(), Relay._answer

    async def releasing(*arguments):
        try:
            return await answer(*arguments)
        finally:
            release.set()

    def handler(seen):
        if seen.prompt != "slow":
            return careful(seen)
        release.clear()
        Path("asked").write_text("x")
        return Say("Too late.", hold=release)

    monkeypatch.setattr(Relay, "_answer", releasing)
    server.handler = unstreamed(handler)
    os.mkfifo("asked")
    hang_up = (
        "def hang_up():\n"
        "    url, said = urlsplit(env['BASE']), [dict(role='user', content='slow')]\n"
        "    body = json.dumps(dict(model=env['MODEL'], messages=said, tools=listed()))\n"
        "    line = HTTPConnection(url.netloc)\n"
        "    line.request('POST', url.path + '/chat/completions', body, KEYED)\n"
        "    open('asked').read()\n"
        "    line.close()\n"
        "KEYED = dict(authorization=env['KEY'])\n"
    )
    trial = {"limits": {"steps": 2, "max_steps": 2}}
    # Nor does a refused request matter that comes after the answer.
    found = await attempt(trial=trial, play=f"{hang_up}hang_up(); loop(); post(env['BASE'], 0)")
    assert (found.verdict, found.steps) == ("pass", 3)
    for play in ("hang_up(); print('Sorry.')", "hang_up(); hang_up(); loop()"):
        found = await attempt(trial=trial, play=hang_up + play)
        assert (found.verdict, found.blame, found.cause) == ("error", "program", "reply_missed")
        assert "a longer timeout" in found.reason


async def test_the_endpoint_the_tool_and_the_model_keep_their_own_faults(server):
    faults = {
        ("error", "endpoint", "server_error"): Fail(503),
        ("error", "endpoint", "rejected"): Fail(400, "Unknown field"),
        ("error", "endpoint", "capped"): Say("There", finish="length"),
        ("fail", "model", "ran_on"): Say("and so on " * 2000),
        ("fail", "model", "max_steps"): LOOKS,
    }
    for expected, answer in faults.items():
        found = await attempt(server, answer, trial={"limits": {"max_steps": 2, "steps": 2}})
        assert (found.verdict, found.blame, found.cause) == expected
    write("mine.py", 'def mine() -> int:\n    """Breaks."""\n    return 1 // 0\n')
    project = {"tool": "mine", "config": {"tools": {"mine": {"python": "mine:mine"}}}}
    calling = Say(calls=[("mine", {})])
    found = await attempt(server, calling, trial={"expect": [{"call": {}}]}, **project)
    assert (found.verdict, found.blame, len(server.requests)) == ("error", "tool", 1)


async def test_a_change_that_no_call_made_is_a_bypass_and_never_a_pass():
    code = 'from tauglich.engine import World\ndef where(world: World) -> str:\n    """Tell."""\n'
    write("mine.py", code + "    return str(world.folder)\n")
    project = {"tool": "where", "config": {"tools": {"where": {"python": "mine:where"}}}, "env": {}}
    trial = {"expect": [{"file": {"path": "a.txt"}}]}
    for then in ("", "call('where')"):
        play = f"open(call('where') + '/a.txt', 'w').close()\n{then}"
        found = await attempt(trial=trial, play=play, **project)
        assert (found.verdict, found.cause, found.blame) == ("fail", "bypass", "program")
        assert "a.txt was created by no audited call" in found.first_mistake


async def test_without_the_relay_steps_and_cost_are_unknown_and_a_budget_is_refused():
    order = {"call": {"action": "schema"}, "before": {"action": "query"}}
    trial = {"expect": [order, {"call": {"action": "query"}}], "limits": {"steps": 1}}
    schema = "call('database', action='schema')"
    found = await attempt(trial=trial, play=f"{schema}; {LOOK}", env={}, model="")
    assert (found.verdict, found.steps, found.cost_usd) == ("pass", None, None)
    found = await attempt(trial=trial, play=f"{LOOK}; {schema}", env={}, model="")
    assert (found.verdict, found.cause) == ("fail", "out_of_order")
    with pytest.raises(InputError, match="cannot hold for agent/own, which asks its model itself"):
        await run_agent(limits={"budget_usd": 1})
    with pytest.raises(InputError, match="chooses its model itself"):
        await run_agent(models=["main"])


async def test_without_the_relay_no_step_is_shown_while_it_runs(monkeypatch):
    shown, perform = [], AttemptJob.perform

    async def watched(job, running):
        result = await perform(job, running)
        shown.append(flight_state(job.in_flight(running)).plain)
        return result

    monkeypatch.setattr(AttemptJob, "perform", watched)
    await attempt(play=LOOK, env={}, model="")
    assert shown == ["step ?"]


async def test_a_report_is_served_and_only_a_program_with_messages_can_be_reminded(server):
    trial = REPORTING | {"limits": {"steps": 2, "max_steps": 2}}
    found = await attempt(server, LOOKS, REPORTS, Say("Done."), trial=trial)
    assert (found.verdict, found.steps, found.answer) == ("pass", 3, "Done.")
    hasty = Say(calls=[*LOOKS.calls, *REPORTS.calls])
    found = await attempt(server, hasty, Say("417."), trial=REPORTING)
    assert (found.verdict, found.blame, found.cause) == ("error", "program", "unreminded")
    found = await attempt(server, Say("417."), trial=REPORTING)
    assert (found.verdict, found.cause) == ("fail", "no_call")
    answers = LOOKS, Say("417."), REPORTS, Say("Done.")
    found = await attempt(server, *answers, trial=REPORTING, env=WITH_MESSAGES)
    assert found.verdict == "pass"
    assert server.requests[2].messages[-1]["content"].startswith("Now call the function report")


async def test_a_conversation_needs_messages_and_a_system_prompt_its_placeholder(server):
    trial = {"turns": ["The table is t."], "system_prompt": "Ask first."}
    answers = Say("Which table?"), LOOKS, Say("417.")
    found = await attempt(
        server, *answers, trial=trial, env=WITH_MESSAGES, system_prompt="Be kind."
    )
    assert (found.verdict, found.variant) == ("pass", "agent:own")
    assert [message["content"] for message in server.requests[1].messages] == [
        "Be kind.\n\nAsk first.",
        "How many are there?",
        "Which table?",
        "The table is t.",
    ]
    play = "loop() if task.startswith('How') else print(ask([])['content'])"
    found = await attempt(server, LOOKS, Say("417."), trial=trial, env=WITH_MESSAGES, play=play)
    assert (found.verdict, found.cause, found.steps) == ("error", "tools_unlisted", 3)
    for key, cause in (("turns", "needs_messages"), ("system_prompt", "needs_system_prompt")):
        found = await attempt(server, LOOKS, trial={key: trial[key]})
        assert (found.verdict, found.cause, server.requests) == ("error", cause, [])


async def test_conditions_apply_and_a_filler_needs_messages(server):
    def retrying(seen):
        return Say("417.") if any("417" in result for result in seen.results) else LOOKS

    server.handler = unstreamed(retrying)
    write_project()
    results = await run_agent(under=["flaky", "crowded", "long-context"])
    assert {each.case_id: (each.verdict, each.steps) for each in results.attempts} == {
        "count": ("pass", 2),
        "count@flaky": ("pass", 3),
        "count@crowded": ("pass", 2),
    }
    assert max(len(seen.tools) for seen in server.requests) == 51
    skipped = [record.skipped for record in results.records if isinstance(record, Planned)]
    assert skipped[-1] == "the program takes no {messages}"
    write_project(env=WITH_MESSAGES)
    [found] = (await run_agent("own.trials.yaml:count@long-context")).attempts
    assert found.verdict == "pass" and len(server.requests[-1].messages) > 20


async def test_a_program_answers_a_pack(server):
    server.handler = unstreamed(lambda seen: Say("Good day."))
    write("tiny.yaml", PACK)
    write_project()
    [found] = (await run_agent("tiny.yaml:A2")).attempts
    assert (found.verdict, found.answer, found.steps) == ("answered", "Good day.", 1)
    write_project(play="1 / 0")
    [found] = (await run_agent("tiny.yaml:A2")).attempts
    assert (found.verdict, found.blame) == ("error", "program")


def test_the_files_the_command_and_the_model_are_its_fingerprint_and_its_name_is_not():
    def now(name="agent/own"):
        return describe_agent(name, load_config()).fingerprint

    write_project(watch=["prompt.md"], env=RELAY | {"MAX_TOKENS": "500", "A_KEY": REAL_KEY})
    write("agent.py", "import helper")
    write("helper.py", "A = 1")
    write("prompt.md", "Be kind.")
    seen = [now()]
    for file, old, new in [
        ("helper.py", "1", "2"),
        ("prompt.md", "kind", "brief"),
        ("tauglich.yaml", '"-S"', '"-B"'),
        ("tauglich.yaml", "first", "second"),
        ("tauglich.yaml", '"500"', '"50"'),
    ]:
        edit(file, old, new)
        seen.append(now())
    edit("tauglich.yaml", '"own"', '"renamed"')
    edit("tauglich.yaml", REAL_KEY, "sk-another-key-0123456789")
    assert (len(set(seen)), now("agent/renamed"), now("agent/renamed@main")) == (6, *seen[-1:] * 2)


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ({"command": ["no-such-agent", "{mcp_url}"]}, r"yaml:\d+: .*no program 'no-such-agent'"),
        ({"command": [*COMMAND, "{mcp-url}"]}, r"yaml:\d+: .*no placeholder .*mean 'mcp_url'"),
        ({"command": ["python", "agnet.py", "{mcp_url}"]}, "no file .*agnet.py"),
        ({"command": "python agent.py"}, "write the command as a list"),
        ({"command": ["python", "agent.py"]}, "gets no tools"),
        ({"env": {"BASE": "{base_url}"}}, "needs both"),
        ({"env": RELAY | {"A": "${NOT_SET_AT_ALL}"}}, "NOT_SET_AT_ALL is not set"),
        ({"system_prompt": "Be kind."}, "never gets its `system_prompt`"),
        ({"model": ""}, "`model` is missing"),
        ({"model": "reference/careful"}, "is a script"),
        ({"command": None}, "`env` is for an agent program"),
        ({"cwd": "gone"}, "does not exist"),
    ],
)
async def test_a_mistake_in_the_agent_is_one_error_before_any_request(server, agent, message):
    write_project(**agent)
    with pytest.raises(InputError, match=message) as raised:
        await run_agent()
    assert ("\n" in str(raised.value), server.requests) == (False, [])
