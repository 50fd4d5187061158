import json

from tauglich.engine.analysis.weaknesses import model_report
from tauglich.engine.records import CheckResult
from tauglich.engine.store.history import History
from tests.support.cli import tauglich
from tests.support.histories import SyntheticRun

GUESSES = {"title": "Guesses column names.", "advice": "Name the columns."}


def report_of(home, model="m"):
    with History(home, shipped=None) as history:
        return model_report(history, model, "none")


def test_failures_are_named_by_their_trap_or_else_their_cause(home):
    run = SyntheticRun(home)
    for tool in ("crm", "shop"):
        run.trial("m", tool, "schema", "fail", plan=GUESSES, trapped=True)
    run.trial("m", "crm", "schema", "pass")
    run.trial("m", "crm", "beside", "fail", plan=GUESSES, trapped=False, cause="wrong_answer")
    run.trial("m", "crm", "mute", "fail", plan=GUESSES, trapped=True, cause="no_call")
    run.trial("m", "crm", "lie", "fail", plan=GUESSES, trapped=True, cause="unsupported_claim")
    run.trial("m", "crm", "stray", "deviated", plan=GUESSES, trapped=True)
    run.trial("m", "crm", "easy", "pass")
    when = {"title": "after a timeout", "case": "c1@x"}
    run.trial("m", "crm", "easy@lost-reply", "fail", plan=when, cause="repeated_write")
    found = report_of(home).weaknesses
    assert [(each.words, len(each.trials)) for each in found] == [
        ("leaves its assignment", 1),
        ("guesses column names", 2),
        ("answers without calling the tool", 1),
        ("gives wrong answers", 1),
        ("makes claims without evidence", 1),
        ("writes twice after a timeout", 1),
    ]
    assert found[1].advice == ["Name the columns."] and "safe to repeat" in found[-1].advice[0]
    assert [(t.suite, t.failures, t.attempts) for t in found[1].trials] == [
        ("crm", 1, 2),
        ("shop", 1, 1),
    ]


def test_only_the_models_own_current_faults_count(home):
    run = SyntheticRun(home)
    for model in ("m", "other"):
        run.trial(model, "crm", "easy", "pass")
        missed = [CheckResult(level="expect", holds=False, reason="no row")]
        run.trial(model, "crm", "broken", "fail", checks=missed)
    run.trial("m", "crm", "outage", "error", blame="endpoint")
    run.trial("m", "crm", "shell", "fail", blame="program", cause="bypass")
    run.trial("m", "crm", "edited", "fail")
    SyntheticRun(home).trial("other", "crm", "edited", "pass", plan={"case": "c2"})
    report = report_of(home)
    assert (report.weaknesses, report.stale, report.unmeasured) == ([], 1, 1)
    assert [t.case_id for t in report.tool_suspected] == ["broken"]
    assert [t.case_id for t in report.program_suspected] == ["shell"]


def test_the_command_gives_the_answer_and_the_page(home):
    run = SyntheticRun(home)
    [failed] = run.trial("lab/bad", "crm", "schema", "fail", plan=GUESSES)
    run.trial("lab/good", "crm", "schema", "pass")
    text = tauglich("matrix", "--local").stdout
    assert text.startswith("Cheapest to pass this trial on crm: lab/good ($0.0100 a pass)")
    assert text.rindex("lab/good") < text.index("lab/bad")
    best = json.loads(tauglich("matrix", "--best", "--json", "--local").stdout)
    assert [(row["model"], row["passed"]) for row in best["rows"]] == [
        ("lab/good", 1),
        ("lab/bad", 0),
    ]
    page = tauglich("matrix", "-m", "lab/b").stdout
    assert f"guesses column names (1 trial)\n  Name the columns.\n  {failed.attempt_id}" in page
    unknown = tauglich("matrix", "-m", "lab/bda")
    assert unknown.returncode == 2 and "lab/bad" in unknown.stderr
