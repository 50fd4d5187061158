import random
import threading
from collections import Counter

import pytest

from tauglich.engine.records import FAILING, SETTLED, Attempt, Judgement, Notice, RunEnded
from tauglich.engine.runs.orders import Allowance, Limits
from tauglich.engine.store.history import History
from tests.support.agents import able, edit, purpose, write_shop
from tests.support.cli import tauglich
from tests.support.half_able import Examples, run_in_memory
from tests.support.projects import COUNT, ECHO, counter, grade, run_json, word, write
from tests.support.server import Fail, Say, Server


@pytest.fixture
def server(monkeypatch):
    with Server() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        yield server


def test_a_model_that_fails_half_the_trials_is_refused_for_a_fifth_of_the_requests(server):
    examples = Examples()
    names, half = examples.names, len(examples.names) // 2
    halves = [random.Random(seed).sample(names, half) for seed in range(4)]
    halves += [names[:half], names[half:], names[1::2], names[::2]]
    for failing in halves:
        server.handler, before = examples.model(failing), len(server.requests)
        sink = run_in_memory(models=["openai/m"], fail_fast={}, limits=Limits(concurrency=16))
        [failure] = [each for each in sink.of(Attempt) if each.verdict != "pass"]
        assert f"{failure.suite}:{failure.case_id}" in failing
        doctor = 1
        assert 5 * (doctor + len(server.requests) - before) <= doctor + examples.requests(failing)

    tools = sorted({name.partition(":")[0] for name in names})
    write("tauglich.yaml", f"agents: {{a: {{model: openai/m, tools: {tools}}}}}")
    server.requests.clear()
    [report] = run_json("gate", "--fail-fast", "--concurrency", 16)["agents"]
    hasty = len(server.requests)
    assert (report["approval"]["outcome"], report["not_run"]) == ("refused", True)
    again = tauglich("gate", "--fail-fast")
    assert (again.returncode, len(server.requests)) == (1, hasty)
    assert "Not run, since the refusal is certain" in again.stdout
    assert "<skipped" in (junit := tauglich("export", "--format", "junit").stdout)
    assert (junit.count("<failure"), junit.count("<error")) == (1, 0)
    [report] = run_json("gate")["agents"]
    cases = report["approval"]["cases"]
    failed = {f"{c['suite']}:{c['case_id']}" for c in cases if c["result"] in FAILING}
    assert (failed, report["owed"]["attempts"]) == (set(failing), 0)
    assert 5 * hasty <= len(server.requests) - doctor


def echoes(*ids):
    head, trial = ECHO.split("trials:\n")
    trials = (trial.replace("echo", name).replace("Say", f"Trial {name} says") for name in ids)
    return write("t.yaml", f"{head}trials:\n{''.join(trials)}")


def hasty(*selectors, models=("openai/m",), shares=(), concurrency=1, **order):
    limits = Limits(concurrency=concurrency, retries=0)
    return run_in_memory(
        models=[*models], selectors=[*selectors], fail_fast=dict(shares), limits=limits, **order
    )


@pytest.mark.parametrize(
    ("policy", "wrong", "ran"),
    [
        ("{}", "b", "ab"),
        ("{min_pass_rate: 0.6}", "b", "abb"),
        ("{min_passed_percent: 60}", "b", "abc" * 3),
        ("{min_passed_percent: 60}", "ac", "abc"),
        ("{min_passed_percent: 60, min_pass_rate: 0.6}", "ab", "aaabb"),
    ],
)
def test_it_stops_once_the_policy_cannot_be_met(server, policy, wrong, ran):
    write("tauglich.yaml", f"gate: {policy}")
    server.handler = lambda seen: "No." if purpose(seen) in wrong else word(seen)
    sink = hasty(echoes(*"abc"), repeats=3)
    assert "".join(attempt.case_id for attempt in sink.of(Attempt)) == ran
    [ended] = sink.of(RunEnded)
    assert (ended.state, ended.reason) == (
        ("stopped", SETTLED) if len(ran) < 9 else ("finished", "")
    )


def test_the_order_follows_real_local_failures_and_else_the_shipped_ones(server, home, tmp_path):
    def first(shipped):
        with History(home, shipped=shipped) as history:
            shares = history.failure_shares()
        return max(shares, key=shares.get)

    trials, shipped = echoes(*"abc"), tmp_path / "shipped"
    server.handler = lambda seen: "No." if purpose(seen) == seen.model else word(seen)
    tauglich("run", "-m", "openai/c", trials)
    (home / "runs").rename(shipped)
    assert first(shipped) == "database:c"
    tauglich("run", "-m", "openai/b", trials)
    assert first(shipped) == "database:b"


def test_neither_an_error_nor_another_models_failure_stops_a_model(server):
    faults = {("good", "a"): Fail(400), ("bad", "c"): "No."}
    server.handler = lambda seen: faults.get((seen.model, purpose(seen))) or word(seen)
    models = ["openai/good", "openai/bad"]
    sink = hasty(echoes(*"abc"), models=models, shares={"database:c": 0.9})
    ran = {m: [(a.case_id, a.verdict) for a in sink.of(Attempt) if a.model == m] for m in models}
    assert list(ran.values()) == [[("c", "pass"), ("a", "error"), ("b", "pass")], [("c", "fail")]]


def test_an_attempt_in_flight_makes_no_further_request_and_is_no_verdict(server):
    late = threading.Event()

    def answer(seen):
        if seen.number <= 12:
            return counter(seen)
        if seen.number == 13:
            return counter(seen, hold=late)
        threading.Timer(1, late.set).start()
        return Say("No.")

    server.handler = answer
    sink = hasty(write("t.yaml", COUNT), repeats=9, concurrency=8)
    assert [attempt.verdict for attempt in sink.of(Attempt)] == [*["pass"] * 6, "fail"]
    assert (len(server.requests), sink.of(RunEnded)[0].reason) == (14, SETTLED)


@pytest.mark.parametrize(("flagged", "judged"), [("Name a study.", 1), ("Greet me.", 6)])
def test_only_a_red_flag_that_knocks_out_ends_a_pack(server, flagged, judged):
    write_shop()
    server.handler = lambda seen: (
        grade(1, "no such") if purpose(seen) == "judge" and flagged in seen.prompt else able(seen)
    )
    sink = hasty("tiny", repeats=3)
    assert len(sink.of(Judgement)) == judged
    assert ["knocked out" in notice.text for notice in sink.of(Notice)] == [True] * (judged == 1)


def test_a_gate_counts_stored_failures_and_buys_no_pack_for_a_refused_agent(server):
    write_shop()
    edit("tauglich.yaml", "agents:", "gate: {repeats: 2, min_pass_rate: 0.5}\nagents:")
    server.handler = lambda seen: "No." if purpose(seen) == "recount" else able(seen)
    tauglich("run", "--agent", "clerk", "stock:recount")
    server.requests.clear()
    [report] = run_json("gate", "--fail-fast")["agents"]
    assert "passed 0 of 2" in report["approval"]["refusals"][0]
    requests = Counter(map(purpose, server.requests))
    assert (requests["recount"], requests["answer"]) == (1, 0)


@pytest.mark.parametrize(("spare", "stressed"), [(0, 0), (1, 3)])
def test_a_failure_that_is_allowed_does_not_skip_the_conditions(server, spare, stressed):
    server.handler = lambda seen: "No." if seen.number == 1 else word(seen)
    allowance = Allowance(attempts={"database:a": spare})
    order = {"selectors": [echoes("a")], "under": ["crowded"], "allowance": allowance}
    sink = run_in_memory(models=["openai/m"], repeats=3, **order)
    assert sum("@" in attempt.case_id for attempt in sink.of(Attempt)) == stressed
