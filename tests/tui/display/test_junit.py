from xml.etree import ElementTree

from hypothesis import example, given
from hypothesis import strategies as st
from msgspec.structs import replace

from tauglich.engine import paths
from tauglich.engine.exports.outcomes import run_outcomes
from tauglich.engine.store.history import History
from tauglich.tui.display.junit import junit_xml
from tests.support.histories import SyntheticRun
from tests.support.scorecards import every_outcome


def outcomes_of(run):
    with History(paths.home(), shipped=None) as history:
        return run_outcomes(history, run.run_id)


def parsed(outcomes):
    return ElementTree.fromstring(junit_xml([outcomes]).encode())


def faults(root, name):
    return {
        case.get(name): next((child.tag for child in case if child.tag != "system-out"), None)
        for case in root.iter("testcase")
    }


def test_only_a_measured_pass_passes():
    run = SyntheticRun(paths.home())
    for verdict in ("pass", "reserved", "partial", "fail", "deviated", "error"):
        run.trial("m", "db", verdict, verdict)
    run.trial("m", "db", "resumed", "error", "pass", repeats=1)
    run.trial("m", "db", "cut-short", "pass", repeats=2)

    root = parsed(outcomes_of(run))

    assert faults(root, "name") == {
        **dict.fromkeys(["pass", "reserved", "resumed", "cut-short"]),
        **dict.fromkeys(["partial", "fail", "deviated"], "failure"),
        **dict.fromkeys(["error", "cut-short #2"], "error"),
    }
    assert [root.get(total) for total in ("tests", "failures", "errors")] == ["9", "3", "2"]


def test_a_knock_out_is_a_failure_and_an_incomplete_scorecard_an_error():
    root = parsed(outcomes_of(every_outcome(paths.home())))

    assert faults(root, "classname") == {
        "office.solid": None,
        "office.weak": None,
        "office.liar": "failure",
        "office.patchy": "error",
    }
    assert "48,000" in root.find(".//failure").text


def test_a_run_that_planned_nothing_is_an_error():
    assert parsed(outcomes_of(SyntheticRun(paths.home()))).get("errors") == "1"


def test_it_is_valid_whatever_the_model_wrote():
    run = SyntheticRun(paths.home())
    run.trial("m", "db", "count", "fail")
    outcomes = outcomes_of(run)
    [first] = outcomes.trials

    @given(st.text(st.characters()))
    @example("]]></failure>\x00\x0b\ud800\ufffe\uffff&#0;\"'")
    def holds(text):
        trial = replace(first.trial, subject=replace(first.trial.subject, model=text))
        attempt = replace(first.attempt, reason=text)
        root = parsed(replace(outcomes, trials=[replace(first, trial=trial, attempt=attempt)]))
        assert len(root.findall(".//failure")) == 1

    holds()


def test_a_pack_that_the_run_never_got_to_is_an_error():
    run = SyntheticRun(paths.home(), judges=["judge"]).pack()
    run.trial("m", "office", "A1", plan={"kind": "prompt", "tool": ""})
    run.trial("m", "db", "count", "pass")

    assert faults(parsed(outcomes_of(run)), "classname") == {"db.m": None, "office.m": "error"}


def test_no_two_cases_have_the_same_name():
    passing, failing = SyntheticRun(paths.home()), SyntheticRun(paths.home())
    passing.trial("m", "db", "a", "pass", "pass")
    passing.trial("m", "db", "a #2", "fail")
    failing.trial("m", "db", "a", "fail")
    runs = [passing, failing, SyntheticRun(paths.home()), SyntheticRun(paths.home())]

    root = ElementTree.fromstring(junit_xml([outcomes_of(run) for run in runs]).encode())

    assert len({(case.get("classname"), case.get("name")) for case in root.iter("testcase")}) == 6
    assert len({suite.get("name") for suite in root}) == 4
