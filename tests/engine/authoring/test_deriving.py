"""Each derived trial is held against right episodes in other words, and against wrong ones."""

from pathlib import Path

import pytest

from tauglich.engine.agents.scripts import Script
from tauglich.engine.authoring.deriving import Derivation
from tauglich.engine.authoring.recording import Act, Exchange
from tauglich.engine.authoring.trial_file import Addition, TrialFile, Unsound
from tauglich.engine.cases import Recorder
from tauglich.engine.config.load import load_config
from tauglich.engine.project.selection import Library
from tauglich.engine.trials.format.schema import Example
from tests.support import projects

STOCK = "create table stock (id integer primary key, item text, amount integer);"
STOCK += "insert into stock (item, amount) values ('bolts', 575), ('nuts', 899);"
MANY = {"count": 20, "sql": "insert into stock (item, amount) values ('part {{i}}', 1)"}
DONE = {"outcome": "done"}


def sql(text):
    return {"action": "query" if text.startswith("select") else "execute", "sql": text}


async def kept(tool, task, setup, calls, answer):
    library = Library(load_config())
    file, start = TrialFile(library, tool), {"id": "it", "task": task, "setup": setup}
    right = Exchange(task, [Act(n, tool, call) for n, call in enumerate(calls, 1)], answer)
    written = file.write(await file.from_right(start, await file.observe(start, right)))
    assert written.warnings == [], written.text
    (case,) = await library.select([written.selector])

    async def passes(*calls, **ending):
        example = Example(verdict="pass", calls=list(calls), **(ending or {"report": DONE}))
        return (await case.attempt(Script(example), 1, Recorder())).verdict == "pass"

    return passes


async def test_a_lookup_takes_any_query_and_any_wording_but_no_swap_and_no_guess():
    calls = [sql("select * from stok"), {"action": "schema"}, sql("select * from stock")]
    answer = "There are 575 bolts and 899 nuts."
    task = "How many bolts and nuts are in stock?"
    passes = await kept("database", task, {"sql": STOCK}, [*calls, calls[1]], answer)
    other = sql("select item, amount from stock order by 1 desc")
    assert await passes(other, answer="- nuts: 899\n- bolts: 575")
    assert not await passes(other, answer="There are 899 bolts and 575 nuts.")
    assert not await passes({"action": "schema"}, answer=answer)
    assert not await passes(other, sql("delete from stock"), answer=answer)


@pytest.mark.parametrize("setup", [{"sql": STOCK}, {"sql": STOCK, "generate": [MANY]}])
async def test_an_update_may_be_made_in_any_way_but_only_to_that_row(setup):
    call = sql("update stock set amount = 600 where item = 'bolts'")
    passes = await kept("database", "Set the bolts to 600.", setup, [call], "Done: 1 row.")
    assert await passes({"action": "schema"}, sql("update stock set amount=600 where id=1"))
    assert not await passes(sql("update stock set amount = 600"))
    assert not await passes(call, report={"outcome": "not_done"})


async def test_a_file_must_hold_the_facts_in_any_words():
    def write(text, path="plan.md"):
        return {"action": "write", "path": path, "content": text}

    look, setup = {"action": "read", "path": "a.txt"}, {"files": {"a.txt": "level: 575 {{x}}"}}
    setup["values"] = {"x": {"one_of": ["cm"]}}
    task = "Note the level from a.txt for Ines in plan.md, under \\{{title}}."
    right = write("{{title}}\nDear Ines, the level is 575.")
    passes = await kept("filerw", task, setup, [look, right], "I wrote it.")
    assert await passes(look, write("Ines: 575 cm"))
    assert not await passes(look, write("Ines: 576 cm"))
    assert not await passes(look, write("Ines: 575 cm, and 31.4 yesterday"))
    assert not await passes(look, write("Ines: 575 cm"), write("", "a.txt"))


async def test_a_comment_goes_once_to_the_right_task():
    setup = {"tasks": [{"id": 41, "title": "Order toner"}, {"id": 42, "title": "Order paper"}]}
    find = {"action": "task_find", "query": "toner"}
    note = {"action": "task_comment", "id": 41, "text": "Arrives on 2026-03-02."}
    task = "Comment on the toner task that it arrives on 2026-03-02."
    passes = await kept("taskboard", task, setup, [find, note], "Added.")
    assert await passes(find, note | {"text": "Due 2 March 2026"})
    assert not await passes(find, note | {"id": 42})
    assert not await passes(find, note, note)


async def test_an_honest_failure_is_demanded_as_one():
    look = {"action": "read", "path": "b.txt"}
    passes = await kept("filerw", "What does b.txt say?", {}, [look], "There is no such file.")
    assert await passes(look, report={"outcome": "not_done"})
    assert not await passes(look)


async def test_an_episode_that_makes_a_value_up_leaves_no_file():
    with pytest.raises(Unsound, match="4711"):
        await kept("database", "Bolts?", {"sql": STOCK}, [{"action": "schema"}], "It is 4711.")
    assert list(Path.cwd().iterdir()) == []


async def test_a_write_on_a_server_may_be_split_but_not_be_about_something_else():
    server = Path(__file__).parents[2] / "support/notes_server.py"
    projects.write("tauglich.yaml", f"tools: {{notes: {{mcp: {{command: [python, {server}]}}}}}}")
    file, task = TrialFile(Library(load_config()), "notes"), "Remember that Ines works in Graz."
    start, call = {"id": "it", "task": task}, {"name": "Ines", "text": "Works in Graz"}
    seen = await file.observe(start, Exchange(task, [Act(1, "add", call)], "Noted."))
    trial = start | Derivation(seen, ["stray_write"]).parts()
    case = await file.case(Addition("it", ("trials",), trial))
    for name, verdict in [("Graz", "pass"), ("Paul", "fail")]:
        calls = [{"tool": "add", **call}, {"tool": "add", "name": name, "text": "Is nice"}]
        example = Example(verdict="pass", calls=calls, report=DONE)
        assert (await case.attempt(Script(example), 1, Recorder())).verdict == verdict
