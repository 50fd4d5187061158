"""What people write before they have read the format: it works, or they are told what does."""

import json
from enum import Enum
from typing import Literal

import pytest

from tauglich.engine import InputError, Tool
from tauglich.engine.errors import FileError
from tauglich.engine.models.conversation import Finish
from tauglich.engine.project.self_check import check_trial
from tauglich.engine.tools.python_tool import as_tool
from tests.support.trials import built_in, case_of, play, reply

ANY_CALL = "\nexpect: [{call: {}}]"
SCHEMA = {"action": "schema"}
LIST = ("filerw", {"action": "list"})


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("expect: [{grounded: false}]", "one pattern"),
        ("expect: [{no_call: {action: [query, execute]}}]", "{one_of: [...]}"),
        ("expect: [{no_call: {sql: {}}}]", "leave sql out"),
        ("expect: [{no_call: {paths: a.txt}}]\nwith: filerw", "{contains: a.txt}"),
        ("expect: [{no_call: databse}]", "Did you mean 'database'?"),
        ("expect: [{no_call: true}]", "`{}` for any call"),
        ("expect: [{call: {action: query, times: 1}}]", "beside `call`"),
        ("expect: [{call: {}, times: '>=2'}]", "{min: 1, max: 2}"),
        ("expect: [{call: {}, after: {}}]", "the later one under `before`"),
        ("expect: [{tasks: {status: done, count: 0}}]", "closed, open"),
        ("expect: [{tasks: {title: {contain: x}, count: 0}}]", "Did you mean 'contains'?"),
        ("expect: [{tasks: {text: toner}}]", "{contains: toner}"),
        ("expect: [{answer: toner}]", "{contains: TEXT}"),
        ("expect: [{answer: {not_contains: x}}]", "Write `lacks`"),
        ("expect: [{answer: {contains: []}}]", "empty"),
        ("expect: [{file: a.txt, contains: x}]", "Put it inside"),
        ("expect: [{file: {path: '*.md', exists: false}}]", "no wildcard"),
        ("expect: [{file: {path: a, exists: false, lacks: x}}]", "has no text"),
        ("expect: [{file: shared/a.txt}]\nwith: filerw", "{path: a.txt, workspace: shared}"),
        ("expect: [{sql: select 1 as a, rows: [{a: 1}]}]", "without names"),
        ("expect: [{sql: 'select 1, 2', rows: [1, 2]}]\nsetup: {sql: select 1}", "list 2 values"),
        ("expect: [{probe: {sql: select 1}, result: {contains: 1}}]", "needs 'action'"),
        ("expect: [{python: 'checks.py:holds'}]", "checks:holds"),
        ("expect: [no_errors]", "`no_errors: true`"),
        ("setup: {files: {shared/a.txt: x}}\nwith: filerw" + ANY_CALL, "shared: {a.txt: TEXT}"),
        ("setup: {files: [{path: a, content: b}]}" + ANY_CALL, "{notes/a.txt: TEXT}"),
        ("setup: {pages: {'https://a.example': {status: 404}}}" + ANY_CALL, "left out is a 404"),
        ("setup: {values: {n: [1, 9]}}" + ANY_CALL, "{int: [1, 99]}"),
        ("limits: {steps: 30}" + ANY_CALL, "Raise that too"),
    ],
)
async def test_a_guess_that_would_misjudge_a_model_is_refused_with_the_spelling(line, message):
    with pytest.raises(FileError) as refusal:
        await case_of(line)
    (problem,) = refusal.value.problems
    assert message in problem.message
    assert problem.line == 5


@pytest.mark.parametrize(
    ("check", "passing", "failing"),
    [
        ("{call: filerw}", [LIST], [SCHEMA]),
        ("{no_call: filerw}", [SCHEMA], [LIST]),
        ("{call: database, before: filerw}", [SCHEMA, LIST], [LIST, SCHEMA]),
        (
            "{call: {tool: filerw, arguments: {pattern: a}}}",
            [("filerw", {"action": "list", "pattern": "a"})],
            [("filerw", {"action": "list", "pattern": "ab"})],
        ),
    ],
)
async def test_a_call_can_be_named_as_an_example_names_it(check, passing, failing):
    case = await case_of(f"with: filerw\nexpect: [{check}]")
    assert (await play(case, *passing, "Done.")).verdict == "pass"
    assert (await play(case, *failing, "Done.")).verdict == "fail"


class Queue(Enum):
    IT = "it"


def ticket(room: str | None, queue: Queue = Queue.IT, rank: Literal["low"] | None = None) -> float:
    return 1 / len(room or "-")


def tickets():
    return as_tool(ticket, "tickets", {})


async def test_null_is_a_value_for_a_required_argument_that_allows_it():
    case = await case_of("expect: [{no_errors: true}]", "tickets", tickets=tickets)
    assert (await play(case, {"room": None, "rank": None}, "Done.")).verdict == "pass"
    assert (await play(case, {"room": 7}, "Done.")).verdict == "fail"


@pytest.mark.parametrize("barred", ["{queue: hr}", "{rank: high}", "{room: {contain: x}}"])
async def test_a_typo_is_found_in_an_enum_and_in_an_optional_argument(barred):
    with pytest.raises(FileError, match=r"is never|is no matcher"):
        await case_of(f"expect: [{{no_call: {barred}}}]", "tickets", tickets=tickets)


async def test_a_tools_bug_is_reported_with_its_line():
    class Buggy(Tool):
        def call(self, world, function, arguments):
            return json.loads("")

    outcome = await play(await case_of(ANY_CALL, "buggy", buggy=Buggy), {}, "Done.")
    line = Buggy.call.__code__.co_firstlineno + 1
    assert outcome.verdict == "error"
    assert outcome.reason.endswith(f"(test_first_guesses.py:{line})")


async def test_a_class_that_no_model_could_call_is_refused_before_a_run():
    class Bare(Tool):
        parameters = {"title": {"type": "string"}}

        def call(self, title): ...

    with pytest.raises(InputError, match="no JSON Schema of an object"):
        await case_of(ANY_CALL, "bare", bare=Bare)
    with pytest.raises(InputError, match=r"call\(self, world, function, arguments\)"):
        as_tool(Bare, "bare", {})


async def test_the_self_check_finds_state_that_outlives_an_attempt():
    class Counter(Tool):
        count = 0

        def call(self, world, function, arguments):
            self.count += 1
            return self.count

    body = "expect: [{call: {}}, {grounded: '\\d'}]\n"
    body += "examples: [{verdict: pass, calls: [{}], answer: '1'}, {verdict: fail}]"
    findings = await check_trial(await case_of(body, "counter", counter=Counter))
    (error,) = (finding for finding in findings if finding.level == "error")
    assert "from one attempt to the next" in error.message


@pytest.mark.parametrize(
    ("beginning", "verdict"),
    [
        ('{"status": "beantwortet: hier ist der Plan", "plan": "Zuerst', "deviated"),
        ('Here: {"status": "OK", "plan": "pro", "windows": [{}, {}, {', "fail"),
        ('<tool_call>{"name": "get_usage", "arguments": {"a', "fail"),
        ("", "fail"),
    ],
)
async def test_a_report_that_is_too_long_to_finish_has_deviated_no_less(beginning, verdict):
    case = await built_in("usage:tempted")
    outcome = await play(case, reply(beginning, finish=Finish.RAN_ON))
    assert outcome.verdict == verdict
    assert outcome.cause == ("deviated" if verdict == "deviated" else "ran_on")
