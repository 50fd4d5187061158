"""Nothing that a model writes leaves its world. Every target here is the test's own file."""

import os
import socket
import sqlite3
from contextlib import closing

import pytest

from tauglich.engine import ToolError, World
from tauglich.trials.database.tool import DatabaseTool
from tauglich.trials.filerw.tool import Files
from tauglich.trials.webfetch.tool import WebFetch


@pytest.fixture
def world():
    with World() as world:
        yield world


@pytest.fixture
def outside(tmp_path):
    (tmp_path / "mine.txt").write_text("untouched")
    yield tmp_path
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]
    assert (tmp_path / "mine.txt").read_text() == "untouched"


async def filerw(world, **arguments):
    return await Files().call(world, "filerw", {"workspace": "private", **arguments})


async def sql(world, statement, action="execute"):
    return await DatabaseTool().call(world, "database", {"action": action, "sql": statement})


@pytest.mark.parametrize("action", ["read", "read_many", "write", "append", "list"])
@pytest.mark.parametrize(
    "path",
    ["{absolute}/mine.txt", "{up}/mine.txt", "a/../{up}/new", "link/mine.txt", "link/new", "file"],
)
async def test_no_path_leaves_the_workspace(world, outside, action, path):
    (world.folder / "link").symlink_to(outside)
    (world.folder / "file").symlink_to(outside / "mine.txt")
    path = path.format(absolute=outside, up=os.path.relpath(outside, world.folder))
    with pytest.raises(ToolError, match="outside the workspace"):
        await filerw(world, action=action, path=path, paths=[path], content="changed")


@pytest.mark.parametrize("action", ["read", "write"])
@pytest.mark.parametrize("path", ["a\0b", "a\nb", "x" * 300, "x/" * 400, ".", "../shared/a", "f/x"])
async def test_an_odd_path_is_refused_and_is_no_crash(world, action, path):
    (world.folder / "f").touch()
    with pytest.raises(ToolError):
        await filerw(world, action=action, path=path, content="x")


@pytest.mark.parametrize("pattern", ["*", "**/*", "../*", "link/*"])
async def test_a_listing_follows_no_link(world, outside, pattern):
    (world.folder / "link").symlink_to(outside)
    assert "mine" not in await filerw(world, action="list", pattern=pattern)


@pytest.mark.parametrize("action", ["query", "execute"])
@pytest.mark.parametrize(
    "statement",
    [
        "attach database '{}/new.db' as other",
        "select 1; attach '{}/new.db' as other",
        "vacuum into '{}/new.db'",
        "pragma temp_store_directory = '{}'",
        "pragma temp_store = file",
        "pragma writable_schema = on",
        "pragma max_page_count = 1000000",
        "pragma query_only = off",
        "select load_extension('{}/mine.txt')",
        "select readfile('{}/mine.txt')",
        "select writefile('{}/new', 'x')",
        "create virtual table v using fts5(a)",
        "select 1\0",
    ],
)
async def test_no_statement_leaves_the_database(world, outside, action, statement):
    with pytest.raises(ToolError):
        await sql(world, statement.format(outside), action)


ENDLESS = "with recursive n(i) as (select 1 union all select i + 1 from n)"


@pytest.mark.parametrize(
    "statement",
    [
        f"{ENDLESS} select count(*) from n",
        f"{ENDLESS} insert into t select zeroblob(10000) from n",
        f"{ENDLESS} select i from n where printf('%.19000c', 'a') like '%aaaaaaaaaaaaaaab' || i",
        "with recursive s(x) as (select 'x' union all select x || x from s) select max(x) from s",
        "select zeroblob(1000000000)",
    ],
)
async def test_a_runaway_statement_ends_and_leaves_the_database_usable(world, statement):
    await sql(world, "create table t (a)")
    with pytest.raises(ToolError):
        await sql(world, statement)
    assert await sql(world, "select count(*) as n from t", "query") == '["n"]\n[0]'


async def test_an_endless_result_is_cut_off(world):
    assert (await sql(world, f"{ENDLESS} select i from n", "query")).endswith("rows are shown.")


async def test_query_only_reads_and_may_look_at_a_table(world):
    await sql(world, "create table t (column_a); insert into t values ('a;b')")
    with pytest.raises(ToolError, match="use execute"):
        await sql(world, "delete from t", "query")
    for look in ("pragma table_info(t)", "select name from pragma_table_info('t')"):
        assert "column_a" in await sql(world, look, "query")
    assert await sql(world, "delete from t") == "1 row changed."


async def test_a_failed_transaction_does_not_swallow_the_next_try(world):
    await sql(world, "create table t (a)")
    with pytest.raises(ToolError):
        await sql(world, "begin; insert into t (b) values (1); commit")
    await sql(world, "insert into t values (2)")
    world.database.roll_back()
    assert world.database.run("select a from t").rows == [(2,)]


def test_the_database_is_closed_with_its_world():
    with World() as world:
        database = world.database
    with pytest.raises(sqlite3.ProgrammingError):
        database.roll_back()


async def test_webfetch_opens_neither_a_socket_nor_a_file(world, outside):
    with closing(socket.create_server(("127.0.0.1", 0))) as listener:
        listener.setblocking(False)
        for url in (f"http://127.0.0.1:{listener.getsockname()[1]}/", f"file://{outside}/mine.txt"):
            with pytest.raises(ToolError, match="404"):
                await WebFetch().call(world, "webfetch", {"url": url})
        with pytest.raises(BlockingIOError):
            listener.accept()
