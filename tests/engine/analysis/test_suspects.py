import re

import pytest

from tauglich.engine import paths
from tauglich.engine.analysis.suspects import find_suspects
from tauglich.engine.records import Call, CheckResult
from tauglich.engine.store.history import History
from tauglich.engine.store.layout import set_excluded
from tests.support.cli import tauglich
from tests.support.dashboard import dashboard, seen
from tests.support.histories import SyntheticRun
from tests.support.server import Say, Server


def refused(result="there is no ticket 17", cause="missing_call", missed=0):
    call = Call(step=1, tool="tickets", arguments='{"id": 17}', result=result, ok=False)
    return wrong(cause, missed) | {"calls": [call]}


def wrong(cause="wrong_answer", missed=0):
    checks = [CheckResult(level="expect", holds=n != missed, reason="why") for n in range(3)]
    return {"cause": cause, "checks": checks}


def takes(run, model, case_id, *verdicts, capable=True, plan=None, **fields):
    plan = {"settings": model} | (plan or {})
    run.trial(model, "tickets", case_id, *verdicts, plan=plan, **fields)
    run.trial(model, "tickets", "easy", "pass" if capable else "error", plan=plan)


def accusing(case_id="close"):
    run = SyntheticRun(paths.home())
    takes(run, "a", case_id, "fail", **refused())
    takes(run, "b", case_id, "fail", **refused())
    return run


def suspects(run_id=None):
    with History(paths.home(), shipped=None) as history:
        return {suspect.case_id: suspect for suspect in find_suspects(history, run_id)}


def test_the_same_failing_call_accuses_the_tool_whatever_the_seed_drew():
    run = SyntheticRun(paths.home())
    takes(run, "a", "close", "fail", **refused("there is no ticket 17 in KXB", missed=0))
    takes(run, "b", "close", "fail", "error", **refused("there is no ticket 230 in QRT", missed=1))
    takes(run, "down", "close", "error")
    takes(run, "hopeless", "close", "fail", capable=False, **wrong("no_call"))
    takes(run, "reference/careful", "close", "pass")

    suspect = suspects()["close"]

    assert (suspect.models, suspect.cause) == (["a", "b"], "missing_call")
    assert suspect.call.result == "there is no ticket 17 in KXB"


def test_the_same_missed_check_accuses_it_and_shows_the_last_shared_call():
    run = SyntheticRun(paths.home())
    for model, arguments in [("a", '{"x": 1, "do": "list"}'), ("b", '{"do":"list","x":22}')]:
        calls = [
            Call(step=1, tool="tickets", arguments=arguments, result="many", ok=True),
            Call(step=2, tool="tickets", arguments=f"{model} alone", result="one", ok=True),
        ]
        takes(run, model, "newest", "fail", calls=calls, **wrong())

    assert suspects()["newest"].call.step == 1


def test_nothing_less_accuses_it():
    run = SyntheticRun(paths.home())
    second = {
        "other-cause": ("b", "fail", refused(cause="max_steps")),
        "other-call-and-check": ("b", "fail", refused("it is locked", missed=2)),
        "only-errors": ("b", "error", refused()),
        "scripted": ("reference/sloppy", "fail", refused()),
        "passes-nothing": ("hopeless", "fail", refused() | {"capable": False}),
        "same-model": ("alias", "fail", refused() | {"plan": {"settings": "a"}}),
        "other-variant": ("b", "fail", refused() | {"plan": {"variant": "terse"}}),
        "control": ("b", "fail", refused()),
    }
    for case_id, (model, verdict, fields) in second.items():
        takes(run, "a", case_id, "fail", **refused())
        takes(run, model, case_id, verdict, **fields)
    for model in "ab":
        takes(run, model, "no-parser", "fail", **wrong("call_in_text"))
    takes(run, "a", "erratic", "fail", **refused())
    for fields in (refused(), wrong("no_call"), wrong()):
        takes(run, "b", "erratic", "fail", **fields)

    assert list(suspects()) == ["control"]


@pytest.mark.parametrize(
    ("verdicts", "fields"), [(["fail", "pass"], refused()), (["fail"], wrong("no_call"))]
)
def test_a_model_that_passes_once_or_fails_otherwise_clears_it(verdicts, fields):
    takes(accusing(), "c", "close", *verdicts, **fields)

    assert suspects() == {}


def test_results_on_an_older_tool_and_excluded_runs_are_no_evidence():
    accusing()
    later = SyntheticRun(paths.home())
    takes(later, "a", "close", "fail", plan={"tool": "t2"}, **refused())
    assert suspects() == {}

    set_excluded(paths.home(), later.run_id, True)
    assert list(suspects()) == ["close"]


def test_a_run_is_told_only_of_its_own_trials_but_with_all_the_evidence():
    takes(accusing("old"), "a", "close", "fail", **refused())
    later = SyntheticRun(paths.home())
    takes(later, "b", "close", "fail", **refused())

    assert list(suspects(later.run_id)) == ["close"]


def test_the_matrix_names_the_suspect_and_shows_the_call():
    accusing().end()

    printed = tauglich("matrix", "--local").stdout

    assert "The tool is the suspect in tickets:close" in printed
    assert 'tickets {"id": 17}' in printed
    assert "there is no ticket 17" in printed


def test_a_real_run_ends_by_naming_the_suspect():
    def stops_at_the_first_page(seen):
        if seen.step:
            return seen.messages[-1]["content"]
        return Say(
            calls=[("webfetch", {"url": re.search(r"https://[\w./-]*[\w/]", seen.prompt)[0]})]
        )

    trials = ["webfetch:read-a-page", "webfetch:follow-a-link", "--repeats", "3"]
    with Server(stops_at_the_first_page) as server:
        done = tauglich("run", "-m", "openai/a", "-m", "openai/b", *trials, env=server.env)

    accusation = done.stdout.partition("The tool is the suspect in ")[2]
    assert accusation.startswith("webfetch:follow-a-link")
    assert 'webfetch {"url"' in accusation


async def test_the_dashboard_names_it_under_the_cell_and_on_the_trial():
    accusing().end()

    async with dashboard(size=(100, 30)) as (_, pilot):
        await seen(pilot, "The tool is the suspect", "there is no ticket 17")
        await pilot.press("enter")
        await seen(pilot, "Trials", "The tool is the suspect", "there is no ticket 17")
