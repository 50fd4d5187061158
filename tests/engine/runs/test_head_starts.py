"""Servers that start before their attempt's turn."""

import asyncio
import sys
import tempfile
import threading
from pathlib import Path

import pytest

from tauglich.engine.records import Attempt
from tauglich.engine.runs import head_starts
from tauglich.engine.runs.orders import Limits, NewRun
from tauglich.engine.runs.planning import Planner
from tauglich.engine.runs.scheduler import NoticeSink, run
from tauglich.engine.secrets import Secrets
from tests.support.projects import write
from tests.support.server import Say, Server

SERVER = """\
import fcntl, json, os, sys
word = open("word").read() if os.path.exists("word") else ""
with open(sys.argv[1], "a") as log:
    log.write(f"{os.getpid()} {word}\\n" if word else "")
if "alone" in sys.argv:
    fcntl.flock(lock := open(sys.argv[1]), fcntl.LOCK_EX | fcntl.LOCK_NB)
results = {
    "initialize": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
        "serverInfo": {"name": "s", "version": "1"}},
    "tools/list": {"tools": [{"name": "read", "inputSchema": {"type": "object"}}]},
    "tools/call": {"content": [{"type": "text", "text": word}]},
}
for request in map(json.loads, sys.stdin):
    if "id" in request:
        result = results.get(request["method"])
        reply = {"result": result} if result else {"error": {"code": -32601, "message": "no"}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
"""
TRIAL = """\
tool: own
trials:
  - id: read
    task: Read the word.
    setup:
      values: {word: {code: 10}}
      files: {word: "{{word}}"}
    expect:
      - answer: {contains: "{{word}}"}
"""


class Verdicts(NoticeSink):
    def __init__(self):
        super().__init__()
        self.seen = []

    async def append(self, *records, transcript=None):
        self.seen += [record.verdict for record in records if isinstance(record, Attempt)]


@pytest.fixture
def model(tmp_path, monkeypatch):
    """It reads the word, and says it once it is let go."""

    def answer(seen):
        last = seen.body["messages"][-1]
        if last["role"] == "tool":
            return Say(last["content"], hold=server.go)
        return Say(calls=[("read", {})])

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with Server(answer) as server:
        server.go = threading.Event()
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        yield server
        server.go.set()
    assert not list(tmp_path.glob("tauglich-*"))
    assert not [pid for pid, _ in starts() if Path(f"/proc/{pid}").exists()]


def starts():
    return [line.split() for line in Path("log").read_text().splitlines()]


async def begin(home, repeats, *words, slots=1, concurrency=None, **more):
    write("server.py", SERVER)
    write("t.yaml", TRIAL)
    command = [sys.executable, "-S", "server.py", str(Path("log").absolute()), *words]
    tools = {"own": {"mcp": {"command": command, **more}}}
    write("tauglich.yaml", str({"tools": tools, "endpoints": {"openai": {"max_slots": slots}}}))
    limits, sink = Limits(concurrency=concurrency), Verdicts()
    order = NewRun(models=["openai/m"], selectors=["t.yaml"], repeats=repeats, limits=limits)
    plan = await Planner(order, home, Path(), Secrets()).plan()
    return asyncio.create_task(run(plan, sink)), sink.seen


async def until(holds):
    async with asyncio.timeout(120):
        while not holds():
            await asyncio.sleep(0.02)


async def test_the_next_servers_start_early_and_each_serves_one_world(home, model):
    running, verdicts = await begin(home, 5)
    await until(lambda: len(starts()) >= 3 and len(model.requests) >= 2)
    assert (len(starts()), len(model.requests)) == (3, 2)
    model.go.set()
    await running
    assert verdicts == ["pass"] * 5
    assert len({word for _, word in starts()}) == len(starts()) == 5
    assert model.peak == 1


async def test_their_number_is_bounded_and_a_stop_leaves_none(home, model, monkeypatch):
    monkeypatch.setattr(head_starts, "MOST_WAITING", 3)
    running, verdicts = await begin(home, 50, slots=2)
    await until(lambda: len(starts()) >= 5 and len(model.requests) >= 4)
    running.cancel()
    await asyncio.wait([running])
    assert (len(starts()), len(model.requests), verdicts) == (5, 4, [])


@pytest.mark.parametrize("told", [{}, {"shared_state": True}, {"concurrency": 1}])
async def test_a_server_that_must_be_alone_loses_no_attempt(home, model, told):
    model.go.set()
    running, verdicts = await begin(home, 3, "alone", **told)
    await running
    assert verdicts == ["pass"] * 3
    assert (len(starts()) == 3) == bool(told)
