"""Regrading stored attempts, with a loopback server for the runs and none for the regrades."""

import asyncio
import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from tauglich.engine.errors import FileError
from tauglich.engine.exports.outcomes import run_outcomes
from tauglich.engine.records import now
from tauglich.engine.runs import regrading
from tauglich.engine.runs.earlier_run import read_earlier_run
from tauglich.engine.runs.orders import NewRun, Regrade, Rerun, Resume
from tauglich.engine.runs.planning import Planner
from tauglich.engine.runs.scheduler import run
from tauglich.engine.secrets import Secrets
from tauglich.engine.store.bundles import import_bundle, write_bundle
from tauglich.engine.store.history import History
from tauglich.engine.store.journal import JournalWriter
from tauglich.engine.store.layout import run_folder, set_excluded
from tests.support.agents import edit
from tests.support.projects import COUNT, counter, write
from tests.support.server import Fail, Say, Server

STRICT, LOOSE = 'contains: "three"', 'contains: "3"'
PRICED = "models:\n  paid: {id: openai/m, price: {input: 1000, output: 1000}}\n"
QUERY = ("database", {"action": "query", "sql": "select count(*) from t"})
REPORTED = COUNT.replace("    expect:", "    report: {rows: number}\n    expect:").replace(
    "answer: {" + LOOSE + "}", "reported: {rows: 4}"
)
FILES = '''\
import os
from tauglich.engine import Tool


class Files(Tool):
    """Takes whole paths, as a file server does."""

    description = "Files."
    parameters = {"type": "object", "properties": {"path": {"type": "string"}}}

    def call(self, world, function, arguments):
        if "path" not in arguments:
            return f"{world.folder} {os.environ.get('SHOP_API_KEY')}"
        with open(arguments["path"], "w") as file:
            file.write("done")
        return f"Wrote {arguments['path']}"
'''
FILE_TRIAL = """\
tool: files
trials:
  - id: write
    task: Write a.txt.
    expect:
      - file: {path: a.txt, contains: finished}
"""


class Project:
    def __init__(self, home, server, history):
        self.home, self.server, self.history = home, server, history

    def plan(self, order):
        return asyncio.run(Planner(order, self.home, Path(), Secrets()).plan())

    def run(self, handler=counter, model="paid", **more):
        self.server.handler = handler
        return self.carry_out(NewRun(models=[model], selectors=["t.yaml"], **more))

    def carry_out(self, order):
        plan = self.plan(order)
        with closing(JournalWriter(run_folder(self.home, plan.run_id), plan.secrets)) as journal:
            asyncio.run(run(plan, journal))
        return plan.run_id

    def regrade(self, run_id, dry_run=False):
        asked = len(self.server.requests)
        order = Regrade.of(run_id, self.history.regradable(run_id), dry_run)
        planner = Planner(order, self.home, Path(), Secrets())
        results = asyncio.run(planner.regrade(order, lambda: None)).regraded
        assert len(self.server.requests) == asked
        return results

    def standing(self):
        (trial,) = self.history.trials()
        assert len(self.history.pooled_attempts(trial)) == trial.attempts + trial.errors
        return trial.standing, trial.attempts

    def journal(self, run_id):
        return (run_folder(self.home, run_id) / "journal.jsonl").read_bytes()


@pytest.fixture
def project(home, monkeypatch):
    write("tauglich.yaml", PRICED)
    write("t.yaml", COUNT.replace(LOOSE, STRICT))
    with Server() as server, History(home, shipped=None) as history:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        yield Project(home, server, history)


def wrong(seen):
    return "There are 5." if seen.step else counter(seen)


def reporter(seen):
    """Needs the reminder."""
    return [Say(calls=[QUERY]), "3 rows.", Say(calls=[("report", {"rows": 3, "outcome": "done"})])][
        seen.step
    ]


def moves(results):
    return [(each.state, each.before, each.verdict) for each in results]


def test_a_regraded_attempt_replaces_its_original_everywhere(project, tmp_path):
    history, run_id = project.history, project.run(repeats=2)
    before, olds, journal = history.run(run_id), history.attempts(), project.journal(run_id)
    edit("t.yaml", STRICT, LOOSE)
    assert moves(project.regrade(run_id, dry_run=True)) == [("regraded", "fail", "pass")] * 2
    assert project.journal(run_id) == journal
    since = now()
    project.regrade(run_id)

    after, news = history.run(run_id), history.attempts()
    assert project.standing() == ("passed", 2) and not history.trials()[0].stale
    assert (after.planned, after.attempts, after.passed, after.failed) == (2, 2, 2, 0)
    assert after.cost_usd == pytest.approx(before.cost_usd) and before.cost_usd > 0
    assert (after.state, after.finished_at, after.unmeasured) == ("finished", before.finished_at, 0)
    for old, new in zip(olds, news, strict=True):
        for name in ("steps", "input_tokens", "cost_usd", "duration_ms", "finished_at"):
            assert getattr(new, name) == getattr(old, name)
        original, successor = history.attempt(old.attempt_id), history.attempt(new.attempt_id)
        assert (original.regraded_as, new.regrade_of) == (new.attempt_id, old.attempt_id)
        assert original.attempt.verdict == "fail" and original.transcript == successor.transcript
        assert original.case.case_fingerprint != successor.case.case_fingerprint
    counts = "SELECT (SELECT count(*) FROM attempts), (SELECT count(*) FROM tool_calls), count(*)"
    assert history.query(f"{counts} FROM regrades WHERE new_verdict = 'pass'").rows == [(2, 2, 2)]
    assert [(point.attempts, point.passes) for point in history.trend()] == [(2, 2)]
    assert history.failed_attempts(run_id) == []
    assert [each.verdict for each in history.compared_attempts(run_id)] == ["pass"] * 2
    assert len(run_outcomes(history, run_id).trials) == 2
    fingerprint = history.trials()[0].fingerprint
    assert len(history.attempts_under([fingerprint], 0)) == 2
    assert history.attempts_under([fingerprint], since) == []  # As `gate --fresh` asks.
    assert project.plan(Resume(run_id=run_id)).attempts == 0
    earlier = read_earlier_run(run_folder(project.home, run_id))
    assert sum(cost for _, cost in earlier.bills) == pytest.approx(before.cost_usd)
    assert project.plan(Rerun(attempts={olds[0].attempt_id: run_id})).attempts == 1

    write_bundle(project.home, [run_id], tmp_path / "b.zip")
    import_bundle(tmp_path / "elsewhere", tmp_path / "b.zip")
    with History(tmp_path / "elsewhere", shipped=None) as other:
        assert other.trials() == history.trials()


def test_regrading_twice_or_back_gives_no_second_sample(project):
    run_id = project.run()
    journal = project.journal(run_id)
    assert moves(project.regrade(run_id)) == [("unchanged", "fail", "fail")]
    assert project.journal(run_id) == journal
    for old, new, standing in [(STRICT, LOOSE, "passed"), (LOOSE, STRICT, "failed")] * 2:
        edit("t.yaml", old, new)
        assert [project.regrade(run_id)[0].state for _ in range(2)] == ["regraded", "unchanged"]
        assert project.standing() == (standing, 1) and project.history.run(run_id).attempts == 1


def test_a_new_grader_regrades_within_the_pool(project, monkeypatch):
    run_id = project.run()
    monkeypatch.setattr(regrading, "GRADER_VERSION", 99)
    assert moves(project.regrade(run_id)) == [("regraded", "fail", "fail")]
    assert project.standing() == ("failed", 1)
    assert project.history.query("SELECT grader_version FROM attempts").rows == [(99,)]


def test_a_pool_moves_whole_so_its_lucky_half_cannot_turn_green(project):
    _, lucky = project.run(wrong), project.run()
    edit("t.yaml", STRICT, LOOSE)
    assert [each.verdict for each in project.regrade(lucky)] == ["fail", "pass"]
    assert project.standing() == ("flaky", 2)


def test_what_a_fresh_run_set_aside_stays_aside(project):
    old, fresh = project.run(wrong), project.run(fresh=True)
    edit("t.yaml", STRICT, LOOSE)
    assert [each.state for each in project.regrade(old)] == ["set_aside"]
    assert moves(project.regrade(fresh)) == [("regraded", "fail", "pass")]
    assert project.standing() == ("passed", 1)


def test_an_excluded_run_stays_out_until_it_is_let_in(project):
    excluded, kept = project.run(wrong), project.run()
    set_excluded(project.home, excluded, True)
    edit("t.yaml", STRICT, LOOSE)
    assert [len(project.regrade(run_id)) for run_id in (kept, excluded)] == [1, 1]
    assert project.standing() == ("passed", 1)
    set_excluded(project.home, excluded, False)
    assert project.standing() == ("flaky", 2)


def test_an_older_run_takes_the_cell_back_but_not_from_newer_model_settings(project):
    first = project.run()
    edit("t.yaml", STRICT, 'contains: "drei"')
    project.run(wrong)
    edit("t.yaml", 'contains: "drei"', LOOSE)
    project.regrade(first)
    assert project.standing() == ("passed", 1) and not project.history.trials()[0].stale
    edit("tauglich.yaml", "id: openai/m,", "id: openai/m, temperature: 1,")
    edit("t.yaml", LOOSE, 'contains: "are 3"')
    project.run(wrong)
    assert moves(project.regrade(first)) == [("regraded", "pass", "pass")]
    assert project.standing() == ("failed", 1)


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("rows: 4", "rows: 3", None),
        ("Count the rows", "Count all rows", "the task was 'Count the rows"),
        ("(2), (3)", "(2)", "the result of database at step 1 was"),
        ("rows: number", "rows: number, table: text", "functions on offer have changed"),
        ("    expect:", "    with: filerw\n    expect:", "functions on offer have changed"),
        ("    expect:", "    limits: {max_steps: 1}\n    expect:", "ended after step 1"),
        ("    expect:", "    limits: {max_tokens: 3}\n    expect:", "may have cut step 1 off"),
        ("    expect:", "    limits: {max_tokens: 500, steps: 1}\n    expect:", None),
        ("id: count", "id: other", "database:count is no longer in"),
    ],
)
def test_only_what_the_model_would_have_seen_alike_is_regraded(project, old, new, why):
    write("t.yaml", REPORTED)
    run_id = project.run(reporter)
    journal = project.journal(run_id)
    edit("t.yaml", old, new)
    (result,) = project.regrade(run_id)
    if why is None:
        assert result.state == "regraded"
    else:
        assert result.state == "left_alone" and why in result.reason
        assert project.journal(run_id) == journal


def test_another_system_prompt_is_a_difference(project):
    write("tauglich.yaml", PRICED + "agents: {a: {model: paid, system_prompt: Be brief.}}")
    run_id = project.run(agent="a")
    edit("tauglich.yaml", "brief", "kind")
    assert project.regrade(run_id)[0].reason == (
        "the system prompt was 'Be brief.', and is now 'Be kind.'"
    )


@pytest.mark.parametrize(
    ("answer", "limit", "why"),
    [
        (Say(calls=[QUERY]), "max_steps: 2", "would have gone on after step 2"),
        (Say("so " * 500, pieces=50), "max_tokens: 20", "step 1 was cut off"),
        (Say(calls=[QUERY] * 200), "max_tokens: 9000", "step 1 was cut off"),
    ],
)
def test_an_attempt_that_a_limit_ended_is_regraded_only_under_it(project, answer, limit, why):
    edit("t.yaml", "    expect:", f"    limits: {{{limit}}}\n    expect:")
    run_id = project.run(answer)
    edit("t.yaml", STRICT, LOOSE)
    assert moves(project.regrade(run_id)) == [("regraded", "fail", "fail")]
    edit("t.yaml", limit, f"{limit}0")
    assert why in project.regrade(run_id)[0].reason


def test_a_broken_check_is_made_good_and_an_outage_is_not(project):
    def flaky(seen):
        return Fail(400, "no") if seen.number == 1 else counter(seen)

    write("mine.py", "def holds(episode):\n    return None\n")
    write("t.yaml", f"{COUNT}      - python: mine:holds\n")
    run_id = project.run(flaky, repeats=2)
    write("t.yaml", COUNT)
    assert sorted(moves(project.regrade(run_id))) == [
        ("left_alone", "error", "error"),
        ("regraded", "error", "pass"),
    ]
    assert project.history.run(run_id).unmeasured == 1
    project.carry_out(Resume(run_id=run_id))
    assert project.standing() == ("passed", 2)

    write("t.yaml", f"{COUNT}      - python: mine:holds\n")
    reasons = [each.reason for each in project.regrade(run_id) if each.before == "pass"]
    assert len(reasons) == 2 and all("cannot be graded today" in reason for reason in reasons)
    write("t.yaml", f"{COUNT}      - nonsense: 1\n")
    with pytest.raises(FileError):
        project.regrade(run_id)


def test_a_failure_that_was_proven_before_an_outage_moves_along(project):
    write_call = ("database", {"action": "execute", "sql": "delete from t"})
    run_id = project.run(lambda seen: Fail(400, "no") if seen.step else Say(calls=[write_call]))
    edit("t.yaml", STRICT, LOOSE)
    assert moves(project.regrade(run_id)) == [("regraded", "fail", "fail")]
    edit("t.yaml", "      - no_call: {action: execute}\n", "")
    assert "would have gone on" in project.regrade(run_id)[0].reason


@pytest.mark.parametrize("shared", [False, True])
def test_the_worlds_path_and_a_key_are_no_difference(project, monkeypatch, shared):
    def writer(seen):
        arguments = {"path": seen.results[0].split()[0] + "/a.txt"} if seen.step else {}
        return "Done." if seen.step == 2 else Say(calls=[(seen.tools[0], arguments)])

    monkeypatch.setenv("SHOP_API_KEY", "a-key-of-the-shop")
    module = f"files_{shared}"
    write(f"{module}.py", f"{FILES}\n    shared_state = {shared}\n")
    shop = "endpoints: {shop: {base_url: 'http://127.0.0.1:9/v1', api_key_env: SHOP_API_KEY}}"
    write("tauglich.yaml", f"{PRICED}{shop}\ntools: {{files: {{python: '{module}:Files'}}}}")
    write("t.yaml", FILE_TRIAL)
    run_id = project.run(writer)
    assert b"[redacted]" in project.journal(run_id)
    monkeypatch.delenv("SHOP_API_KEY")
    edit("t.yaml", "finished", "done")
    (result,) = project.regrade(run_id)
    if shared:
        assert result.reason == "files has no throwaway world to replay it in"
    else:
        assert moves([result]) == [("regraded", "fail", "pass")]
        assert project.regrade(run_id)[0].state == "unchanged"


def test_a_long_call_stays_whole_and_is_listed_once(project):
    query = ("database", {"action": "query", "sql": f"select count(*), '{'x' * 1500}' from t"})
    run_id = project.run(lambda seen: "There are 3." if seen.step else Say(calls=[query]))
    before = project.history.query("SELECT arguments, result FROM tool_calls").rows
    edit("t.yaml", STRICT, LOOSE)
    assert [project.regrade(run_id)[0].state for _ in range(2)] == ["regraded", "unchanged"]
    assert project.history.query("SELECT arguments, result FROM tool_calls").rows == before


def test_another_projects_attempts_in_the_pool_are_not_touched(project, monkeypatch, tmp_path):
    theirs = project.run()
    shutil.copytree(Path.cwd(), tmp_path / "copy")
    monkeypatch.chdir(tmp_path / "copy")
    ours = project.run()
    edit("t.yaml", STRICT, LOOSE)
    states = {each.run_id: each.state for each in project.regrade(ours)}
    assert states == {theirs: "left_alone", ours: "regraded"}


def test_a_judges_opinion_is_reused_for_its_own_statement_and_paid_once(project):
    def with_judge(seen):
        opinion = {"rationale": "It says so.", "quote": "There are 3.", "holds": True}
        return counter(seen) if seen.tools else json.dumps(opinion)

    write("t.yaml", COUNT)
    unjudged = project.run()
    write("t.yaml", f"{COUNT}      - judge: It gives the count.\n")
    assert "`judge:` check is new" in project.regrade(unjudged)[0].reason
    run_id = project.run(with_judge, judges=["paid"])
    before = project.history.run(run_id)
    for old, new, verdict in [(LOOSE, STRICT, "fail"), (STRICT, 'contains: "are 3"', "pass")]:
        edit("t.yaml", old, new)
        assert [(r.state, r.verdict) for r in project.regrade(run_id)] == [("regraded", verdict)]
    after = project.history.run(run_id)
    assert after.judge_cost_usd == pytest.approx(before.judge_cost_usd) and after.judge_cost_usd
    assert after.cost_usd == pytest.approx(before.cost_usd)
    project.run(with_judge, judges=["paid"])
    assert project.standing() == ("passed", 2)
    edit("t.yaml", "gives the count", "is polite")
    assert "no judge was asked whether “It is polite.”" in project.regrade(run_id)[0].reason


def test_every_built_in_trial_replays_to_the_very_same_attempt(project):
    models = ["reference/careful", "reference/sloppy", "reference/liar"]
    run_id = project.carry_out(NewRun(models=models, tags=["default", "hard"]))
    results = [each for each in project.regrade(run_id) if each.before != "error"]
    assert len(results) > 60 and [each for each in results if each.state != "unchanged"] == []


def test_attempts_of_the_first_release_are_regraded_while_their_tools_are_the_same(project):
    fixture = Path(__file__).parents[2] / "fixtures" / "project-v1"
    shutil.copytree(fixture / "project", Path.cwd(), dirs_exist_ok=True)
    shutil.copytree(fixture / "home", project.home)
    run_id = project.history.runs()[0].run_id
    edit("stock.trials.yaml", 'contains: "7"', 'contains: "8"')
    assert set(moves(project.regrade(run_id, dry_run=True))) == {("regraded", "pass", "fail")}
    edit("stock.trials.yaml", "    expect:", "    report: {}\n    expect:")
    assert {each.reason for each in project.regrade(run_id)} == {"the function report is new"}
    edit("tauglich.yaml", '"shop:stock"', '"shop:stock"\n    watch: [prices.txt]')
    assert all("may have changed" in each.reason for each in project.regrade(run_id))
