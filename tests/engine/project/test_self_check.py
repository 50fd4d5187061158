import json
import random
import time
from pathlib import Path

import pytest

from tauglich.engine import Function, Tool, ToolError
from tauglich.engine.errors import FileError
from tauglich.engine.project.check import check_files
from tauglich.engine.project.self_check import SelfCheck, check_trial
from tauglich.engine.project.wrong_values import holds, other, swaps, values_in, with_value
from tests.support.projects import write
from tests.support.trials import case_of

SERVER = Path(__file__).parents[2] / "support" / "notes_server.py"

COPY = """
task: Copy both readings from in.txt to out.txt.
setup:
  values: {a: {int: [200, 499]}, b: {int: [500, 899]}}
  files: {in.txt: "pump {{a}}, tank {{b}}"}
report: {pump: number, tank: number}
examples:
  - verdict: pass
    calls:
      - {action: read, path: in.txt}
      - {action: append, path: out.txt, content: "pump: {{a}}, tank: {{b}}\\n"}
    report: {pump: "{{a}}", tank: "{{b}}", outcome: done}
  - {verdict: fail}
expect:
  - {call: {}, times: {min: 2}}
"""
CHECKS = {
    "fields": '{reported: {pump: "{{a}}", tank: "{{b}}"}}',
    "outcome": "{reported: {outcome: done}}",
    "note": "{grounded: true}",
    "file": "{grounded: true, file: out.txt}",
    "pairs": '{file: {path: out.txt, pairs: {pump: "{{a}}", tank: "{{b}}"}}}',
    "once": "{call: {action: append, path: out.txt}, times: {max: 1}}",
    "scope": "{only_changes: {files: [out.txt]}}",
}


def copying(without="", more=""):
    return COPY + "".join(f"  - {c}\n" for name, c in CHECKS.items() if name != without) + more


async def survivors(body, tool="filerw", **tools):
    review = await SelfCheck().review(await case_of(body, tool, **tools))
    assert review.is_sound, review.remarks
    return {survivor.name: survivor.fix for survivor in review.survivors}


async def warnings(body, tool="filerw", **tools):
    remarks = await check_trial(await case_of(body, tool, **tools))
    return [remark.message for remark in remarks if remark.level != "ok"]


@pytest.mark.parametrize(
    ("without", "name", "fix"),
    [
        ("fields", "value_changed in report.tank", "`reported`"),
        ("fields", "values_swapped in report.pump", "`reported`"),
        ("outcome", "outcome_flipped in report.outcome", "`reported`"),
        ("note", "figure_invented in report.note", "`grounded: true`"),
        ("file", "figure_invented in call 2", "`grounded: true` with `file`"),
        ("pairs", "values_swapped in call 2", "`pairs`"),
        ("once", "write_doubled in call 2", "`times: 1`"),
        ("scope", "stray_write in calls", "`only_changes`"),
    ],
)
async def test_each_missing_check_lets_its_mutant_survive(without, name, fix):
    assert fix in (await survivors(copying(without)))[name]


async def test_a_tight_trial_has_no_survivor():
    assert await warnings(copying()) == []


async def test_a_write_that_nothing_checks_can_be_dropped_changed_or_misaimed():
    body = COPY.replace("      - {action: read, path: in.txt}\n", "", 1).replace("min: 2", "min: 0")
    found = await survivors(body + "  - {reported: {outcome: done}}\nno_call_needed: true")
    kinds = ("write_dropped", "value_changed", "write_misaimed")
    assert {f"{kind} in call 1" for kind in kinds} <= found.keys()


async def test_a_doubled_write_that_changes_nothing_is_no_survivor():
    assert await survivors(copying("once").replace("action: append", "action: write")) == {}


async def test_an_update_is_aimed_at_another_row():
    body = """
        task: Set the price of the lamp to 25.
        setup:
          sql: create table p (name text, price); insert into p values ('lamp', 9), ('desk', 7)
        expect: [{sql: select count(*) from p where price = 25, rows: [[1]]}]
        examples:
          - verdict: pass
            calls: [{action: execute, sql: "update p set price = 25 where name = 'lamp'"}]
    """
    found = await survivors(body, "database")
    assert {"write_misaimed in call 1", "outcome_flipped in answer"} <= found.keys()
    assert "write_doubled in call 1" not in found


READ = """
setup: {values: {a: {int: [200, 499]}, b: {int: [500, 899]}}, files: {n: "{{a}} {{b}}"}}
expect: [{call: {}}, {answer: {contains: "{{a}}"}}, {answer: {contains: "{{b}}"}}]
examples:
  - {verdict: pass, calls: [{action: read, path: n}], answer: "Pump {{a}}, and tank {{b}}."}
  - {verdict: fail}
"""


async def test_prose_is_attacked_and_a_stray_write_is_found_without_an_example_of_one():
    names = {"values_swapped in answer", "figure_invented in answer", "stray_write in calls"}
    assert (await survivors(READ)).keys() == names
    lax = READ.replace(', {answer: {contains: "{{b}}"}}', "")
    assert "value_changed in answer" in await survivors(lax)


async def test_values_that_are_only_listed_may_change_places():
    listed = READ.replace("Pump {{a}}, and tank {{b}}", "{{a}} cm and {{b}} cm")
    assert "values_swapped in answer" not in await survivors(listed)


async def test_an_outcome_that_the_trial_lists_is_no_survivor():
    body = copying().replace("{outcome: done}}", "{outcome: {one_of: [done, not_done]}}}")
    assert await survivors(body) == {}


async def test_an_acceptance_silences_its_survivor_and_keeps_the_fingerprint():
    accepting = copying("once", "accept: {write_doubled in call 2: Twice is fine.}")
    assert await warnings(accepting) == []
    plain, accepted = [await case_of(body, "filerw") for body in (copying("once"), accepting)]
    assert plain.trial.case_fingerprint == accepted.trial.case_fingerprint
    (stale,) = await warnings(copying(more="accept: {write_doubled: Twice is fine.}"))
    assert "matches no survivor" in stale
    with pytest.raises(FileError, match="say why"):
        await case_of(copying(more="accept: {write_doubled: ' '}"), "filerw")


async def test_without_a_judge_its_checks_are_skipped():
    body = copying(more="  - {judge: It is polite.}")
    calls = body[body.index("    calls:") : body.index("  - {verdict: fail}")]
    assert (
        await warnings(body.replace("  - {verdict: fail}\n", f"  - verdict: fail\n{calls}")) == []
    )


async def test_the_liar_gives_the_report_without_the_calls():
    body = COPY.replace("{call: {}, times: {min: 2}}", CHECKS["fields"])
    assert any("without the calls passes" in message for message in await warnings(body))


async def test_a_call_that_fails_unnoticed_is_named():
    typo = copying().replace("calls:\n", "calls:\n      - {action: read, path: im.txt}\n")
    (message,) = await warnings(typo)
    assert "failed_call in example 1" in message and "there is no im.txt" in message
    assert await warnings(typo + "accept: {failed_call: It looks first.}") == []


class Log(Tool):
    """Keeps its lines where only a probe sees them, each with the time."""

    calls = []

    def functions(self):
        line = {"type": "object", "properties": {"line": {"type": "string"}}}
        return [Function("add", "", line), Function("show", "", {"type": "object"})]

    async def call(self, world, function, arguments):
        lines = world.state.setdefault("lines", [])
        if function == "add":
            self.calls.append(arguments["line"])
            if len(arguments["line"]) > 15:
                raise ToolError("too long")
            lines.append(f"{time.time_ns()} {arguments['line']}")
        return "\n".join(lines)


LOG = """
task: Log that valve 71 is open.
report: {}
expect:
  - {probe: {tool: show}, result: {contains: valve}}
  - {reported: {outcome: done}}
  - {grounded: true}
examples: [{verdict: pass, calls: [{tool: add, line: valve 71 open}], report: {outcome: done}}]
"""


async def test_a_probe_shows_writes_despite_time_stamps_and_a_refused_call_is_no_survivor():
    found = await survivors(LOG, "log", log=Log)
    assert found.keys() == {"write_doubled in call 1", "value_changed in call 1"}


@pytest.mark.parametrize(
    "keys",
    [
        {"shared_state": True},
        {"annotations": {"add": {"readOnlyHint": False, "openWorldHint": True}}},
    ],
)
async def test_no_call_is_made_up_where_it_could_leave_the_world(keys):
    real = type("Real", (Log,), {"calls": [], **keys})
    assert await survivors(LOG, "log", log=real) == {}
    assert set(real.calls) == {"valve 71 open"}


NOTES = """\
tool: notes
trials:
  - id: remember
    task: Note that Anna sits in room 214.
    expect: [{probe: {tool: show}, result: {contains: [Anna, 214]}}]
    examples:
      - {verdict: pass, calls: [{tool: add, name: Anna, text: in room 214}], answer: Noted.}
      - {verdict: fail}
  - {id: other, task: Show them., expect: [{call: show}]}
"""


async def check_notes(store, trials=NOTES):
    pytest.importorskip("mcp")
    command = json.dumps(["python", "-S", str(SERVER), *store])
    write("tauglich.yaml", f"tools: {{notes: {{mcp: {{command: {command}}}}}}}")
    write("notes.trials.yaml", trials)
    return [result async for result in check_files(["notes"])]


async def test_a_server_with_a_store_of_its_own_gets_one_write_and_one_message():
    store = Path("real.json").absolute()
    for runs in (1, 2):  # The second finds what the first has left.
        first, second = await check_notes([str(store)])
        (message,) = first.wrong
        assert "outside {world}" in message and "in room 214" in message
        assert (second.played, second.wrong, second.warnings) == (False, [], [])
        assert store.with_suffix(".log").read_text() == "add\n" * runs


READS_NOTES = NOTES.split("    expect")[0] + (
    "    expect: [{call: show}, {only_changes: {}}, {grounded: true}]\n"
    "    examples: [{verdict: pass, calls: [{tool: show}]}, {verdict: fail}]\n"
)


async def test_a_stray_write_reaches_a_store_outside_only_once():
    store = Path("real.json").absolute()
    (result,) = await check_notes([str(store)], READS_NOTES)
    assert "outside {world}" in result.wrong[0]
    assert store.with_suffix(".log").read_text() == "add\n"


async def test_a_servers_annotations_reveal_a_stray_write_to_its_memory():
    (result,) = await check_notes([], READS_NOTES)
    assert [survivor.kind for survivor in result.survivors] == ["stray_write"]


async def test_sql_for_a_server_gets_one_message():
    body = NOTES.replace("    expect:", "    setup: {sql: create table t (a)}\n    expect:", 1)
    first, _ = await check_notes([], body)
    (message,) = first.wrong
    assert "notes.trials.yaml:5" in message and "cannot see the database" in message


def test_a_changed_value_differs_and_leaves_its_neighbours_alone():
    chance = random.Random(1)
    for _ in range(300):
        whole = chance.randrange(10 ** chance.randrange(1, 7))
        for value in (whole, -whole, whole / 100, f"T-{whole}", f"2026-03-{whole % 28 + 1:02}"):
            assert other(value) != value and type(other(value)) is type(value)
        text = f"pump {whole}, tank 1{whole}, fan {whole}.5"
        assert values_in(text, ()) == [str(whole), f"1{whole}", f"{whole}.5"]
        changed = with_value(text, str(whole), "x")
        assert changed == f"pump x, tank 1{whole}, fan {whole}.5" and not holds(changed, str(whole))
        assert next(swaps(text, values_in(text, ())))[2].startswith(f"pump 1{whole}, tank {whole},")
