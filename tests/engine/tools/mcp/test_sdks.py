"""Real servers on each SDK."""

import asyncio
import os
import socket
import subprocess
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import pytest

from tauglich.engine import ToolError, World
from tauglich.engine.agents.scripts import Script
from tauglich.engine.blame import Broken
from tauglich.engine.cases import Recorder
from tauglich.engine.config.load import load_config
from tauglich.engine.config.tools import McpConfig
from tauglich.engine.project.selection import Library
from tauglich.engine.tools.mcp.elicitation import UserAnswer
from tauglich.engine.tools.mcp.failures import ServerError
from tauglich.engine.tools.mcp.tool import McpTool
from tests.support.cli import wait_for
from tests.support.projects import write
from tests.support.sdks import command

pytestmark = pytest.mark.third_party

TRIALS = """\
tool: tickets
trials:
  - id: close
    task: Close ticket 7.
    expect: [{call: {ticket: 7}}]
    examples:
      - {verdict: pass, calls: [{tool: close, ticket: 7}], answer: Closed.}
      - {verdict: fail, calls: [{tool: close}, {tool: close, ticket: seven}], answer: Closed.}
      - {verdict: fail, calls: [{tool: close, ticket: 404}], answer: Closed.}
      - {verdict: error, calls: [{tool: close, ticket: 500}], answer: Closed.}
"""


def unlisted(**keys):
    return McpTool(McpConfig(**keys), Path.cwd(), os.environ, 60)


async def listed(**keys):
    tool = unlisted(**keys)
    await tool.functions()
    return tool


@asynccontextmanager
async def attempt(tool, *answers):
    with World() as world:
        world.elicitation = [UserAnswer(**answer) for answer in answers]
        async with tool.session(world):
            yield lambda name, **arguments: tool.call(world, name, arguments)


@pytest.mark.parametrize(
    "sdk", ["python-1.6", "python-1", "python-2", "typescript", "typescript-low"]
)
async def test_a_right_call_a_bad_argument_a_refusal_and_a_crash_get_the_same_verdicts(sdk):
    counted = ["sh", "-c", 'echo >> starts; exec "$@"', "sh", *command(sdk)]
    write("tauglich.yaml", f"tools: {{tickets: {{mcp: {{command: {counted}, cwd: .}}}}}}")
    write("tickets.trials.yaml", TRIALS)
    [case] = await Library(load_config()).trials.cases("tickets")
    examples = case.trial.spec.examples
    recorders = [Recorder() for _ in examples]
    outcomes = await asyncio.gather(
        *(case.attempt(Script(e), 1, r) for e, r in zip(examples, recorders, strict=True))
    )
    assert [outcome.verdict for outcome in outcomes] == ["pass", "fail", "fail", "error"]
    assert [outcome.blame for outcome in outcomes] == [None, "model", "model", "tool"]
    right, bad, refused, _ = ([e for e in r.entries if e.kind == "call"] for r in recorders)
    assert (right[0].ok, right[0].text) == (True, "closed 7")
    assert [(call.ok, "ticket" in call.text) for call in bad] == [(False, True)] * 2
    assert "there is no such ticket" in refused[0].text
    assert "it crashed" in outcomes[3].reason
    assert "bug" in outcomes[3].reason
    assert recorders[0].entries[0].text.endswith(":\nTickets are numbered from 1.")
    # One start to list its functions, and one for each attempt. Our probe ends the old SDK, once.
    assert Path("starts").read_text().count("\n") == (6 if sdk == "python-1.6" else 5)


async def test_a_low_level_python_server_that_checks_no_arguments():
    async with attempt(await listed(command=command("python-1.9-low"))) as call:
        assert await call("close", ticket=7) == "closed 7"
        with pytest.raises(ToolError, match="the argument ticket is required"):
            await call("close")
        with pytest.raises(ToolError, match="ticket must be of type integer"):
            await call("close", ticket="seven")
        with pytest.raises(ToolError, match="no such ticket"):
            await call("close", ticket=404)
        with pytest.raises(ServerError, match="it crashed: 'the bug'"):
            await call("close", ticket=500)


async def test_a_server_that_refuses_by_raising_can_say_so():
    async with attempt(unlisted(command=command("typescript-low"), on_crash="tell_model")) as call:
        with pytest.raises(ToolError, match="that ticket is locked"):
            await call("close", ticket=403)


@pytest.mark.parametrize("sdk", ["python-1", "python-2", "typescript"])
async def test_a_question_needs_a_script_and_what_we_lack_is_never_the_models_fault(sdk):
    tool = await listed(command=command(sdk), on_crash="tell_model")
    other = {"question": {"contains": "delete"}, "action": "decline"}
    async with attempt(tool, other, {"content": {"sure": True}}) as call:
        assert await call("purge") == "purged"
        with pytest.raises(ToolError, match=r"tool close$" if sdk == "python-2" else "is locked"):
            await call("close", ticket=403)
        with pytest.raises(Broken, match="needs the client's roots"):
            await call("locate")
    async with attempt(tool) as call:
        with pytest.raises(Broken, match="needs sampling"):
            await call("summarise")
        with pytest.raises(Broken, match=r"Script the answer under `setup\.elicitation`"):
            await call("purge")


@contextmanager
def serving(sdk, transport):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = free.getsockname()

    def listens():
        with socket.socket() as client:
            return client.connect_ex(address) == 0

    words = [*command(sdk), str(address[1]), transport]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            wait_for(lambda: listens() or server.poll() is not None)
            yield f"http://127.0.0.1:{address[1]}/{'sse' if transport == 'sse' else 'mcp'}"
        finally:
            server.kill()


@pytest.mark.parametrize(
    ("sdk", "transport"),
    [
        ("python-1.6", "sse"),
        ("python-1.9", "streamable-http"),
        ("python-2", "streamable-http"),
    ],
)
async def test_a_server_behind_an_address_is_read_by_the_same_rule(sdk, transport):
    with serving(sdk, transport) as url:
        tool = await listed(url=url)
        async with attempt(tool) as call:
            assert await call("close", ticket="7") == "closed 7"
            with pytest.raises(ToolError, match="valid integer"):
                await call("close", ticket="seven")
            with pytest.raises(ServerError, match="it crashed"):
                await call("close", ticket="500")  # Against the schema, but the SDK takes it.
        if sdk == "python-2":
            async with attempt(tool, {"action": "decline"}) as call:
                assert await call("purge") == "kept"
                with pytest.raises(ToolError, match="no such ticket"):
                    await call("close", ticket=404)


ASKS_THE_NEW_WAY = """\
from mcp import types
from mcp.server.mcpserver import Context, MCPServer

server = MCPServer("tickets")

@server.tool()
def purge(ctx: Context) -> str | types.InputRequiredResult:
    if ctx.input_responses:
        return ctx.input_responses["sure"].action
    form = {"type": "object", "properties": {}}
    question = types.ElicitRequestFormParams(message="Purge?", requested_schema=form)
    return types.InputRequiredResult(input_requests={"sure": types.ElicitRequest(params=question)})

server.run()
"""


async def test_a_server_that_asks_in_the_newest_way_alone():
    words = ["python", write("server.py", ASKS_THE_NEW_WAY)]
    async with attempt(unlisted(command=words, protocol="newest"), {}) as call:
        assert await call("purge") == "accept"
    async with attempt(await listed(command=words), {}) as call:
        with pytest.raises(ServerError, match="`protocol: newest`"):
            await call("purge")
