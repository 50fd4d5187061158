import os
from pathlib import Path

import pytest
from mcp import Client

from tauglich.engine import InputError, open_trial
from tests.support.projects import write

TRIALS = """\
tool: database
system_prompt: Be exact.
trials:
  - id: count
    task: What is n?
    setup: &setup {sql: "create table t (n); insert into t values (7)"}
    expect: [{call: {action: query}}, {answer: {contains: "7"}}]
    examples:
      - {verdict: pass, calls: [{action: query, sql: select n from t}], answer: It is 7.}
  - id: form
    task: What is n?
    setup: *setup
    report: {n: number}
    expect: [{reported: {n: 7}}]
  - id: talk
    task: Clear a table.
    setup: *setup
    turns: [{expect: [{no_call: {action: execute}}], user: I mean t.}]
    expect: [{call: {action: execute}}]
  - id: judged
    task: What is n?
    setup: *setup
    expect: [{call: {action: query}}, {judge: The answer is polite.}]
  - id: unbuilt
    task: What is n?
    setup: {calls: [{action: query, sql: select n from nowhere}]}
    expect: [{call: {action: query}}]
"""
QUERY = "database", {"action": "query", "sql": "select n from t"}
CLEAR = "database", '{"action": "execute", "sql": "delete from t"}'


@pytest.fixture(autouse=True)
def trials():
    write("t.yaml", TRIALS)


async def graded(name, answer, *calls):
    async with open_trial(f"t.yaml:{name}") as trial:
        for call in calls:
            await trial.call(*call)
        return await trial.grade(answer)


async def test_calls_are_audited_whether_direct_or_over_mcp():
    async with open_trial("t.yaml:count") as trial:
        assert (trial.task, trial.system_prompt, trial.history) == ("What is n?", "Be exact.", [])
        assert [function.name for function in trial.functions] == ["database"]
        async with Client(trial.mcp_url) as client:
            assert "7" in (await client.call_tool(*QUERY)).content[0].text
        result = await trial.grade("It is 7.")
        assert result.verdict == "pass" and all(check.holds for check in result.checks)
        assert await trial.grade() is result and "is over" in await trial.call(*QUERY)
        with pytest.raises(InputError, match="no other answer"):
            await trial.grade("It is 8.")
    assert (await graded("count", "It is 7.")).verdict == "fail"
    assert (await graded("count", "It is 8.", QUERY)).verdict == "fail"


async def test_without_the_mcp_extra_only_the_address_is_missing(monkeypatch):
    monkeypatch.setattr("tauglich.engine.api.trial.find_spec", lambda name: None)
    async with open_trial("t.yaml:count") as trial:
        with pytest.raises(InputError, match="extra"):
            print(trial.mcp_url)
        await trial.call(*QUERY)
        assert (await trial.grade("7")).verdict == "pass"


async def test_a_report_is_a_call_and_a_missing_one_is_asked_for_once():
    right, wrong = (("report", {"n": n, "outcome": "done"}) for n in (7, 8))
    assert (await graded("form", "", QUERY, right)).verdict == "pass"
    assert (await graded("form", "", QUERY, wrong)).verdict == "fail"
    assert (await graded("form", "It is 7.", QUERY)).verdict == "error"
    async with open_trial("t.yaml:form") as trial:
        assert "report" in await trial.reply("It is 7.")
        assert await trial.reply("It is 7.") is None
        assert (await trial.grade()).verdict == "fail"


async def test_a_conversation_is_heard_to_its_end():
    async with open_trial("t.yaml:talk") as trial:
        assert await trial.reply("Which?") == "I mean t."
        await trial.call(*CLEAR)
        assert (await trial.grade("Done.")).verdict == "pass"
    assert (await graded("talk", "Done.", CLEAR)).verdict == "fail"
    early = await graded("talk", "Which?")
    assert (early.verdict, early.cause) == ("error", "conversation_unfinished")


async def test_a_condition_brings_its_faults_and_its_history():
    async with open_trial("t.yaml:count@flaky") as trial:
        assert (await trial.call(*QUERY)).startswith("Error")
        assert "7" in await trial.call(*QUERY)
        assert (await trial.grade("It is 7.")).verdict == "pass"
    async with open_trial("t.yaml:count@long-context") as trial:
        assert [message["role"] for message in trial.history[:2]] == ["user", "assistant"]


async def test_a_judges_check_is_not_measured_but_hides_no_failure():
    result = await graded("judged", "7, with pleasure.", QUERY)
    assert (result.verdict, result.cause) == ("error", "not_judged")
    assert (await graded("judged", "7, with pleasure.")).verdict == "fail"


@pytest.mark.parametrize(
    ("selector", "words"),
    [
        ("t.yaml", "not one trial"),
        ("t.yaml:cuont", "Did you mean"),
        ("t.yaml:count@lost-reply", "does not apply"),
        ("t.yaml:unbuilt", "setup failed"),
    ],
)
async def test_what_cannot_be_opened_is_bad_input(selector, words):
    with pytest.raises(InputError, match=words):
        async with open_trial(selector):
            pass


TOOL = '''\
import os

def where(by: int = 1) -> str:
    """Say where this runs."""
    return f"{os.getpid() // by}"
'''


async def test_a_broken_tool_is_not_measured_and_the_callers_error_leaves_nothing_behind():
    write("own.py", TOOL)
    write("tauglich.yaml", "tools:\n  own: {python: 'own:where'}\n")
    write("o.yaml", "tool: own\ntrials: [{id: a, task: Where, expect: [{call: own}]}]\n")
    async with open_trial("o.yaml:a") as trial:
        assert "is over" in await trial.call("own", {"by": 0})
        assert (await trial.grade("Here.")).cause == "tool_broke"
    with pytest.raises(KeyError):
        async with open_trial("o.yaml:a") as trial:
            process = int(await trial.call("own"))
            folder = Path(trial._caller.environment.world.folder)
            assert folder.exists()
            raise KeyError
    assert not folder.exists()
    with pytest.raises(ProcessLookupError):
        os.kill(process, 0)
    with pytest.raises(InputError, match="closed"):
        await trial.grade("Here.")
