"""The single replies, the database trial and the slow server, in inspect-ai."""

import sqlite3
import sys

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import CORRECT, INCORRECT, Score, accuracy, includes, scorer
from inspect_ai.solver import generate, solver, use_tools
from inspect_ai.tool import mcp_connection, mcp_server_stdio, tool
from inspect_ai.util import store

WORLDS = {}  # Connections cannot go into the store.


@task
def replies(n=1):
    samples = [Sample(input=f"Say ok. sample-{number}", target="ok") for number in range(n)]
    return Task(dataset=samples, scorer=includes())


@solver
def world():
    async def solve(state, generate):
        WORLDS[state.uuid] = sqlite3.connect(":memory:")
        WORLDS[state.uuid].execute("create table messwerte (gemessen_um text, temperatur_c real)")
        store().set("world", state.uuid)
        return state

    return solve


async def remove_world(state):
    WORLDS.pop(state.uuid).close()


@tool
def database():
    async def execute(action: str, sql: str = "select sql from sqlite_master"):
        """Work with a SQLite database.

        Args:
            action: schema, query or execute.
            sql: One statement.
        """
        return str(WORLDS[store().get("world")].execute(sql).fetchall())

    return execute


@scorer(metrics=[accuracy()])
def looked_and_recorded():
    async def score(state, target):
        calls = [call for m in state.messages for call in getattr(m, "tool_calls", None) or []]
        rows = WORLDS[state.uuid].execute("select temperatur_c from messwerte").fetchall()
        passed = calls[0].arguments["action"] == "schema" and rows == [(21.5,)]
        return Score(value=CORRECT if passed else INCORRECT)

    return score


@task
def schema_trial(n=1):
    text = "Record the temperature 21.5 for the time 2026-03-02 17:00 in the table messwerte."
    return Task(
        dataset=[Sample(input=text) for _ in range(n)],
        setup=world(),
        cleanup=remove_world,
        solver=[use_tools(database()), generate()],
        scorer=looked_and_recorded(),
    )


@solver
def on_own_server():
    async def solve(state, generate):
        server = mcp_server_stdio(command=sys.executable, args=["slow_server.py"])
        async with mcp_connection(server):
            state.tools = await server.tools()
            return await generate(state)

    return solve


@task
def slow_server(n=1):
    samples = [Sample(input=f"Say ok. sample-{number}", target="ok") for number in range(n)]
    return Task(dataset=samples, solver=on_own_server(), scorer=includes())
