"""A trial for each row of a table, and choosing among many trials."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from tauglich.engine.agents.model_loop import ModelLoop
from tauglich.engine.agents.scripts import Script
from tauglich.engine.cases import Recorder
from tauglich.engine.config.load import load_config
from tauglich.engine.errors import InputError
from tauglich.engine.gate.reports import Workload
from tauglich.engine.project.check import check_files
from tauglich.engine.project.selection import Library
from tauglich.engine.trials.format.loading import load_trials
from tauglich.tui.cli import init, list_
from tauglich.tui.display.approvals import work_text
from tests.support.cli import sql, tauglich
from tests.support.projects import run_json, write
from tests.support.server import Fail, Server
from tests.support.trials import Moves
from tests.test_docs import CHECKOUT, blocks

PAGE = CHECKOUT / "docs/tables.md"
ASKS = 'task: "{{q}}", expect: [{answer: {contains: "{{a}}"}}]'
FUNCTION = {
    "name": "pay",
    "parameters": {"properties": {"sum": {"type": "number"}, "unit": {"enum": ["EUR", "USD"]}}},
}


def table(rows, body=ASKS, id_="t", head="suite: s", name="t.csv"):
    write(name, rows)
    return Path(
        write("s.trials.yaml", f'{head}\ntrials:\n- {{id: "{id_}", cases: {name}, {body}}}')
    )


def fingerprints(*arguments, **options):
    return {t.id: t.case_fingerprint for t in load_trials(table(*arguments, **options)).trials}


async def select(*selectors, **options):
    return await Library(load_config()).select(selectors, **options)


async def ids(*selectors, **options):
    return [case.info.case_id for case in await select(*selectors, **options)]


async def attempt(case, *moves):
    model = Moves("pay", list(moves))
    return await case.attempt(ModelLoop(model), 1, Recorder()), model.requests[0]


async def checked(*targets, **options):
    results = [result async for result in check_files(targets, **options)]
    assert not any(result.invalid or result.wrong for result in results), results
    return results


def test_only_a_changed_row_starts_afresh_and_a_mended_check_keeps_its_id():
    body = ASKS + ', tags: ["{{topic}}"]'
    before = fingerprints("q,a,topic\nOne?,1,x\nTwo?,2,x\nThree?,3,x", body)
    shuffled = "Topic;note;A;Q\ny;n;3;Three?\ny;n;1;One?\ny;n;2;Two?"
    assert fingerprints(shuffled, body, name="u.csv") == before
    edited = fingerprints("q,a,topic\nOne?,1,x\nTwo?,two,x\nThree!,3,x", body)
    one, two, three = before
    assert edited[one] == before[one] and edited[two] != before[two] and three not in edited


def test_ids_and_tags_are_valid_whatever_the_cells_hold():
    rows = f'n,q,a,topic\n007,q,a,"b c, d"\na@b/c:d,q,a,\n{"x" * 200},q,a,ü\n???,q,a,e'
    trials = load_trials(table(rows, ASKS + ', tags: "{{topic}}"', "{{n}}")).trials
    assert [trial.id for trial in trials[:2]] == ["007", "a-b-c-d"]
    assert [len(trial.id) for trial in trials[2:]] == [100, 12]
    assert [trial.spec.tags for trial in trials] == [["b-c", "d"], [], ["ü"], ["e"]]


def test_a_repeated_row_is_left_out_with_a_warning_and_one_with_other_checks_is_kept():
    file = load_trials(table("q,a\nOne?,1\nOne?,1\nOne?,one"))
    assert len({trial.id for trial in file.trials}) == 2
    assert "t.csv:3: This row makes the same trial as line 2" in str(file.warnings[0])


async def test_a_cell_is_never_expanded_and_stands_for_itself_in_patterns_and_sql():
    body = """task: "{{q}} {{n}}", setup: {values: {n: {int: [5, 5]}},
      sql: "create table t (x); insert into t values ('{{a}}')"}, no_call_needed: true,
      expect: [{answer: {matches: "^{{a}}$"}}, {sql: "select count(*) from t where x = '{{a}}'",
      rows: [1]}], examples: [{verdict: pass, answer: "{{a}}"}, {verdict: fail, answer: x}]"""
    path = table("q,a\n{{a}} \\{{n}} {{,O'B.{{n}}", body, head="tool: database")
    [case] = await select(str(path))
    outcome, request = await attempt(case, "O'B.{{n}}")
    assert (outcome.verdict, request.messages[0].text) == ("pass", "{{a}} \\{{n}} {{ 5")
    assert (await attempt(case, "O'Bx{{n}}"))[0].verdict == "fail"
    await checked(str(path))


async def test_a_cell_is_no_glob():
    body = """task: "Write {{f}}.", expect: [{only_changes: {files: ["{{f}}"]}}], examples: [
      {verdict: pass, calls: [{action: write, path: "{{f}}", content: x}], answer: Done.},
      {verdict: fail, calls: [{action: write, path: a1.txt, content: x}], answer: Done.}]"""
    [case] = await select(str(table("f\na[1].txt", body, head="tool: filerw")))
    for example in case.trial.spec.examples:
        assert (await case.attempt(Script(example), 1, Recorder())).verdict == example.verdict


async def test_cells_meet_numbers_and_lists_in_calls_and_reports():
    body = f"""task: "Pay {{{{q}}}}.", functions: [{json.dumps(FUNCTION)}],
      report: {{paid: number, ids: list}}, setup: {{results: [{{call: {{}}, result: ok}}]}},"""
    body += """expect: [{call: {tool: "{{f}}", sum: "{{q}}"}},
      {reported: {paid: "{{q}}", ids: "{{a}}"}}], examples: [{verdict: pass,
      calls: [{tool: "{{f}}", sum: "{{q}}"}],
      report: {paid: "{{q}}", ids: "{{a}}", outcome: done}}]"""
    table('q;a;f\n7.50;[1, 2];pay\n3;["x"];pay', body)
    await checked("s")
    case, _ = await select("s")
    wrong = ("report", {"paid": 7.5, "ids": [1], "outcome": "done"})
    assert (await attempt(case, {"sum": 7.5}, wrong))[0].cause == "wrong_answer"


async def test_each_row_may_bring_its_functions_and_its_calls():
    calls = [{"name": "pay", "arguments": {"sum": 1, "unit": {"any_case": "eur"}}}]
    other = {"name": "ping"}
    rows = [
        {"question": "Pay.", "functions": [FUNCTION], "calls": calls},
        {"question": "Rest.", "functions": [other], "calls": []},
    ]
    write("calls.jsonl", "\n".join(map(json.dumps, rows)))
    write("s.trials.yaml", "suite: s\ntrials:\n" + blocks(PAGE, "yaml")[1])
    pay, rest = await select("s")
    assert (await attempt(pay, {"sum": 1, "unit": "EUR"}, "Paid."))[0].verdict == "pass"
    assert (await attempt(pay, {"sum": 2, "unit": "EUR"}, "Paid."))[0].verdict == "fail"
    outcome, request = await attempt(rest, "Fine.")
    assert (outcome.verdict, [f.name for f in request.functions]) == ("pass", ["ping"])
    assert (await attempt(rest, ("ping", {}), "Done."))[0].cause == "forbidden_call"


PAYS = f'functions: [{json.dumps(FUNCTION)}], task: "{{{{q}}}}", expect: [%s]'


@pytest.mark.parametrize(
    ("rows", "body", "id_", "message"),
    [
        ("Title\nq,aa\n1,2", ASKS, "t", r"yaml:3: .*t.csv:2 has no column 'a'. Did you mean 'aa'"),
        ("q,a\n1,2\n3,", ASKS, "t", "t.csv:3: a is empty, and a check needs it"),
        ("q,a\n,2", ASKS, "t", "t.csv:2: This row gives the model an empty message"),
        ("q,a\n1,2\n1,3", ASKS, "t{{q}}", "t.csv:3: Line 2 has the id t1 too"),
        ("q,a,A b\n1,2,3", ASKS + ', frame: "{{A b}}"', "t", "Write {{a_b}}"),
        ("q\n1", "task: Hi., expect: [{no_errors: true}]", "t", "Use a column in the task: {{q}}"),
        ("q,a\n1,2", ASKS, "t@{{q}}", "id: This must be of the form"),
        ("", ASKS, "t", r"yaml:3: .*t.csv: The table has no rows"),
        (
            "q,a\n1,EUR\n2,EUR\n3,GBP",
            PAYS % '{no_call: {unit: "{{a}}"}}',
            "t",
            "never 'GBP'.*csv:4",
        ),
        ("q,a\n1,pay\n2,buy", PAYS % '{no_call: "{{a}}"}', "t", "'buy' is on offer.*csv:3"),
        ("q,a\n1,[]\n2,[{", PAYS % '{exact_calls: "{{a}}"}', "t", "calls as JSON.*csv:3"),
        ("q,a\n1,[{", ASKS + ', functions: "{{a}}"', "t", "t.csv:2: .*not valid JSON"),
    ],
)
async def test_a_fault_is_named_with_its_place(rows, body, id_, message):
    table(rows, body, id_)
    with pytest.raises(InputError, match=message):
        await select("s")


async def test_globs_and_samples():
    rows = [f"{n},q{n},a,{'hard' * (n == 19)}" for n in range(100)]
    body = ASKS + ', tags: "{{level}}"'
    table("\n".join(["n,q,a,level", *rows]), body, "r{{n}}")
    teens = [f"r{n}" for n in range(10, 19)]
    for selector in ("s:r1?", "*.trials.yaml:r1[0-9]", "[s]:r1?"):
        assert await ids(selector) == teens
    assert await ids("s:r1?", tags=["hard"]) == await ids("[s]:r19") == ["r19"]
    assert await ids("s:r3", "s:r1", "s:r3") == ["r3", "r1"]
    with pytest.raises(InputError, match="Nothing matches 's:x"):
        await ids("s:x*")
    five, ten = set(await ids("s", sample=5)), set(await ids("s", sample=10))
    assert (len(five), len(ten)) == (5, 10) and five < ten
    assert len(await ids("s", sample=500)) == 99
    table("\n".join(["n,q,a,level", *reversed(rows)]), body, "r{{n}}")
    assert set(await ids("s", sample=5)) == five
    stressed = await ids("s", sample=5, under=["crowded"])
    assert set(stressed) == five | {f"{name}@crowded" for name in five}
    first, *played = await checked("s", rows=3)
    assert first.summary == "100 rows are valid, and 3 of them are played"
    assert [len(result.warnings) for result in played] == [1, 0, 0]


def test_the_manuals_table_is_sampled_and_shown_by_tag():
    write("questions.csv", blocks(PAGE, "csv")[0])
    write("routing.trials.yaml", blocks(PAGE, "yaml")[0])
    with Server(lambda seen: "**Billing**.") as server:
        env = {"OLLAMA_BASE_URL": server.url}
        models = ["-m", "ollama/a", "-m", "reference/careful"]
        sampled = run_json("run", *models, "routing", "--sample", "2", env=env)
        done = tauglich("run", *models, "routing", env=env)
    met = [attempt["case_id"] for attempt in sampled["attempts"]]
    assert len(met) == 4 and len(set(met)) == 2 and sampled["tag_results"]
    lines = [line.split() for line in done.stdout.split("routing by tag")[1].splitlines()[2:]]
    assert lines == [["delivery", "✗", "0/1", "✓", "1/1"], ["billing", "✓", "2/2", "✓", "2/2"]]
    write("questions.csv", blocks(PAGE, "csv")[0].replace("twice", "thrice"))
    rows = json.loads(tauglich("matrix", "--by-tag", "--local", "--json").stdout)
    assert {(row["tag"], row["stale"]) for row in rows} == {("billing", True), ("delivery", False)}


def test_list_gives_a_table_one_line_and_init_leaves_a_suite_alone():
    table("q,a\nOne?,1\nTwo?,2", id_="t{{a}}")
    whole, named = (CliRunner().invoke(list_.command, words).output for words in ([], ["s"]))
    assert "2 rows of t.csv" in whole and "s:t2" not in whole and "s:t2" in named
    assert "s is a suite" in str(CliRunner().invoke(init.command, ["s"]).exception)


def test_a_sample_is_resumed_and_regraded_after_its_table_has_changed():
    rows = [f"Row {n}?,old" for n in range(30)]
    table("\n".join(["q,a", *rows]))
    answers = [Fail(400, "no")]
    with Server(lambda seen: answers[-1]) as server:
        env = {"OLLAMA_BASE_URL": server.url}
        first = run_json("run", "-m", "ollama/a", "s", "--sample", "3", env=env)
        table("\n".join(["q,a", *(f"More {n}?,old" for n in range(300)), *reversed(rows)]))
        answers.append("new")
        resumed = run_json("resume", env=env)
    assert first["unmeasured"] == 3 and resumed["unmeasured"] == 0
    assert [(cell["passed"], cell["total"]) for cell in resumed["matrix"]] == [(0, 3)]
    table("\n".join(["q,a", *rows]).replace("old", "new"))
    assert "pass" in tauglich("regrade").stdout
    assert sql("SELECT passed, total FROM matrix WHERE suite = 's'") == [{"passed": 3, "total": 3}]


def test_thousands_of_owed_rows_are_not_all_named():
    owed = Workload([f"s:r{n}" for n in range(10_000)], attempts=10_000, judgements=0)
    assert work_text(owed).endswith("s:r49 and 9,950 more)")
