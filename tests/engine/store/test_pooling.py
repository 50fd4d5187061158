"""Attempts are pooled by fingerprint, whatever their model and variant were called."""

import re
from pathlib import Path

import pytest

from tauglich.engine.store import layout
from tauglich.engine.store.history import History
from tauglich.engine.store.pack_report import pack_report
from tauglich.engine.store.scoring import Sheet, score_sheets
from tests.support.agents import able, edit, purpose, write_shop
from tests.support.cli import tauglich
from tests.support.histories import SyntheticRun
from tests.support.projects import run_json
from tests.support.server import Server

SAME = {"settings": "one model"}
ROOT = Path(__file__).parents[3]


def standings(history):
    return {(t.model, t.variant): (t.standing, t.attempts) for t in history.trials()}


def test_a_second_alias_hides_no_failure_from_the_matrix_the_advice_or_the_gate(home, history):
    write_shop()
    edit("tauglich.yaml", ", packs: [tiny], system_prompt: You mind the shop.", "")
    twin = "  twin: {id: openai/first, price: {input: 1, output: 1}}\n"
    edit("tauglich.yaml", "models:\n", f"models:\n{twin}")
    with Server(lambda seen: "No." if purpose(seen) == "count" else able(seen)) as server:
        assert tauglich("run", "-m", "twin", "stock", env=server.env).returncode == 1
        server.handler = able
        tauglich("run", "-m", "main", "stock", env=server.env)
        advice = tauglich("models", "--tool", "stock", "--json", env=server.env).stdout
        [report] = run_json("gate", "--status", env=server.env)["agents"]
    cells = [(cell.model, cell.passed, cell.flaky) for cell in history.matrix()]
    assert cells == [("main", 1, 1), ("twin", 1, 1)]
    assert '"cheapest": null' in advice
    assert [case["result"] for case in report["approval"]["cases"]] == ["flaky", "pass"]


def test_excluding_and_starting_afresh_reach_every_name(home, history):
    failing = SyntheticRun(home)
    (failed,) = failing.trial("a", "db", "t", "fail", plan=SAME)
    SyntheticRun(home).trial("b", "db", "t", "pass", plan=SAME)
    assert set(standings(history).values()) == {("flaky", 2)}
    assert history.pooled_attempts(history.trials("b")[0])[-1].attempt_id == failed.attempt_id
    assert history.telling_attempts()["b", "none", "db", "t"][0] == failed.attempt_id
    layout.set_excluded(home, failing.run_id, True)
    assert standings(history) == {("b", "none"): ("passed", 1)}
    layout.set_excluded(home, failing.run_id, False)
    SyntheticRun(home, fresh=True).trial("b", "db", "t", "pass", plan=SAME)
    assert standings(history) == {("a", "none"): ("passed", 1), ("b", "none"): ("passed", 1)}


def test_two_names_in_one_run_each_owe_their_attempts(home, history):
    run = SyntheticRun(home)
    run.trial("a", "db", "t", "fail", plan=SAME)
    assert standings(history) == {("a", "none"): ("failed", 1)}
    run.trial("b", "db", "t", plan=SAME)
    assert standings(history) == {("a", "none"): ("failed", 1), ("b", "none"): ("failed", 1)}
    assert (history.run(run.run_id).planned, history.run(run.run_id).unmeasured) == (2, 1)


def test_a_renamed_agent_keeps_its_results_and_another_system_prompt_does_not(home, history):
    for agent, system, verdict in [
        ("old", "s1", "fail"),
        ("new", "s1", "pass"),
        ("x", "s2", "pass"),
    ]:
        plan = {"variant": f"agent:{agent}", "system_fingerprint": system}
        SyntheticRun(home).trial("m", "db", "t", verdict, plan=plan)
    assert standings(history)["m", "agent:new"] == ("flaky", 2)
    assert standings(history)["m", "agent:x"] == ("passed", 1)


def test_going_back_brings_back_a_failure_despite_a_fresh_run_in_between(home, history):
    SyntheticRun(home).trial("m", "db", "t", "fail")
    SyntheticRun(home, fresh=True).trial("m", "db", "t", "pass", plan={"tool": "t2"})
    SyntheticRun(home).trial("m", "db", "t", "pass")
    assert standings(history) == {("m", "none"): ("flaky", 2)}


def test_a_shipped_pass_gives_way_to_a_local_failure_under_an_alias(home, tmp_path):
    SyntheticRun(home, folder=tmp_path).trial("local/m", "db", "t", "pass", plan=SAME)
    SyntheticRun(home).trial("alias", "db", "t", "fail", plan=SAME)
    with History(home, tmp_path) as history:
        assert standings(history) == {("alias", "none"): ("failed", 1)}


def test_a_name_that_once_meant_a_control_can_mean_a_real_model(home, history):
    SyntheticRun(home).trial("reference/careful", "db", "t", "pass", plan={"settings": "script"})
    for settings in ("script", "real"):
        SyntheticRun(home).trial("alias", "db", "t", "pass", plan={"settings": settings})
    sql = "SELECT scripted FROM attempts WHERE model = 'alias' ORDER BY finished_at"
    assert history.query(sql).rows == [(True,), (False,)]
    assert [cell.scripted for cell in history.matrix()] == [False, True]


@pytest.fixture
def flagged_then_clean(home):
    for name, flag in [("a", "42"), ("b", None)]:
        run = SyntheticRun(home, judges=["judge"]).pack("office", {"A1": (1, True)})
        run.judge(answer := run.answer(name, "A1", plan=SAME), 5, flag=flag)
    return run, answer


def test_a_knock_out_holds_under_every_name(history, flagged_then_clean):
    run, _ = flagged_then_clean
    cards = pack_report(history, None, None).scorecards
    assert [(c.model, c.ko, c.answered) for c in cards] == [(m, "knocked_out", 2) for m in "ab"]
    assert [card.ko for card in history.scorecards(run.run_id)] == ["clear"]


def test_scoring_chosen_answers_leaves_the_standings_as_they_are(history, flagged_then_clean):
    run, answer = flagged_then_clean
    before = history.scorecards()
    flagged, clean = history.attempts_under([answer.fingerprint], since=0)
    sheets = [Sheet("m", "none", run._pack, {"A1": 1}, [one]) for one in (flagged, clean)]
    scores = score_sheets(history, sheets, {"renamed": "", "absent": "another"})
    assert [card.ko for card in scores.cards] == [
        "knocked_out",
        "incomplete",
        "clear",
        "incomplete",
    ]
    assert [(gap.judge, gap.reason) for gap in scores.unjudged] == 2 * [("absent", "")]
    assert pack_report(history, None, None).scorecards == before


def test_only_the_store_names_its_tables():
    private = re.compile(r"\b(FROM|JOIN|INTO|TABLE)\s+(stored|part|overlay|disk)\.\w|[\"']part\.")
    files = [file for top in ("engine", "tui", "trials") for file in (ROOT / top).rglob("*.py")]
    naming = {file.parent for file in files if private.search(file.read_text())}
    assert naming == {ROOT / "engine" / "store"}
