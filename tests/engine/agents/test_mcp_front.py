"""A trial's tools over MCP, through the SDK's own client."""

import asyncio
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client

from tauglich.engine import Tool
from tauglich.engine.agents.mcp_front import serve_tools
from tauglich.engine.blame import Broken
from tauglich.engine.cases import Recorder
from tests.support.trials import case_of

TRIAL = """
setup: {sql: "create table t (n); insert into t values (7)"}
report: {n: number}
faults: [{call: {action: execute}, kind: lost_reply}]
expect: [{reported: {n: 7}}]
"""
QUERY = {"action": "query", "sql": "select n from t"}


@asynccontextmanager
async def served(case):
    environment, recorder = case.environment(1), Recorder()
    async with environment.open(), serve_tools(environment, recorder) as front:
        yield front, environment, recorder


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_calls_faults_and_the_report_are_served_and_audited(mode):
    async with served(await case_of(TRIAL)) as (front, environment, recorder):
        async with Client(front.url, mode=mode) as client:
            assert not front.was_listed
            assert [tool.name for tool in (await client.list_tools()).tools] == [
                "database",
                "report",
            ]
            found = await client.call_tool("database", QUERY)
            lost = await client.call_tool("database", {"action": "execute", "sql": "delete from t"})
            unknown = await client.call_tool("databse", {})
            await client.call_tool("report", {"n": 7, "outcome": "done"})
        assert "7" in found.content[0].text and "Did you mean" in unknown.content[0].text
        assert [found.is_error, lost.is_error, unknown.is_error] == [False, True, True]
        assert (front.was_listed, environment.report["n"], environment.bypass) == (True, 7, None)
        assert [(entry.step, entry.ok) for entry in recorder.entries] == [
            (1, True),
            (2, True),
            (3, False),
            (4, True),
        ]


async def test_one_attempt_cannot_reach_the_tools_of_another():
    case = await case_of(TRIAL)
    async with served(case) as (first, own, _), httpx2.AsyncClient(trust_env=False) as http:
        async with served(case) as (second, other, _):
            assert httpx2.URL(first.url).netloc == httpx2.URL(second.url).netloc
            async with Client(first.url) as client:
                await client.call_tool("database", QUERY)
            assert (len(own.audit), len(other.audit)) == (1, 0)
            origin, secret, _ = second.url.rsplit("/", 2)
            for path in ("/mcp", "/", f"/{secret[:-1]}/mcp", f"/{secret}0/mcp"):
                assert (await http.post(origin + path, json={})).status_code == 404
        assert (await http.post(second.url, json={})).status_code == 404
    with pytest.raises(OSError):
        await asyncio.open_connection("127.0.0.1", httpx2.URL(first.url).port)


class Slow(Tool):
    server_instructions = "Be patient."
    annotations = {"slow": {"readOnlyHint": True}}

    async def call(self, world, function, arguments):
        await asyncio.sleep(0)
        return 1 / arguments.get("by", 1)


async def test_open_calls_share_a_step_and_a_broken_tool_ends_them():
    case = await case_of("expect: [{no_errors: true}]", "slow", slow=Slow)
    async with served(case) as (front, environment, _):
        async with Client(front.url) as client:
            assert "Be patient." in client.instructions
            assert (await client.list_tools()).tools[0].annotations.read_only_hint
        await asyncio.gather(front.call("slow", "{}"), front.call("slow", "{}"))
        await asyncio.gather(front.call("slow", '{"by": 0}'), front.call("slow", "{}"))
        assert [call.step for call in environment.audit] == [1, 1, 2]
        with pytest.raises(Broken, match="ZeroDivisionError"):
            await front.settle()
