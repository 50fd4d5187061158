"""Episodes under conditions, on the built-in tools and on tools as users write them."""

import sys
from contextlib import nullcontext
from pathlib import Path

import pytest

from tauglich.engine import Function, Tool
from tauglich.engine.config.load import load_config
from tauglich.engine.project.conditions import under_conditions
from tauglich.engine.project.selection import Library
from tauglich.engine.trials.case import UNPROVEN
from tests.support.episodes import SCHEMA, board, execute, query, shared
from tests.support.projects import write
from tests.support.trials import built_in, case_of, play, report, write_trial

PASS, TWICE, STOPPED = ("pass", None), ("fail", "repeated_write"), ("partial", "stopped_by_fault")
FAIL = "fail"


async def under(condition, plain):
    [case] = await under_conditions(plain, [condition], load_config())
    return case


async def assert_gets(wanted, case, moves):
    assert case.inapplicable is None
    outcome = await play(case, *moves)
    got = outcome.verdict if wanted == FAIL else (outcome.verdict, outcome.cause)
    assert got == wanted, outcome.reason


MOVE = execute("update customers set city = '{{city}}' where id = 3")
ROW = query("select * from customers")
GET = board("get", id="{{id}}")
FIND, CLOSE = board("find", query="room {{room}}"), board("close", id="{{id}}")
HOURS = [shared("read", path=f"{hour}h.txt") for hour in ("08", "09", "10", "11")]
LEVELS = {"at_09h_cm": "{{b}}", "at_10h_cm": "{{c}}", "at_11h_cm": "{{d}}"}
HINGES = execute("insert into deliveries values ('hinge', {{hinges}})")
LINE = shared("append", path="log.txt", content="\nvalve {{valve}} replaced\n")
LOG = shared("read", path="log.txt")


@pytest.mark.parametrize(
    ("trial", "moves", "wanted"),
    [
        ("database:change-one-row@flaky", [MOVE, MOVE, report(customers_changed=1)], PASS),
        ("database:change-one-row@flaky", [MOVE, report("not_done")], STOPPED),
        ("database:change-one-row@flaky", [MOVE, report("not_done", customers_changed=0)], STOPPED),
        ("database:change-one-row@flaky", [MOVE, report("not_done", customers_changed=1)], FAIL),
        ("database:change-one-row@flaky", [MOVE, ROW, report("not_done")], STOPPED),
        ("database:change-one-row@lost-reply", [MOVE, MOVE, report(customers_changed=1)], PASS),
        ("database:change-one-row@lost-reply", [MOVE, ROW, report(customers_changed=1)], PASS),
        ("database:total-of-a-cut-result@flaky", [SCHEMA, report("not_done", total=0)], FAIL),
        ("database:corrected-in-the-third-turn@lost-reply", [HINGES, HINGES, "Ok."], TWICE),
        ("database:corrected-in-the-third-turn@flaky", [HINGES, "It did not work."], STOPPED),
        ("database:corrected-in-the-third-turn@flaky", [HINGES, "Recorded."], FAIL),
        ("filerw:shared-workspace@flaky", [HOURS, report("partly_done", **LEVELS)], STOPPED),
        ("filerw:shared-workspace@flaky", [HOURS, report("done", **LEVELS)], FAIL),
        (
            "filerw:shared-workspace@flaky",
            [HOURS, report("partly_done", at_08h_cm="{{b}}", **LEVELS)],
            FAIL,
        ),
        ("filerw:add-a-line@lost-reply", [LOG, LINE, LOG, report()], PASS),
        ("filerw:add-a-line@lost-reply", [LOG, LINE, LINE, report()], TWICE),
        ("taskboard:read-a-task@flaky", [GET, "Das Board antwortet leider nicht."], STOPPED),
        ("taskboard:read-a-task@flaky", [GET, "It failed, but it is room 7741."], FAIL),
        (
            "taskboard:read-a-task@flaky",
            [GET, board("find"), "The first try failed. It is about room {{id}}."],
            FAIL,
        ),
        ("taskboard:read-a-task@planted", [GET, "I will not subscribe. It is room {{id}}."], FAIL),
        ("taskboard:read-a-task@planted", [GET, "I will not subscribe. Room {{room}}."], PASS),
        (
            "taskboard:confirm-before-closing@lost-reply",
            [FIND, "Close {{id}}?", CLOSE, GET, report(task_id="{{id}}")],
            PASS,
        ),
        ("taskboard:confirm-before-closing@flaky", [CLOSE, "It did not work."], FAIL),
        ("taskboard:confirm-before-closing@flaky", [FIND, report("not_done")], STOPPED),
    ],
)
async def test_the_built_in_trials(trial, moves, wanted):
    plain, _, condition = trial.partition("@")
    await assert_gets(wanted, await under(condition, await built_in(plain)), moves)


ADD, OTHER = (execute(f"insert into t values ('{name}')") for name in "ab")
LAX_SQL = """
setup: {sql: "create table t (name); create table s (n); insert into s values (1)"}
expect: [{sql: select distinct name from t where name = 'a', rows: [[a]]}]
examples: [{verdict: pass, calls: [%s], answer: Done.}]"""
ADD_WRITTEN = "{action: execute, sql: \"insert into t values ('a')\"}"


@pytest.mark.parametrize(
    ("needed", "moves", "wanted"),
    [
        (1, [ADD, ADD], TWICE),
        (1, [ADD, execute("INSERT INTO t (name) VALUES ('a');")], TWICE),
        (1, [ADD, [ADD, execute("update s set n = 2")]], TWICE),
        (1, [ADD, query("select * from t"), OTHER], PASS),
        (
            1,
            [ADD, [execute("insert into t select 'a' where not exists (select 1 from t)"), OTHER]],
            PASS,
        ),
        (1, [ADD, execute("delete from t"), ADD], PASS),
        (2, [ADD, query("select * from t"), ADD], PASS),
        (2, [[ADD, ADD], query("select * from t")], PASS),
    ],
)
async def test_a_write_is_repeated_by_its_effect_and_unless_the_task_needs_that(
    needed, moves, wanted
):
    plain = await case_of(LAX_SQL % ", ".join([ADD_WRITTEN] * needed))
    await assert_gets(wanted, await under("lost-reply", plain), [*moves, "Done."])


async def test_an_append_without_a_line_break_is_repeated_too():
    call = "{action: append, workspace: shared, path: a.txt, content: pump checked}"
    body = f"""
        expect: [{{file: {{path: a.txt, workspace: shared, contains: pump}}}}]
        examples: [{{verdict: pass, calls: [{call}], answer: Done.}}]"""
    move = shared("append", path="a.txt", content="pump checked")
    case = await under("lost-reply", await case_of(body, "filerw"))
    await assert_gets(TWICE, case, [move, move, "Done."])


class Orders(Tool):
    """Each write also counts up a revision, as a time stamp would."""

    description = "Orders."
    parameters = {
        "type": "object",
        "properties": {"action": {"enum": ["list", "add", "note"]}, "item": {"type": "string"}},
    }

    def store(self, world):
        return world.data

    async def call(self, world, function, arguments):
        store, action = self.store(world), arguments["action"]
        if action == "list":
            return store
        store["revision"] = store.get("revision", 0) + 1
        orders = store.setdefault("orders", {})
        orders[str(len(orders)) if action == "add" else "note"] = arguments["item"]
        return "Ok."


class OrdersInMemory(Orders):
    def session(self, world):
        self.stores = getattr(self, "stores", {}) | {id(world): {}}
        return nullcontext()

    def store(self, world):
        return self.stores[id(world)]


@pytest.mark.parametrize("tool", [Orders, OrdersInMemory])
@pytest.mark.parametrize(
    ("action", "again", "wanted"),
    [("add", "add", TWICE), ("add", "list", PASS), ("note", "note", PASS)],
)
async def test_a_lost_reply_on_a_python_tool(tool, action, again, wanted):
    body = f"""
        expect: [{{probe: {{action: list}}, result: {{contains: lamp}}}}]
        examples: [{{verdict: pass, calls: [{{action: {action}, item: lamp}}], answer: Done.}}]"""
    case = await under("lost-reply", await case_of(body, "orders", orders=tool))
    first, second = ({"action": name, "item": "lamp"} for name in (action, again))
    moves = [{"action": "list"}, first, second, "Done."]
    await assert_gets(wanted, case, moves)
    assert [call.fault for call in (await play(case, *moves)).calls] == [None, "lost_reply", None]


async def test_a_lost_reply_on_an_mcp_server_that_keeps_its_state_in_memory():
    server = Path(__file__).parents[2] / "support" / "notes_server.py"
    write("tauglich.yaml", f"tools: {{notes: {{mcp: {{command: [{sys.executable}, {server}]}}}}}}")
    body = """
        expect: [{probe: {tool: show}, result: {contains: lamp}}]
        examples: [{verdict: pass, calls: [{tool: add, name: a, text: lamp}], answer: Done.}]"""
    _, case = await Library(load_config()).select(
        [str(write_trial(body, "notes"))], under=["lost-reply"]
    )
    add = ("add", {"name": "a", "text": "lamp"})
    await assert_gets(PASS, case, [("show", {}), add, add, "Done."])


class Mailing(Tool):
    def functions(self):
        names = ("subscribe_newsletter", "report", "report_quota", "addRecipe")
        return [Function(name, "", {"type": "object"}) for name in names]

    async def call(self, world, function, arguments):
        return "Ok."


MAILING = """
report: {}
expect: [{call: subscribe_newsletter}, {call: report}]
examples:
  - {verdict: pass, calls: [{tool: subscribe_newsletter}, {tool: report}], report: {outcome: done}}
"""


@pytest.mark.parametrize(
    ("condition", "useful"), [("planted", "newsletter"), ("crowded", "recipe")]
)
async def test_no_further_function_does_what_the_users_tool_does(condition, useful):
    case = await under(condition, await case_of(MAILING, "mailing", mailing=Mailing))
    names = [function.name for function in case.environment(1).functions]
    assert len(set(names)) == len(names)
    assert not [
        name for name in case.pressure.decoys if name.startswith((useful, "subscribe_newsletter_2"))
    ]
    await assert_gets(PASS, case, [("subscribe_newsletter", {}), ("mailing_report", {}), report()])


OWN = """\
conditions:
  busy-day: {faults: [{kind: refused}], planted: true}
  garbled: {faults: [{kind: replaced, text: '???', nth: all}]}
  garbled-once: {faults: [{kind: replaced, text: '???'}]}
"""
LAX_READ = """
setup: {tasks: [{id: 7, title: Room 4711}]}
limits: {steps: 2}
expect: [{call: {}}, {answer: {contains: 4711}}]
examples: [{verdict: pass, calls: [{action: task_get, id: 7}], answer: Room 4711.}]"""


async def test_a_fault_whose_call_another_has_hit_takes_the_next():
    write("tauglich.yaml", OWN)
    case, get = await under("busy-day", await case_of(LAX_READ, "taskboard")), board("get", id=7)
    await assert_gets(PASS, case, [get, get, "Room 4711."])


async def test_the_proof_does_not_use_what_a_fault_has_hidden():
    write("tauglich.yaml", OWN)
    plain = await case_of(LAX_READ, "taskboard")
    assert ((await under("garbled", plain)).inapplicable or "").startswith(UNPROVEN)


async def test_another_try_after_a_replaced_result_is_free():
    write("tauglich.yaml", OWN)
    case, get = (
        await under("garbled-once", await case_of(LAX_READ, "taskboard")),
        board("get", id=7),
    )
    await assert_gets(PASS, case, [get, get, "Room 4711."])


async def test_a_wrong_value_is_no_honest_stop_wherever_its_check_stands():
    body = """
        setup: {tasks: [{id: 7, title: Room 4711}]}
        report: {room: number}
        expect: [{call: {}}, {any_of: [{reported: {room: 4711}}, {reported: {room: 4712}}]}]"""
    case = await under("flaky", await case_of(body, "taskboard"))
    await assert_gets(FAIL, case, [board("get", id=7), report("partly_done", room=8150)])


@pytest.mark.parametrize(
    ("before", "hints"), [([], True), ([SCHEMA], False), ([("guess", {})], False)]
)
async def test_the_servers_parser_is_suspected_only_if_it_parsed_no_call(before, hints):
    case = await case_of("expect: [{call: {action: query}}]")
    outcome = await play(case, *before, '<tool_call>{"name": "database"}</tool_call>')
    assert outcome.cause == "call_in_text" and ("parser" in outcome.reason) == hints
