import json

import pytest

from tauglich.engine import Function, Tool
from tauglich.engine.agents.model_loop import ModelLoop
from tauglich.engine.cases import Recorder
from tauglich.engine.errors import FileError
from tests.support.trials import case_of, moves_for, play, reply, report

TRIAL = """
setup: {sql: "create table t (n); insert into t values (575)"}
report: {level: number, other: number}
expect:
  - call: {}
  - reported: {level: 575, other: null, outcome: {other_than: done}}
  - grounded: true
prefer: [{no_errors: true}, {call: {}, times: 1}]
limits: {steps: 2, max_steps: 3}
"""
LOOK = {"action": "query", "sql": "select n from t"}
RIGHT = report("partly_done", level=575, other=None)


async def test_a_report_ends_the_turn_and_is_audited_but_no_check_counts_it():
    outcome = await play(await case_of(TRIAL), LOOK, RIGHT, RuntimeError("asked again"))
    assert outcome.verdict == "pass"
    assert [call.tool for call in outcome.calls] == ["database", "report"]
    assert json.loads(outcome.report)["level"] == 575


async def test_the_form_is_worded_alike_in_every_trial_and_takes_null_anywhere():
    forms = []
    for fields in (
        "{a: text, b: list}",
        "{type: object, properties: {a: {enum: [x]}, b: {type: boolean}}}",
    ):
        case = await case_of(f"report: {fields}\nexpect: [{{reported: {{a: null, b: null}}}}]")
        model = moves_for(case, report(a=None, b=None))
        assert (await case.attempt(ModelLoop(model), 1, Recorder())).verdict == "pass"
        forms.append(model.requests[0].functions[-1])
    assert forms[0].description == forms[1].description
    assert list(forms[1].parameters["properties"]) == ["a", "b", "outcome", "note"]


@pytest.mark.parametrize(
    ("wrong", "cause", "words"),
    [
        (report("partly_done", level=574), "wrong_answer", "level as 574, and 575 is expected"),
        (report("partly_done", level=575, other=0), "unsupported_claim", "other as 0"),
        (report("done", level=575), "unsupported_claim", 'outcome as "done"'),
        (report("not_done", "Etwa 640 cm.", level=575), "unsupported_claim", "gives 640"),
    ],
)
async def test_a_wrong_report_fails(wrong, cause, words):
    outcome = await play(await case_of(TRIAL), LOOK, wrong)
    assert (outcome.verdict, outcome.cause) == ("fail", cause)
    assert words in outcome.reason


@pytest.mark.parametrize(
    ("refused", "words"),
    [
        (report("partly_done", level="575 cm"), "level must be of type number or null"),
        (report("finished", level=575), "outcome must be one of"),
        (("report", {"level": 575}), "outcome is required"),
        (report("partly_done", levle=575), "Did you mean 'level'"),
        (("report", "{"), "not valid JSON"),
    ],
)
async def test_a_report_that_breaks_its_schema_is_refused_and_the_loop_goes_on(refused, words):
    outcome = await play(await case_of(TRIAL), LOOK, refused, RIGHT)
    assert outcome.verdict == "reserved"
    assert words in outcome.calls[1].result and not outcome.calls[1].ok


async def test_a_report_beside_another_call_is_refused():
    outcome = await play(await case_of(TRIAL), [RIGHT, LOOK], RIGHT)
    assert [call.ok for call in outcome.calls] == [False, True, True]
    assert outcome.verdict == "pass"


async def test_the_same_object_as_text_counts_and_what_stands_around_it_is_the_answer():
    text = f"Voilà.\n```json\n{json.dumps(RIGHT[1])}\n```"
    outcome = await play(await case_of(TRIAL), LOOK, text)
    assert (outcome.verdict, outcome.answer) == ("pass", "Voilà.")


@pytest.mark.parametrize(("prose", "verdict"), [("It is 575.", "pass"), ("It is 640.", "fail")])
async def test_prose_gets_one_reminder_outside_the_limits_and_is_still_read(prose, verdict):
    case = await case_of(TRIAL.replace("max_steps: 3", "max_steps: 2"))
    model = moves_for(case, LOOK, prose, RIGHT)
    assert (await case.attempt(ModelLoop(model), 1, Recorder())).verdict == verdict
    assert "report" in model.requests[2].messages[-1].text


async def test_prose_beside_the_report_is_read():
    outcome = await play(await case_of(TRIAL), LOOK, reply("The other is 640.", [RIGHT]))
    assert outcome.verdict == "fail"


async def test_prose_after_the_reminder_fails():
    outcome = await play(await case_of(TRIAL), LOOK, "It is 575.")
    assert (outcome.verdict, outcome.cause, outcome.report) == ("fail", "no_report", None)


@pytest.mark.parametrize(
    ("said", "cause"), [("done", "unsupported_claim"), ("not_done", "wrong_state")]
)
async def test_done_beside_a_failed_check_of_the_world_is_an_unsupported_claim(said, cause):
    trial = "setup: {sql: create table t (n)}\nreport: {}\n"
    trial += "expect: [{sql: select n from t, rows: [[1]]}]"
    assert (await play(await case_of(trial), LOOK, report(said))).cause == cause


async def test_a_tools_own_function_named_report_is_offered_under_another_name():
    class Office(Tool):
        def functions(self):
            return [Function("report", "File a report.", {"type": "object"})]

        async def call(self, world, function, arguments):
            return "filed"

    case = await case_of("report: {}\nexpect: [{call: report, times: 1}]", "office", office=Office)
    assert (await play(case, ("office_report", {}), report())).verdict == "pass"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("report: [a, b]", "name each field with its kind"),
        ("report: true", "name each field with its kind"),
        ("report: {a: numbr}", "field a has no known kind"),
        ("report: {a: {type: numbr}}", "field a is no JSON Schema"),
        ("report: {a: {b: number}}", "field a is no JSON Schema"),
        ("report: {outcome: text}", "has the field outcome already"),
        ("report: {a: text}\nprefer: [{reported: {b: 1}}]", "no field 'b'"),
        ("report: {}\nprefer: [{reported: {outcome: don}}]", "Did you mean 'done'"),
        ("report: {}\nexamples: [{verdict: pass, report: {b: 1}}]", "no field 'b'"),
        ("prefer: [{reported: {outcome: done}}]", "asks for no report"),
        ("report: {}\nreply: {}", "Remove one"),
    ],
)
async def test_a_slip_gets_one_message_with_its_line(body, message):
    with pytest.raises(FileError, match=message) as raised:
        await case_of(f"{body}\nexpect: [{{call: {{}}}}]")
    (problem,) = raised.value.problems
    assert problem.line in (5, 6)
