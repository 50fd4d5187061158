"""An agent's tools are on offer together, and its evidence outlives a change to their set."""

import asyncio
import contextlib
import json
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import pytest

from tauglich.engine.config.load import load_config
from tauglich.engine.errors import InputError
from tauglich.engine.gate.approvals import Approvals
from tauglich.engine.gate.assessor import Assessor
from tauglich.engine.project.selection import Library
from tauglich.engine.runs.orders import NewRun
from tauglich.engine.runs.planning import Planner
from tauglich.engine.runs.scheduler import run
from tauglich.engine.secrets import Secrets
from tauglich.engine.store.history import History
from tauglich.engine.store.journal import JournalWriter
from tauglich.engine.store.layout import next_place, run_folder
from tests.support.agents import able, edit, write_shop
from tests.support.cli import tauglich
from tests.support.projects import word, write
from tests.support.server import Say, Server
from tests.support.trials import play, write_trial

EARLIER = "measured with an earlier set of tools"
CLASHING = """
from tauglich.engine import Function, Tool

class Mine(Tool):
    def functions(self):
        return [Function("database", "Another.", {"type": "object", "properties": {"sql": {}}})]

    def call(self, world, function, arguments):
        return "none"
"""


@pytest.fixture
def server(monkeypatch):
    write_shop()
    edit("tauglich.yaml", ", packs: [tiny], system_prompt: You mind the shop.", "")
    with Server(able) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        yield server


def carry_out(home, order):
    async def work():
        with contextlib.closing(Planner(order, home, Path(), Secrets())) as planner:
            plan = await planner.plan()
            with contextlib.closing(
                JournalWriter(run_folder(home, plan.run_id), Secrets())
            ) as sink:
                await run(plan, sink)

    asyncio.run(work())


def gate(home, measure=True, fresh=False):
    """As the gatekeeper does it, without the doctor and a worker. Gives what was owed, too."""
    since = next_place(home, 0.0) if fresh else None
    with History(home, shipped=None) as history:
        assessor, owed = Assessor(load_config(), history, Approvals(home)), []
        with contextlib.closing(assessor.library.tools.host):
            everyone = asyncio.run(assessor.requirements([]))
        for requirements in everyone:
            before = assessor.assess(requirements, since)
            owed += before.owed.workload.selectors
            for order in before.owed.orders(fresh) if measure else ():
                carry_out(home, order)
            approval = assessor.assess(requirements, since).approval
            if measure:
                at = approval.decided_at or datetime.now(UTC)
                approval = msgspec.structs.replace(approval, decided_at=at)
                assessor.approvals.add(msgspec.json.encode(approval), datetime.now(UTC))
    return approval, owed


def cells(home):
    with History(home, shipped=None) as history:
        return {(c.suite, c.variant): (c.passed, c.attempts) for c in history.matrix()}


def test_an_added_or_removed_tool_runs_nothing_but_its_own_trials(server, home):
    assert gate(home)[1] == ["stock"]
    edit("tauglich.yaml", "[stock]", "[price, stock]")
    approval, owed = gate(home)
    assert (approval.outcome, owed) == ("approved", ["price"])
    assert server.requests[-1].tools == ["price", "stock"]
    assert approval.remarks[0].startswith(f"2 trials of stock were {EARLIER}")

    approval, owed = gate(home, fresh=True)
    assert (approval.outcome, approval.remarks, owed) == ("approved", [], ["price", "stock"])
    assert cells(home) == {
        ("stock", "none"): (2, 2),
        ("stock", "agent:clerk"): (2, 2),
        ("price", "agent:clerk"): (1, 1),
    }
    edit("tauglich.yaml", "[price, stock]", "[price]")
    approval, owed = gate(home, measure=False)
    assert (approval.outcome, owed) == ("approved", [])
    assert approval.remarks[0].startswith(f"1 trial of price was {EARLIER}")


def test_plain_results_approve_several_tools_only_if_they_are_from_before(server, home):
    edit("tauglich.yaml", "[stock]", "[stock, price]")
    carry_out(home, NewRun(models=["main"], selectors=["stock", "price"]))
    assert gate(home, measure=False)[1] == ["stock", "price"]

    [journal] = home.glob("runs/*/journal.jsonl")
    records = [json.loads(line) for line in journal.read_text().splitlines()]
    older = [{key: r[key] for key in r if key != "companions"} for r in records]
    journal.write_text("".join(json.dumps(record) + "\n" for record in older))
    (home / "history.duckdb").unlink(missing_ok=True)
    approval, owed = gate(home, measure=False)
    assert (approval.outcome, owed, EARLIER in approval.remarks[0]) == ("approved", [], True)
    assert {case.variant for case in approval.cases} == {"none"}

    edit("tauglich.yaml", "agents:", "gate: {repeats: 2}\nagents:")
    sent = len(server.requests)
    assert (gate(home)[0].outcome, len(server.requests) - sent) == ("approved", 6)


def test_a_fresh_gate_measures_each_of_two_agents_with_its_own_set(server, home):
    other = "  boss: {model: main, tools: [stock, refund]}\n  clerk:"
    edit("tauglich.yaml", "[stock]", "[stock, price]")
    edit("tauglich.yaml", "  clerk:", other)
    assert gate(home, fresh=True)[0].remarks == []
    assert {tuple(seen.tools) for seen in server.requests} == {
        ("stock", "refund"),
        ("stock", "price"),
    }
    assert gate(home, measure=False)[1] == []


def test_another_agents_attempts_count_only_with_the_same_tools(server, home):
    edit("tauglich.yaml", "[stock]", "[stock, price]")
    gate(home)
    twin, boss = (f"{{model: main, tools: [stock, {tool}]}}" for tool in ("price", "refund"))
    edit("tauglich.yaml", "  clerk:", f"  twin: {twin}\n  boss: {boss}\n  clerk:")
    server.handler = lambda seen: "No." if "refund" in seen.tools else able(seen)
    clerk, owed = gate(home)
    assert (clerk.agent, clerk.outcome, owed) == ("clerk", "approved", ["stock"])
    assert server.requests[-1].tools == ["stock", "refund"]


def test_the_right_arguments_to_the_wrong_tool_fail_and_leave_the_plain_cell_alone(server, home):
    edit("tauglich.yaml", "[stock]", "[price, stock]")
    carry_out(home, NewRun(models=["main"], selectors=["stock"]))
    server.handler = lambda seen: (
        "It is 7." if seen.step else Say(calls=[("price", {"item": word(seen)})])
    )
    done = tauglich("run", "--agent", "cl")
    assert done.returncode == 1 and "it made no call with item" in done.stdout
    assert cells(home) == {
        ("stock", "none"): (2, 2),
        ("stock", "agent:clerk"): (0, 2),
        ("price", "agent:clerk"): (1, 1),
    }


async def test_clashing_names_are_renamed_and_told_and_checks_still_find_their_function():
    write("mine.py", CLASHING)
    write(
        "tauglich.yaml",
        "tools: {mine: {python: 'mine:Mine'}}\n"
        "agents: {a: {model: openai/m, tools: [mine, database, filerw]}}",
    )
    file = write_trial("expect: [{call: database}, {no_call: {sql: {contains: drop}}}]")
    library = Library(load_config())
    with contextlib.closing(library.tools.host):
        [case] = await library.select([str(file)], agent="a")
        query = {"action": "query", "sql": "select 1"}
        assert (
            await play(case, ("database_database", query), "Done.")
        ).reason == "every check holds"
        assert (await play(case, ("mine_database", {"sql": ""}), "Done.")).verdict == "fail"
        written = ("mine_database", {"sql": "drop table t"})
        harm = await play(case, ("database_database", query), written, "Done.")
    assert harm.cause == "forbidden_call"
    [warning] = map(str, library.warnings)
    assert "tauglich.yaml:2" in warning and "mine.database as mine_database" in warning


async def test_a_further_tool_changes_no_fingerprint_of_a_condition():
    found = []
    for tools in ("database, filerw", "database, filerw, webfetch"):
        write("tauglich.yaml", f"agents: {{a: {{model: openai/m, tools: [{tools}]}}}}")
        library = Library(load_config())
        _, crowded = await library.select(["database:read-a"], agent="a", under=["crowded"])
        found.append((crowded.info, len(crowded.environment(1).functions)))
    assert found == [(found[0][0], 52), (found[0][0], 53)]


async def test_an_agent_with_nothing_to_run_is_told_so(home):
    write("tauglich.yaml", "agents: {a: {model: openai/m}}")
    with pytest.raises(InputError, match="has no tool with trials"):
        await Planner(NewRun(models=[], agent="a"), home, Path(), Secrets()).plan()
