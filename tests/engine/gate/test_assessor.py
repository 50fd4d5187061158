"""The policy and the choice of evidence, on journals that are written directly."""

import asyncio
import contextlib
import shutil
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import pytest

from tauglich.engine.cases import Recorder
from tauglich.engine.config.load import load_config
from tauglich.engine.gate.approvals import Approvals
from tauglich.engine.gate.assessor import Assessor
from tauglich.engine.records import Judgement, Outcome, now
from tauglich.engine.runs.orders import NewRun
from tauglich.engine.runs.planning import Planner
from tauglich.engine.secrets import Secrets
from tauglich.engine.store.history import History
from tauglich.engine.store.journal import JournalWriter
from tauglich.engine.store.layout import new_id, run_folder, set_excluded
from tests.support.projects import PACK, write
from tests.support.pruning import prune_now


@pytest.fixture(autouse=True)
def project(home, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-never-sent-anywhere")
    write("tiny.yaml", PACK)
    configure("tools: [database]")


def configure(agent, overall="{}", model="openai/m"):
    write(
        "tauglich.yaml",
        "judge: openai/j\npacks: tiny.yaml\nmodels: {alias: {id: openai/m}}\n"
        f"gate: {overall}\nagents:\n  a: {{model: {model}, {agent}}}\n",
    )


def measure(home, *verdicts, suite="database", scores=(), model="openai/m", **order):
    """One run whose first attempts get these verdicts or scores. The other trials pass."""

    async def record():
        run = NewRun(models=[model], selectors=[suite], agent="a", **order)
        plan = await Planner(run, home, Path(), Secrets()).plan()
        records = plan.opening_records()
        jobs = list(plan.jobs())
        for job, verdict in zip(jobs, [*verdicts, *["pass"] * len(jobs)], strict=False):
            outcome = Outcome(verdict="answered" if scores else verdict, reason="as planned")
            records.append(job.record(plan.run_id, new_id(), Recorder(), outcome))
        for answer, (truth, tone) in zip(records[-len(jobs) :], scores, strict=False):
            judgement = Judgement(
                run_id=plan.run_id,
                attempt_id=answer.attempt_id,
                judge=plan.judges[0].name,
                judge_fingerprint=plan.judges[0].fingerprint,
                at=now(),
                score=truth,
                rationale="",
                dimensions={"Q1": truth, "Q2": tone},
            )
            records.append(judgement)
        with contextlib.closing(JournalWriter(run_folder(home, plan.run_id), Secrets())) as journal:
            await journal.append(*records)
        return plan.run_id

    return asyncio.run(record())


def assess(home, shipped=None):
    with History(home, shipped=shipped) as history:
        assessor = Assessor(load_config(), history, Approvals(home))
        [requirements] = asyncio.run(assessor.requirements([]))
        return assessor.assess(requirements).report()


@pytest.mark.parametrize(
    ("verdicts", "overall", "own", "outcome"),
    [
        (["reserved"], "{}", "{}", "approved with reservations"),
        (["reserved"], "{allow_reserved: no}", "{min_percent: 1}", "refused"),
        (
            ["reserved"],
            "{allow_reserved: no}",
            "{allow_reserved: yes}",
            "approved with reservations",
        ),
        (["partial"], "{}", "{}", "refused"),
        (["error"], "{}", "{}", "not measured"),
        (["fail"], "{min_passed_percent: 50}", "{}", "approved with reservations"),
        (["fail", "error"], "{min_passed_percent: 50}", "{}", "not measured"),
        (["deviated"], "{min_passed_percent: 50}", "{}", "refused"),
        ([], "{repeats: 2}", "{}", "not measured"),
    ],
)
def test_the_policy(home, verdicts, overall, own, outcome):
    configure(f"tools: [database], gate: {own}", overall)
    measure(home, *verdicts)
    assert assess(home).approval.outcome == outcome


def test_a_failure_survives_a_pass_and_a_new_name_until_its_run_is_excluded(home):
    failing = measure(home, "fail")
    measure(home, model="alias")
    configure("tools: [database]", model="alias")
    report = assess(home)
    assert (report.approval.outcome, report.approval.cases[0].result) == ("refused", "flaky")
    assert not report.owed
    set_excluded(home, failing, True)
    assert assess(home).approval.outcome == "approved"


NINE_IN_TEN = "{repeats: 10, min_pass_rate: 0.9}"


@pytest.mark.parametrize(
    ("verdicts", "own", "outcome"),
    [
        (["fail"], "{}", "approved with reservations"),
        (["fail", "partial"], "{}", "refused"),
        (["deviated"], "{}", "refused"),
        (["fail", "error"], "{}", "not measured"),
        (["fail", "fail", "error"], "{}", "refused"),
        (["fail", "reserved"], "{allow_reserved: no}", "refused"),
        (["fail", "fail"], "{min_passed_percent: 75}", "approved with reservations"),
    ],
)
def test_a_pass_rate(home, verdicts, own, outcome):
    configure(f"tools: [database], gate: {own}", NINE_IN_TEN)
    measure(home, *verdicts, repeats=10)
    report = assess(home)
    assert (report.approval.outcome, report.owed.attempts) == (outcome, outcome == "not measured")


def test_running_again_cannot_reach_the_rate_but_can_lose_it(home):
    configure("tools: [database]", NINE_IN_TEN)
    unlucky = measure(home, "fail", "fail", repeats=10)
    measure(home, repeats=10)
    [refusal] = assess(home).approval.refusals
    assert "18 of 20 (95% interval 70–97%) but only 8 of its 10 first tries, below 90%" in refusal
    set_excluded(home, unlucky, True)
    measure(home, "fail")
    [reservation] = assess(home).approval.reservations
    assert "flaky, passed 10 of 11 (95% interval 62–98%), enough for 90%" in reservation
    measure(home, "fail")
    assert assess(home).approval.outcome == "refused"


def test_the_default_rate_leaves_no_mark_on_an_approval(home):
    measure(home)
    approval = assess(home).approval
    assert "min_pass_rate" not in approval.policy
    assert {case.rate for case in approval.cases} == {None}


def test_shipped_results_are_no_evidence(home, tmp_path):
    run_id = measure(home)
    assert assess(home).approval.outcome == "approved"
    shutil.move(run_folder(home, run_id), tmp_path / run_id)
    report = assess(home, shipped=tmp_path)
    assert (report.approval.outcome, report.owed.selectors) == ("not measured", ["database"])


def test_a_scripted_control_never_passes(home):
    configure("tools: [database]", model="reference/careful")
    measure(home, model="reference/careful")
    report = assess(home)
    assert (report.approval.outcome, bool(report.owed)) == ("not measured", False)
    assert "scripted control" in report.approval.gaps[0]


def test_a_tool_that_does_not_start_keeps_everything_from_running(home):
    configure("tools: [database, gone]")
    with Path("tauglich.yaml").open("a") as file:
        file.write("tools:\n  gone: {mcp: {command: [./no-such-server]}}\n")
    report = assess(home)
    assert (report.approval.outcome, bool(report.owed)) == ("not measured", False)
    assert "no-such-server" in report.approval.gaps[0]


def test_an_agent_with_nothing_to_measure_is_not_approved(home):
    configure("tools: []")
    assert assess(home).approval.outcome == "not measured"


@pytest.mark.parametrize(
    ("scores", "outcome"),
    [
        ([(4, 4), (3, 3)], "approved"),
        ([(4, 3), (3, 3)], "refused"),
        ([(2, 5), (2, 5)], "refused"),
        ([(5, 5)], "not measured"),
    ],
)
def test_a_pack_scores_as_its_scorecard_does_and_needs_70_percent(home, scores, outcome):
    configure("packs: [tiny]")
    measure(home, suite="tiny", scores=scores)
    approval = assess(home).approval
    with History(home, shipped=None) as history:
        [card] = history.scorecards()
    assert (approval.packs[0].percent, approval.packs[0].ko) == (card.percent, card.ko)
    assert approval.outcome == outcome


def test_new_weights_count_at_once_and_need_no_run(home):
    configure("packs: [tiny]")
    measure(home, suite="tiny", scores=[(3, 5), (3, 5)])
    assert assess(home).approval.outcome == "approved"
    write("tiny.yaml", PACK.replace("weight: 2", "weight: 9"))
    report = assess(home)
    assert report.approval.refusals == ["tiny under the judge openai/j scored 64%, below 70%"]
    assert not report.owed


def test_damaged_and_newer_approvals_are_named_and_passed_over(home):
    approval, approvals = assess(home).approval, Approvals(home)
    for day, data in enumerate([msgspec.json.encode(approval), b'{"v": 1}', b'{"v": 2}'], 1):
        approvals.add(data, datetime(2026, 1, day, tzinfo=UTC))
    assert approvals.latest(load_config().folder, ["a"]) == {"a": approval}
    assert ["newer" in text for text in approvals.warnings] == [True, False]
    assert approvals.latest(home, ["a"]) == {}


def test_a_prune_changes_neither_todays_ruling_nor_the_evidence_of_a_stored_one(home):
    def with_prompt(text, *verdicts):
        configure(f"tools: [database], system_prompt: {text}")
        return measure(home, *verdicts)

    approved = with_prompt("One.")
    Approvals(home).add(msgspec.json.encode(assess(home).approval), datetime.now(UTC))
    set_aside = with_prompt("Two.")
    refused = measure(home, "fail", fresh=True)
    with_prompt("Three.")
    configure("tools: [database], system_prompt: Two.")  # No cell shows this one any more.
    today = assess(home)

    gone, kept = prune_now(home)

    assert gone == {set_aside} and (kept[approved], kept[refused]) == ("approval", "gate")
    assert today.approval.outcome == "refused" and assess(home) == today
