import asyncio
import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
import uvicorn
from mcp.server import MCPServer

from tauglich.engine import InputError, ToolError, World
from tauglich.engine.config.tools import McpConfig
from tauglich.engine.tools.deadlines import Overdue
from tauglich.engine.tools.mcp.failures import ServerError
from tauglich.engine.tools.mcp.tool import McpTool
from tests.support.cli import wait_for
from tests.support.server import closed_url

SERVER = Path(__file__).parents[3] / "support" / "mcp_server.py"
COMMAND = ["python", "server.py", "{world}"]
KEY = "sesame-1234567890"


@pytest.fixture(autouse=True)
def _server_file(home):
    shutil.copy(SERVER, "server.py")


def tool(timeout=60, folder=None, **keys):
    server = McpConfig(**keys if "url" in keys else {"command": COMMAND, **keys})
    return McpTool(server, folder or Path.cwd(), {**os.environ, "MY_KEY": KEY}, timeout)


@asynccontextmanager
async def attempt(tool):
    with World() as world:
        async with tool.session(world):
            yield world, lambda name, **arguments: tool.call(world, name, arguments)


def alive(pids):
    listed = subprocess.run(
        ["ps", "-o", "stat=", "-p", ",".join(map(str, pids))], capture_output=True, text=True
    )
    return [state for state in listed.stdout.split() if not state.startswith("Z")]


async def test_every_page_is_listed_once_although_a_cursor_repeats():
    functions = await tool().functions()
    assert [f.name for f in functions][:4] == ["echo", "files.read/v2", "content", "refuse"]
    assert len(functions) == 10
    assert functions[0].description == "Works in {world}."


async def test_a_subset_of_functions_can_be_offered():
    assert [f.name for f in await tool(functions=["look", "echo"]).functions()] == ["look", "echo"]
    with pytest.raises(InputError, match=r"no function 'ecko'\. Did you mean 'echo'"):
        await tool(functions=["ecko"]).functions()


async def test_a_server_gets_its_world_and_only_the_variables_named(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for the model alone")
    monkeypatch.setenv("NODE_EXTRA_CA_CERTS", "company.pem")
    async with attempt(tool(env={"TOKEN": "x ${MY_KEY}", "DB": "{world}/db"})) as (world, call):
        seen = json.loads(await call("look"))
        assert (seen["cwd"], seen["argv"]) == (str(Path.cwd()), [str(world.folder)])
        assert (seen["env"]["TOKEN"], seen["env"]["DB"]) == (f"x {KEY}", f"{world.folder}/db")
        assert seen["env"]["NODE_EXTRA_CA_CERTS"] == "company.pem"
        assert "OPENAI_API_KEY" not in seen["env"]
        echoed = json.loads(await call("files.read/v2", paths=["{world}/a"], note="a {world}"))
        assert echoed == ["files.read/v2", {"paths": [f"{world.folder}/a"], "note": "a {world}"}]


@pytest.mark.parametrize("program", [["server.py"], ["-m", "server"]])
async def test_a_server_that_is_not_told_its_world_starts_in_it(program):
    async with attempt(tool(command=["python", *program, "."])) as (world, call):
        seen = json.loads(await call("look"))
        assert (seen["cwd"], seen["argv"]) == (str(world.folder), ["."])


async def test_what_is_not_text_is_named():
    content = [
        {"type": "text", "text": "Here:"},
        {"type": "image", "data": "AAAA", "mimeType": "image/png"},
        {"type": "resource", "resource": {"uri": "file:///a", "text": "inside"}},
        {"type": "resource", "resource": {"uri": "file:///b", "blob": "AAAA"}},
        {"type": "resource_link", "uri": "file:///c", "name": "c"},
    ]
    async with attempt(tool()) as (_, call):
        assert (await call("content", content=content)).splitlines() == [
            "Here:",
            "[image of type image/png, not shown]",
            "inside",
            "[binary resource file:///b, not shown]",
            "[link to c: file:///c]",
        ]
        assert await call("content", content=[], structuredContent={"n": "ä"}) == '{"n": "ä"}'


async def test_a_refusal_is_for_the_model_and_a_fault_is_not():
    async with attempt(tool()) as (_, call):
        with pytest.raises(ToolError, match="no such ticket"):
            await call("refuse")
        for code in (-32602, 404):
            with pytest.raises(ToolError, match="it went wrong"):
                await call("fault", code=code)
        with pytest.raises(ServerError, match="it went wrong"):
            await call("fault", code=-32603)
        with pytest.raises(ServerError):
            await call("content", content="no list")


async def test_a_dying_server_leaves_its_last_words_in_the_error_alone(capfd):
    async with attempt(tool()) as (_, call):
        with pytest.raises(ServerError, match=r"ended the .* on fire \(exit code 1\)") as raised:
            await call("die")
        with pytest.raises(ServerError):
            await call("echo")
    assert len(str(raised.value)) < 700
    assert capfd.readouterr() == ("", "")


async def test_a_server_that_never_answers_is_given_up():
    with pytest.raises(InputError, match=r"no answer within 0\.2 s"):
        await tool(0.2, command=["sleep", "120"]).functions()
    with pytest.raises(Overdue):
        async with attempt(tool(0.2, command=["sleep", "120"])):
            pass


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"command": ["no-such-program"]}, "there is no program 'no-such-program'"),
        ({"command": ["./server.py"]}, "is not executable"),
        ({"command": ["python", "gone.py"]}, "can't open file(.|\n)*add `cwd: .`"),
        ({"command": ["sh", "-c", "echo bad ${MY_KEY} >&2"]}, r"bad \[redacted\]"),
        ({"env": {"A": "${UNSET_ONE}"}}, "UNSET_ONE is not set"),
        ({"cwd": "gone"}, "Correct `cwd`"),
    ],
)
async def test_a_server_that_cannot_start_says_why(keys, message):
    with pytest.raises(InputError, match=message):
        await tool(**keys).functions()


async def test_without_the_extra_the_install_command_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    with pytest.raises(InputError, match=r'pip install "\.\[mcp\]"'):
        await tool().functions()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands detached processes back")
class TestNoProcessIsLeft:
    async def test_after_an_attempt(self):
        async with attempt(tool()) as (_, call):
            pids = json.loads(await call("spawn"))
            assert len(alive(pids)) == 4
        wait_for(lambda: not alive(pids))

    async def test_after_a_cancel_in_a_call_that_hangs(self):
        spawned = asyncio.Future()

        async def hang():
            async with attempt(tool()) as (_, call):
                spawned.set_result(json.loads(await call("spawn")))
                await call("hang")

        task = asyncio.create_task(hang())
        pids = await spawned
        await asyncio.sleep(0.1)
        task.cancel()
        await asyncio.wait([task])
        assert task.cancelled()
        wait_for(lambda: not alive(pids))

    def test_after_tauglich_is_killed(self):
        script = f"""if True:
            import asyncio, os, pathlib
            from tauglich.engine import World
            from tauglich.engine.config.tools import McpConfig
            from tauglich.engine.tools.mcp.tool import McpTool
            async def main():
                tool = McpTool(McpConfig(command={COMMAND}), pathlib.Path.cwd(), os.environ, 100)
                async with tool.session(world := World()):
                    print(await tool.call(world, "spawn", {{}}), flush=True)
                    await tool.call(world, "hang", {{}})
            asyncio.run(main())
        """
        env = {**os.environ, "TMPDIR": str(Path.cwd())}
        with subprocess.Popen([sys.executable, "-c", script], stdout=-1, env=env) as worker:
            pids = json.loads(worker.stdout.readline())
            worker.kill()
        wait_for(lambda: not alive(pids))


def test_the_identity_follows_the_servers_files_and_not_their_place(tmp_path):
    shutil.copy(SERVER, tmp_path / "server.py")

    def identity(folder, key):
        command = [f"{folder}/bin/python3", f"{folder}/server.py", "--log=calls.txt"]
        return tool(folder=folder, command=command, env={"API_KEY": key}).identity()

    first = identity(Path.cwd(), "one")
    assert first == identity(tmp_path, "another")
    Path("calls.txt").write_text("written by a run")
    assert first == identity(Path.cwd(), "one")
    Path("server.py").write_text("# mended")
    assert first != identity(Path.cwd(), "one")


@pytest.fixture
async def shared_url():
    server = MCPServer("counter")
    counts = []

    @server.tool()
    def count() -> int:
        counts.append(1)
        return len(counts)

    app = server.streamable_http_app()

    async def guarded(scope, receive, send):
        if scope["type"] != "http" or (b"x-key", KEY.encode()) in scope["headers"]:
            return await app(scope, receive, send)
        await send({"type": "http.response.start", "status": 401})
        return await send({"type": "http.response.body"})

    with socket.create_server(("127.0.0.1", 0)) as listener:
        running = uvicorn.Server(uvicorn.Config(guarded, log_config=None, interface="asgi3"))
        serving = asyncio.create_task(running.serve([listener]))
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        running.should_exit = True
        await serving


async def test_an_http_server_is_shared_and_gets_its_headers(shared_url):
    shared = tool(url=shared_url, headers={"X-Key": "${MY_KEY}"})
    assert shared.shared_state
    assert [function.name for function in await shared.functions()] == ["count"]
    for expected in "12":
        async with attempt(shared) as (_, call):
            assert await call("count") == expected
    with pytest.raises(InputError, match=r"(?s)HTTP 401.*cannot sign in with OAuth"):
        await tool(url=shared_url).functions()


async def test_an_http_server_that_is_down_says_so():
    with pytest.raises(InputError, match="Start the server"):
        await tool(url=closed_url()).functions()
