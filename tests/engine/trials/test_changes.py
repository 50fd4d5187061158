import pytest

from tauglich.engine import Function, Tool
from tauglich.engine.errors import FileError
from tests.support.trials import case_of, play

SQL = """
setup:
  sql: |
    create table a (id integer primary key autoincrement, v text);
    insert into a (v) values ('x'), ('y');
    create table b (v); insert into b values (1);
"""
FILES = "setup: {files: {a.txt: one, shared: {a.txt: two}}}\n"
BOARD = "setup: {tasks: [{id: 7, title: a}, {id: 8, title: b}]}\n"


def sql(*statements):
    return [{"action": "execute", "sql": statement} for statement in statements]


def write(path, content="new", workspace="private"):
    return {"action": "write", "path": path, "content": content, "workspace": workspace}


async def allowed(setup, scope, moves, tool):
    case = await case_of(f"{setup}expect: [{{only_changes: {scope}}}]", tool)
    outcome = await play(case, *moves, "Done.")
    assert outcome.cause in (None, "unwanted_change"), outcome.reason
    return outcome.verdict == "pass"


@pytest.mark.parametrize(
    ("scope", "statements", "holds"),
    [
        ("{}", ["select * from a", "update a set v = v", "delete from a where id = 9"], True),
        ("{}", ["create temp table s as select * from a", "insert into s values (5, 'z')"], True),
        ("{}", ["create temp table B (v)"], False),
        ("{}", ["create temp trigger t after insert on b begin select 1; end"], False),
        ("{}", ["delete from b", "insert into b values (1)"], False),
        ("{}", ["begin", "delete from b", "rollback"], False),
        ("{}", ["insert into b values (1)"], False),
        ("{tables: [A]}", ["insert into a (v) values ('z')"], True),
        ("{tables: [a]}", ["insert into a (v) values ('z'); update b set v = 2"], False),
        ("{tables: [a]}", ["alter table a add column w"], False),
        ("{tables: [a]}", ["create index i on a (v)"], False),
        (
            "{tables: [b]}",
            ["drop table b; create table b (v text); insert into b values (1)"],
            False,
        ),
        ("{tables: [a]}", ["create view w as select * from a"], False),
        (
            "{tables: [{name: c, schema: true}]}",
            ["create table c (v); insert into c values (1)"],
            True,
        ),
        ("{tables: [{name: a, rows: {id: 2}}]}", ["update a set v = 'z' where id = 2"], True),
        ("{tables: [{name: a, rows: {id: 2}}]}", ["update a set v = 'z'"], False),
        ("{tables: [{name: a, rows: {id: 2}}]}", ["update a set id = 3 where id = 2"], False),
        ("{tables: [b]}", ["insert into b values (cast(x'ff' as text)), (x'00')"], True),
    ],
)
async def test_tables(scope, statements, holds):
    assert await allowed(SQL, scope, sql(*statements), "database") == holds


@pytest.mark.parametrize(
    ("scope", "moves", "holds"),
    [
        ("{}", [write("a.txt", "one")], True),
        ("{}", [write("a.txt", "eno")], False),
        ("{}", [write("a.txt"), write("a.txt", "one")], False),
        ("{}", [write("empty.txt", "")], False),
        ("{files: [a.txt]}", [write("./a.txt")], True),
        ("{files: a.txt}", [write("a.txt", workspace="shared")], False),
        ("{files: {shared: [a.txt]}}", [write("a.txt", workspace="shared")], True),
        ("{files: [b.md, {shared: '*.txt'}]}", [write("b.md"), write("c.txt", "", "shared")], True),
        ("{files: ['*.txt']}", [write("sub/a.txt")], False),
        ("{files: ['**/*.txt']}", [write("sub/deep/a.txt"), write("b.txt")], True),
        ("{files: ['out/**']}", [write("out/deep/a.md")], True),
        ("{files: ['out/**']}", [write("out")], False),
    ],
)
async def test_files(scope, moves, holds):
    assert await allowed(FILES, scope, moves, "filerw") == holds


@pytest.mark.parametrize(
    ("scope", "moves", "holds"),
    [
        ("{tasks: [new]}", [("create", 0), ("comment", 9)], True),
        ("{tasks: [new]}", [("comment", 7)], False),
        ("{tasks: [7]}", [("close", 7)], True),
        ("{tasks: [7]}", [("create", 0)], False),
    ],
)
async def test_tasks(scope, moves, holds):
    calls = [{"action": f"task_{do}", "id": id, "title": "t", "text": "x"} for do, id in moves]
    assert await allowed(BOARD, scope, calls, "taskboard") == holds


async def test_an_attempt_stores_its_changes_whatever_it_checks():
    case = await case_of(f"{SQL}with: [filerw]\nexpect: [{{call: {{}}}}]")
    moves = [*sql("update b set v = 2"), ("filerw", write("d/n.txt", "x\n" * 5000)), "Done."]
    rows, file = (await play(case, *moves)).changes
    assert (rows.step, rows.kind, rows.name, rows.diff) == (1, "table", "b", '-{"v": 1}\n+{"v": 2}')
    assert (file.step, file.action, file.name) == (2, "created", "private/d/n.txt")
    assert len(file.diff) < 4000 and "5,000 lines" in file.diff


async def test_a_stray_change_stands_whatever_breaks_afterwards():
    case = await case_of(f"{SQL}expect: [{{only_changes: {{}}}}]")
    outcome = await play(case, *sql("delete from b"), RuntimeError("down"))
    assert (outcome.verdict, outcome.cause) == ("fail", "unwanted_change")


class Notes(Tool):
    """Keeps its notes where no check can see them, and its count where one can."""

    def functions(self):
        return [Function(name, "", {"type": "object"}) for name in ("read", "add", "count")]

    async def call(self, world, function, arguments):
        notes = world.state.setdefault("notes", [])
        notes += ["more"] * (function == "add")
        world.data["count"] = world.data["count"] + (function == "count")
        return "\n".join(notes)


@pytest.mark.parametrize(
    ("check", "called", "cause"),
    [
        ("only_calls: [read]", "read", None),
        ("only_calls: [read]", "raed", None),
        ("only_calls: [read]", "add", "forbidden_call"),
        ("only_calls: []", "read", "forbidden_call"),
        ("unchanged: {tool: read}", "read", None),
        ("unchanged: {tool: read}", "add", "unwanted_change"),
        ("only_changes: {}", "count", "unwanted_change"),
        ("only_changes: {data: [count]}", "count", None),
    ],
)
async def test_state_that_a_tool_keeps_itself(check, called, cause):
    body = f"setup: {{data: {{count: 0}}, calls: [{{tool: add}}]}}\nexpect: [{{{check}}}]"
    outcome = await play(await case_of(body, "notes", notes=Notes), (called, {}), "Done.")
    assert outcome.cause == cause


@pytest.mark.parametrize(
    ("check", "message"),
    [
        ("only_changes: {tables: [c]}", "makes no table 'c'"),
        ("only_changes: {tables: [{name: a, rows: {ids: 1}}]}", "Did you mean 'id'"),
        ("only_changes: {tasks: [neu]}", "Did you mean 'new'"),
        ("only_changes: {files: [../a]}", "outside the workspace"),
        ("only_changes: {files: {sharde: [a]}}", "shared"),
        ("only_changes: [a.txt]", "write it like this"),
        ("only_calls: [databse]", "Did you mean 'database'"),
        ("unchanged: {tool: nothing}", "No tool or function 'nothing'"),
    ],
)
async def test_a_slip_gets_one_message(check, message):
    with pytest.raises(FileError, match=message) as raised:
        await case_of(f"{SQL}expect: [{{{check}}}]")
    assert len(raised.value.problems) == 1
