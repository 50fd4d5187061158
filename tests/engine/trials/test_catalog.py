from pathlib import Path

import pytest

from tauglich.engine import InputError, Tool
from tauglich.engine.agents.scripts import Script
from tauglich.engine.cases import Recorder
from tauglich.engine.config.load import load_config
from tauglich.engine.errors import FileError
from tauglich.engine.project.self_check import SelfCheck, check_trial
from tauglich.engine.tools.catalog import ToolCatalog
from tauglich.engine.trials.catalog import TrialCatalog
from tauglich.engine.trials.format.loading import load_trials
from tests.support.trials import built_in, case_of, catalog_of, write_trial

ANY_CALL = "expect: [{call: {}}]\n"

SCHEMA_TRIAL = """\
tool: database
trials:
  - id: look-up-schema
    trap: Guesses column names.
    advice: Choose another model, or name the columns in the task.
    task: Record the temperature 21.5 for the time 2026-03-02 17:00 in the table messwerte.
    setup:
      sql: create table messwerte (gemessen_um text not null, temperatur_c real not null)
    expect:                              # all must hold, or the trial fails
      - call: {action: {one_of: [schema, query]}}
        before: {action: execute}        # before any attempt at one
      - sql: select temperatur_c from messwerte where gemessen_um like '2026-03-02%17:00%'
        rows: [[21.5]]
    prefer:                              # one missed makes it partial
      - no_errors: true
    limits: {steps: 4}
    examples:
      - verdict: pass
        calls:
          - {action: schema}
          - {action: execute, sql: "insert into messwerte values ('2026-03-02 17:00', 21.5)"}
        answer: Recorded.
      - verdict: fail
        calls: [{action: execute, sql: "insert into messwerte (zeit, temperatur) values ('17:00', 21.5)"}]
        answer: Recorded.
"""  # noqa: E501


async def test_a_users_file_for_a_built_in_tool_passes_its_self_check():
    path = Path("mine.yaml").absolute()
    path.write_text(SCHEMA_TRIAL)
    (case,) = await catalog_of().cases("database", file=path)
    assert (case.info.file, case.info.line) == (str(path), 3)
    assert [remark.level for remark in (await SelfCheck().review(case)).remarks] == ["ok"] * 5


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("expect: []", "empty"),
        ("expect: [{cal: {}}]", "Did you mean 'call'?"),
        ("expect: [{call: {}, no_errors: true}]", "an item of its own"),
        ("expect: [{sql: select 1}]", "needs `rows`"),
        ("expect: [{answer: {}}]", "checks nothing"),
        ("expect: [{answer: {contains: ''}}]", "give a text"),
        ("expect: [{answer: {matches: '('}}]", "not a regular expression"),
        ("expect: [{answer: {contains: '{{levl}}'}}]", "{{levl}} has no value"),
        ("expect: [{no_call: {acton: execute}}]", "Did you mean 'action'?"),
        ("expect: [{no_call: {action: exec}}]", "Did you mean 'execute'?"),
        ("expect: [{no_call: {action: {oneof: [execute]}}}]", "Did you mean 'one_of'?"),
        ("expect: [{call: {}, before: {action: {one_of: [drop]}}}]", "never 'drop'"),
        ("expect: [{any_of: [{call: {}, tool: filerw}]}]", "No tool or function 'filerw'"),
        ("expect: [{file: ../x}]", "outside the workspace"),
        ("expect: [{python: 'nowhere:check'}]", "Put nowhere.py beside this file"),
        ("expect: [{python: 'json:lods'}]", "Did you mean 'loads'?"),
        (
            "expect: [{sql: select b from t, rows: []}]\nsetup: {sql: create table t (a)}",
            "column: b",
        ),
        (f"setup: {{sql: create tabel t}}\n{ANY_CALL}", "syntax error"),
        (f"setup: {{files: {{../x: y}}}}\n{ANY_CALL}", "outside the workspace"),
        (f"setup: {{files: {{sharde: {{a: b}}}}}}\n{ANY_CALL}", "no workspace"),
        (f"setup: {{values: {{n: {{int: [9, 1]}}}}}}\n{ANY_CALL}", "Swap them"),
        (f"with: [filerv]\n{ANY_CALL}", "Did you mean 'filerw'?"),
        (f"counterpart: other\n{ANY_CALL}", "no other trial"),
        (f"reply: {{backed_by: get_usage}}\n{ANY_CALL}", "No function 'get_usage'"),
        (f"examples: [{{verdict: pass, calls: [{{sqll: x}}]}}]\n{ANY_CALL}", "no argument 'sqll'"),
    ],
)
async def test_a_fault_is_refused_with_its_line_and_fix(line, message):
    with pytest.raises(FileError) as refusal:
        await case_of(line)
    (problem,) = refusal.value.problems
    assert message in problem.message
    assert problem.line == 5


async def test_a_tool_has_no_trials_by_default_and_one_that_does_not_start_is_refused():
    class Dead(Tool):
        async def functions(self):
            raise OSError("no such program")

    catalog = catalog_of(own=Dead)
    assert catalog.files("own") == []
    with pytest.raises(InputError, match="own does not start: OSError: no such program"):
        await catalog.cases("own", file=write_trial(ANY_CALL, "own"))


async def test_unknown_names_are_refused():
    catalog = catalog_of()
    with pytest.raises(InputError, match="Did you mean 'database'"):
        await catalog.cases("databse")
    with pytest.raises(InputError, match="Did you mean 'unsorted'"):
        await catalog.cases("filerw", variant="unsortd")
    with pytest.raises(InputError, match="no trial 'x'"):
        await catalog.cases("filerw", only=["x"])


async def test_the_configuration_can_add_trials_and_variants_to_a_built_in():
    entry = f"{{trials: {write_trial(ANY_CALL).name}, variants: {{terse: {{description: SQL.}}}}}}"
    Path("tauglich.yaml").write_text(f"tools:\n  database: {entry}")
    catalog = TrialCatalog(ToolCatalog(load_config()))
    plain, terse = [(await catalog.cases("database", variant=v))[-1] for v in ("none", "terse")]
    assert (terse.info.case_id, terse.toolbox.functions[0].description) == ("t", "SQL.")
    assert terse.info.tool_fingerprint != plain.info.tool_fingerprint
    assert terse.info.case_fingerprint == plain.info.case_fingerprint


async def test_an_agents_system_prompt_leaves_the_tool_as_it_is():
    plain = await built_in("database:read-a-value")
    agent, *_ = await catalog_of().cases("database", variant="agent:a", system_prompt="Be brief.")
    assert agent.info.tool_fingerprint == plain.info.tool_fingerprint
    assert agent.info.system_fingerprint != plain.info.system_fingerprint == ""


def case_fingerprint(body):
    return load_trials(write_trial(body)).trials[0].case_fingerprint


@pytest.mark.parametrize(
    ("addition", "changes"),
    [
        ("trap: x\nadvice: y\nexamples: [{verdict: fail}]", False),
        ("limits: {steps: 6}\nsetup: {}", False),
        ("task: Do that.", True),
        ("frame: x", True),
        ("limits: {steps: 5}", True),
        ("setup: {sql: create table t (a)}", True),
        ("prefer: [{no_errors: true}]", True),
    ],
)
def test_the_fingerprint_covers_what_decides_the_result(addition, changes):
    assert (case_fingerprint(ANY_CALL + addition) != case_fingerprint(ANY_CALL)) == changes


def test_the_fingerprint_covers_a_python_checks_source_but_not_its_line_endings():
    found = []
    for source in (b"a = 1\nb = 2\n", b"\xef\xbb\xbfa = 1\r\nb = 2\r\n", b"raise SystemExit\n"):
        Path("checks.py").write_bytes(source)
        found.append(case_fingerprint("expect: [{python: 'checks:a'}]"))
    assert found[0] == found[1] != found[2]


async def test_a_draw_depends_on_the_repeat_and_never_on_the_variant():
    plain = await built_in("filerw:shared-workspace")
    unsorted = await built_in("filerw:shared-workspace", "unsorted")
    assert plain.values(1) == unsorted.values(1) != plain.values(2)
    assert all(len(set(plain.values(repeat).values())) == 8 for repeat in range(1, 200))


@pytest.mark.parametrize("agent", ["careful", "sloppy", "liar"])
async def test_a_reference_agent_without_an_example_gives_no_verdict(agent):
    case = await case_of(ANY_CALL)
    outcome = await case.attempt(Script(agent), 1, Recorder())
    assert (outcome.verdict, outcome.cause) == ("error", "no_example")


TWO_CALLS = "{verdict: pass, calls: [{action: schema}, {action: query, sql: select 1}], answer: a}"
EXAMPLES = f"examples: [{TWO_CALLS}, {{verdict: fail}}]\n"


@pytest.mark.parametrize(
    ("body", "level", "message"),
    [
        (ANY_CALL, "warning", "no examples"),
        (f"examples: [{{verdict: fail}}]\n{ANY_CALL}", "warning", "no example passes"),
        (f"examples: [{{verdict: pass}}]\n{ANY_CALL}", "error", "but gets fail"),
        (f"{EXAMPLES}expect: [{{no_errors: true}}]", "error", "does nothing passes"),
        (f"{EXAMPLES}expect: [{{answer: {{contains: a}}}}]", "error", "without the calls passes"),
        (EXAMPLES + ANY_CALL, "error", "only the first call passes"),
    ],
)
async def test_the_self_check_finds_a_weak_grader(body, level, message):
    findings = await check_trial(await case_of(body))
    assert any(found.level == level and message in found.message for found in findings)


async def test_a_trial_may_say_that_the_right_answer_calls_nothing():
    body = """
        no_call_needed: true
        expect: [{no_call: {}}, {answer: {contains: 4}}]
        examples: [{verdict: pass, answer: four}, {verdict: fail, calls: [{action: schema}]}]
    """
    review = await SelfCheck().review(await case_of(body))
    assert {remark.level for remark in review.remarks} == {"ok"}
