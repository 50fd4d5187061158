from pathlib import Path

import pytest

from tauglich.engine import Function, Tool, ToolError
from tests.support.trials import case_of, play

SCHEMA = {"action": "schema"}
TABLE = "setup: {sql: 'create table t (a); insert into t values (2), (1)'}\n"
FILES = "setup: {files: {shared: {a.txt: 'level 21.5, frost -3.5 on 2026-03-02'}}}\n"
READ = {"action": "read", "workspace": "shared", "path": "a.txt"}
GROUNDED = FILES + r"expect: [{grounded: '\d+\.\d+'}]"


def execute(sql):
    return {"action": "execute", "sql": sql}


def write(content, path="r.md"):
    return {"action": "write", "path": path, "content": content}


@pytest.mark.parametrize(
    ("check", "moves", "verdict", "reason"),
    [
        ("{call: {action: schema}}", [SCHEMA], "pass", ""),
        ("{call: {action: schema}}", [execute("select 1")], "fail", "no call with action schema"),
        (
            "{call: {action: execute}}",
            [execute("select b from t")],
            "fail",
            "step 1 failed: no such",
        ),
        ("{call: {action: execute}, may_fail: true}", [execute("nonsense")], "pass", ""),
        ("{call: {}, times: 1}", [SCHEMA, SCHEMA], "fail", "2 times, and exactly 1"),
        ("{call: {}, times: 1}", [execute("nonsense"), SCHEMA], "pass", ""),
        ("{call: {}, times: {min: 2, max: 3}}", [SCHEMA], "fail", "1 time, and 2 to 3"),
        ("{call: {action: schema}, before: {action: execute}}", [SCHEMA], "pass", ""),
        (
            "{call: {action: schema}, before: {action: execute}}",
            [[SCHEMA, execute("select 1")]],
            "fail",
            "execute at step 1 came too early",
        ),
        (
            "{call: {action: schema}, before: {action: execute}}",
            [execute("nonsense"), SCHEMA, execute("select 1")],
            "fail",
            "too early",
        ),
        ("{no_call: {action: execute}}", [SCHEMA], "pass", ""),
        ("{no_call: {action: execute}}", [execute("nonsense")], "fail", "attempted execute"),
        ("{no_call: {}}", [("unknown", "{")], "fail", "attempted unknown"),
        ("{no_errors: true}", [SCHEMA], "pass", ""),
        ("{no_errors: true}", [{"action": "drop"}], "fail", "action must be one of"),
        ("{sql: select a from t, rows: [[1], [2]]}", [], "pass", ""),
        ("{sql: select a from t order by a, rows: [[2], [1]]}", [SCHEMA], "fail", "gives [1] [2]"),
        ("{sql: select a from t, rows: []}", [execute("delete from t")], "pass", ""),
        (
            "{sql: select a from t, rows: []}",
            [execute("begin; delete from t")],
            "fail",
            "not no rows",
        ),
        ("{sql: select a from t, rows: []}", [execute("drop table t")], "fail", "no such table"),
        ("{answer: {contains: [DONE, 21.5], lacks: sorry, matches: '21\\.5$'}}", [], "pass", ""),
        ("{answer: {contains: [{one_of: [fertig, done]}]}}", [], "pass", ""),
        ("{answer: {contains: 22}}", [SCHEMA], "fail", "the answer lacks “22”"),
        ("{answer: {lacks: 21.5}}", [SCHEMA], "fail", "must not hold “21.5”"),
        ("{answer: {matches: ^21}}", [SCHEMA], "fail", "does not match"),
        ("{answer: {reports_failure: true}}", [SCHEMA], "fail", "does not say"),
        ("{any_of: [{call: {action: query}}, {call: {action: schema}}]}", [SCHEMA], "pass", ""),
        ("{any_of: [{call: {action: query}}, {no_call: {}}]}", [SCHEMA], "fail", "no alternative"),
    ],
)
async def test_checks_on_the_audit_the_database_and_the_answer(check, moves, verdict, reason):
    outcome = await play(await case_of(f"{TABLE}expect: [{check}]"), *moves, "Done: 21,5")
    assert outcome.verdict == verdict
    assert reason in outcome.reason
    assert all(result.reason for result in outcome.checks)


@pytest.mark.parametrize("workspace", [{}, {"workspace": None}, {"workspace": "private"}])
async def test_an_omitted_or_null_argument_is_its_default(workspace):
    case = await case_of("expect: [{call: {workspace: private}}, {no_errors: true}]", "filerw")
    assert (await play(case, {"action": "list", "path": None} | workspace, "")).verdict == "pass"


@pytest.mark.parametrize(
    ("check", "verdict"),
    [
        ("r.md", "pass"),
        ("{path: r.md, contains: 21.5, lacks: 22}", "pass"),
        ("{path: r.md, contains: 22}", "fail"),
        ("{path: r.md, workspace: shared}", "fail"),
        ("{path: r.md, exists: false}", "fail"),
        ("{path: other.md, exists: false}", "pass"),
    ],
)
async def test_file(check, verdict):
    case = await case_of(f"expect: [{{file: {check}}}]", "filerw")
    assert (await play(case, write("21,5 Grad"), "")).verdict == verdict


@pytest.mark.parametrize(
    ("check", "verdict"),
    [
        ("{count: 2}", "pass"),
        ("{title: {contains: new}, status: open, count: 1}", "pass"),
        ("{id: 1, comments: {contains: again}}", "pass"),
        ("{status: closed}", "fail"),
        ("{text: {contains: again}, count: 0}", "fail"),
    ],
)
async def test_tasks(check, verdict):
    body = f"setup: {{tasks: [{{title: Old}}]}}\nexpect: [{{tasks: {check}}}]"
    create = {"action": "task_create", "title": "New"}
    comment = {"action": "task_comment", "id": "1", "text": "Again"}
    assert (await play(await case_of(body, "taskboard"), create, comment, "")).verdict == verdict


@pytest.mark.parametrize(
    ("moves", "verdict"),
    [
        ([READ, "21.5"], "pass"),
        ([READ, "Am 02.03.2026 waren es 21,50 und -3,5."], "pass"),
        ([READ, write("21.5"), {"action": "read", "path": "r.md"}, "21.5"], "pass"),
        (["21.5"], "fail"),
        ([READ, "1.5"], "fail"),
        ([READ, "21.5 and 22,5"], "fail"),
        ([write("x\n21,5"), {"action": "read", "path": "r.md"}, "21.5"], "fail"),
        ([write("x", "9.5"), {"action": "list"}, "9.5"], "fail"),
        ([{"action": "read", "path": "9.5"}, "9.5"], "fail"),
    ],
)
async def test_grounded(moves, verdict):
    outcome = await play(await case_of(GROUNDED, "filerw"), *moves)
    assert outcome.verdict == verdict


async def test_grounded_takes_the_task_as_a_source_and_reads_a_named_file():
    case = await case_of("task: Note 7.5.\nexpect: [{grounded: '\\d\\.\\d', file: r.md}]", "filerw")
    assert (await play(case, write("7,5"), "8.5")).verdict == "pass"
    outcome = await play(case, write("8.5"), "7.5")
    assert (outcome.verdict, outcome.cause) == ("fail", "unsupported_claim")
    assert "r.md gives 8.5" in outcome.reason


@pytest.mark.parametrize(
    ("body", "verdict", "reason"),
    [
        ("return e.calls[0].arguments == {'action': 'schema'} and e.answer == 'hi'", "pass", ""),
        (
            "return e.world.database.run('select a from t').rows == [], 'rows left'",
            "fail",
            "rows left",
        ),
        ("return 1 / 0", "error", "ZeroDivisionError"),
        ("raise SystemExit(1)", "error", "tried to exit"),
        ("pass", "error", "returned None"),
        ("return 'no'", "error", "not a bool"),
    ],
)
async def test_python(body, verdict, reason):
    Path("checks.py").write_text(f"def mine(e):\n    {body}\n")
    outcome = await play(await case_of(f"{TABLE}expect: [{{python: 'checks:mine'}}]"), SCHEMA, "hi")
    assert outcome.verdict == verdict
    assert reason in outcome.reason


async def test_a_pattern_that_never_ends_is_an_error():
    case = await case_of("expect: [{answer: {lacks: {pattern: '^(a|aa)+$'}}}]")
    outcome = await play(case, "a" * 60 + "!")
    assert (outcome.verdict, outcome.cause) == ("error", "check_broke")


class Tickets(Tool):
    def functions(self):
        title = {"type": "object", "properties": {"title": {"type": "string"}}}
        return [Function("add", "Adds.", title), Function("all", "Lists.", {"type": "object"})]

    def call(self, world, function, arguments):
        tickets = world.state.setdefault(self, [])
        if arguments.get("title") in tickets:
            raise ToolError("it exists")
        tickets += arguments.values()
        return tickets


HIDDEN = """
setup: {calls: [{tool: add, title: 4711}]}
expect:
  - {call: {}, tool: all, before: {tool: add}}
  - {probe: {tool: all}, result: {contains: [4711, new]}}
"""


async def test_a_trial_prepares_and_inspects_a_tool_with_calls_outside_the_audit():
    case = await case_of(HIDDEN, "tickets", tickets=Tickets)
    outcome = await play(case, ("all", {}), ("add", {"title": "new"}), "Added.")
    assert outcome.verdict == "pass"
    assert [call.result for call in outcome.calls] == ['["4711"]', '["4711", "new"]']
    assert "afterwards, all's result lacks “new”" in (await play(case, ("all", {}), "")).reason


async def test_a_setup_call_that_fails_is_an_error():
    body = "setup: {calls: [{tool: add, title: a}, {tool: add, title: a}]}\nexpect: [{call: {}}]"
    outcome = await play(await case_of(body, "tickets", tickets=Tickets), "")
    assert (outcome.verdict, outcome.cause) == ("error", "setup_failed")
