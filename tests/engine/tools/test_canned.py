"""Canned tools, functions per trial, and suites that offer no tool."""

import json
from pathlib import Path

import pytest

from tauglich.engine.config.load import load_config
from tauglich.engine.errors import InputError
from tauglich.engine.project.check import check_files
from tauglich.engine.project.selection import Library
from tauglich.engine.tools.canned import REFUSAL, load_functions
from tests.support.projects import write
from tests.support.trials import case_of, play, report
from tests.test_docs import CHECKOUT, blocks

PAGE = CHECKOUT / "docs/canned-tools.md"
LOOK, CANCEL = ("get_order", {"id": "A-17"}), ("cancel_order", {"id": "A-17"})
PING = "functions: [{name: ping, parameters: {properties: {n: {type: integer}}}}]\n"
DEFINED = {"name": "f", "description": "Größe", "parameters": {"type": "object"}}


@pytest.fixture
def shop():
    write("shop.tools.json", blocks(PAGE, "json")[0])
    for text in blocks(PAGE, "yaml"):
        write(text.split()[1], text)


async def select(*selectors, **options):
    return await Library(load_config()).select(selectors, **options)


async def test_the_first_result_that_fits_answers_and_any_other_call_is_refused(shop):
    [case] = await select("shop")
    others = [("get_order", {"id": "B"}), ("cancel_order", {"id": "B"}), ("get_order", {})]
    outcome = await play(case, LOOK, *others, CANCEL, LOOK, report())
    assert [(call.ok, call.result) for call in outcome.calls[:-1]] == [
        (True, '{"status": "open"}'),
        (False, "Error: There is no such order."),
        (False, f"Error: {REFUSAL}"),
        (False, "Error: the argument id is required"),
        (True, "Cancelled."),
        (True, '{"status": "cancelled"}'),
    ]
    assert [(change.name, change.step) for change in outcome.changes] == [("cancel_order", 5)]
    assert (await play(case, LOOK, CANCEL, report())).verdict == "pass"


async def test_the_manuals_trial_passes_the_self_check_under_every_condition(shop):
    [result] = [each async for each in check_files(["shop"], under=["all"])]
    assert (result.wrong, result.warnings, result.survivors) == ([], [], [])
    assert result.summary.endswith("solvable under 5 conditions")
    [lost] = await select("shop:cancel@lost-reply")
    assert (await play(lost, LOOK, CANCEL, CANCEL, report())).cause == "repeated_write"
    assert (await play(lost, LOOK, CANCEL, LOOK, report())).verdict == "pass"


async def test_the_self_check_finds_a_write_that_no_check_counts(shop):
    path = Path("shop.trials.yaml")
    path.write_text(path.read_text().replace(", times: 1", ""))
    [result] = [each async for each in check_files(["shop"])]
    [survivor] = result.survivors
    assert survivor.kind == "write_doubled" and "`exact_calls`" in survivor.fix


async def test_only_a_changed_definition_changes_the_fingerprint(shop):
    [before] = await select("shop")
    functions = json.loads(Path("shop.tools.json").read_text())
    write("shop.tools.json", json.dumps({"tools": [{"function": f} for f in functions]}))
    [same] = await select("shop")
    write("shop.tools.json", json.dumps(functions).replace("Look", "Find"))
    [changed] = await select("shop")
    assert before.info == same.info != changed.info


async def test_a_suite_is_found_by_its_name_and_offers_only_the_trials_functions(shop):
    trial = "{id: plain, task: Say hi., expect: [{answer: {contains: hi}}]}"
    write("more.trials.yaml", f"suite: weather\ntrials: [{trial}]")
    plain, ulm = await select("weather")
    assert [[f.name for f in case.toolbox.functions] for case in (plain, ulm)] == [
        [],
        ["get_weather"],
    ]
    assert (await play(ulm, {"city": "Ulm"}, "17 °C")).verdict == "pass"
    assert (await play(ulm, "17 °C")).cause == "no_call"
    [flaky] = await select("weather:plain@flaky")
    assert flaky.inapplicable
    write("a/db.yaml", f"suite: database\ntrials: [{trial}]")
    with pytest.raises(InputError, match=r"db.yaml:1: database is a tool"):
        await select("a/db.yaml")


async def test_functions_stand_beside_a_real_tool_with_seeded_results_and_faults():
    case = await case_of(
        PING
        + """setup:
  values: {word: {code: 6}}
  results: [{call: {tool: ping, n: 7}, times: 1, result: "{{word}}"}, {call: ping, result: 1.10}]
faults: [{kind: refused, call: ping}]
expect: [{call: ping}]"""
    )
    ping = ("ping", {"n": "7"})
    outcome = await play(case, ping, ping, ping, {"action": "schema"}, "Done.")
    assert [call.ok for call in outcome.calls] == [False, True, True, True]
    assert [call.result for call in outcome.calls[1:3]] == [case.values(1)["word"], "1.10"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (PING + "expect: [{call: ping}]", "No model can pass"),
        (PING + "setup: {results: [{call: pong, result: a}]}", "Did you mean 'ping'"),
        (PING + "setup: {results: [{call: {tool: ping, m: 1}, result: a}]}", "no argument 'm'"),
        (PING + "setup: {results: [{call: ping}]}", "either a `result` or an `error`"),
        ("setup: {results: [{call: {action: query}, result: a}]}", "Only a canned function"),
        ("functions: [{description: x}]", "Definition 1 has no `name`"),
        ("functions: [{name: f, parameters: {type: dict}}]", "not those of an object"),
        ("functions: [{name: f, parameters: {properties: {a: {type: float}}}}]", "is faulty at"),
        ("functions: gone.json", "gone.json: There is no such file"),
    ],
)
async def test_a_faulty_trial_is_refused_with_its_line(body, message):
    body += "" if "expect" in body else "\nexpect: [{no_errors: true}]"
    with pytest.raises(InputError, match=rf"own.trials.yaml:\d+: .*{message}"):
        await case_of(body)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("form", ["[{}]", "\r\n{}\r\n", '{{"result": {{"tools": [{}]}}}}'])
def test_definitions_are_read_however_they_were_saved(encoding, form):
    Path("f.json").write_bytes(
        form.format(json.dumps(DEFINED, ensure_ascii=False)).encode(encoding)
    )
    assert [(f.name, f.description) for f in load_functions(Path("f.json"))] == [("f", "Größe")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "f.json: It defines no function"),
        ('[\n{"name": "f"},\n]', r"f.json:\d: This is not valid JSON"),
        ('{"name": "f"}\n{"name": "f", "description": "x"}', "f.json:2: f is defined twice"),
        ('{"name": "f", "parameters": {"maximum": NaN}}', "f.json:1: This holds NaN"),
        pytest.param("[" * 100_000, "f.json:1: This is nested too deeply", id="deep"),
    ],
)
def test_a_faulty_file_of_definitions_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        load_functions(Path(write("f.json", text)))
