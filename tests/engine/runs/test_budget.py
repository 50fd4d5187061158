import pytest
from hypothesis import given
from hypothesis import strategies as st

from tauglich.engine.runs.budget import Budget
from tests.support.cli import tauglich
from tests.support.projects import COUNT, ECHO, PACK, counter, grade, run_json, word, write
from tests.support.server import Say, Server

PRICED = "models:\n  paid: {id: openai/x, price: {input: 1, output: 1}}\n"


def test_a_budget_holds_even_when_the_estimate_was_far_too_low_and_the_run_can_be_resumed():
    write("tauglich.yaml", PRICED)
    arguments = ["-m", "paid", write("t.yaml", COUNT), "--repeats", 20, "--concurrency", 16]
    with Server(lambda seen: counter(seen, cost=0.01, delay=0.02)) as server:
        first = run_json("run", *arguments, "--budget", 0.11, env=server.env)
        assert (first["state"], first["exit_code"]) == ("stopped", 3)
        assert first["cost_usd"] == pytest.approx(0.10) and len(first["attempts"]) == 5
        rest = run_json("resume", "--budget", 1, env=server.env)
    assert (rest["state"], rest["exit_code"]) == ("finished", 0)
    assert rest["cost_usd"] == pytest.approx(0.40) and len(server.requests) == 40


def test_a_spent_budget_is_not_granted_again_by_a_resume():
    write("tauglich.yaml", PRICED)
    arguments = ["-m", "paid", write("t.yaml", ECHO), "--repeats", 9]
    with Server(lambda seen: Say(word(seen), cost=0.1)) as server:
        first = tauglich("run", *arguments, "--budget", 0.35, env=server.env)
        again = tauglich("resume", env=server.env)
    assert "--budget USD" in first.stderr and "--budget USD" in again.stderr
    assert len(server.requests) == 3


def test_free_models_finish_under_any_budget():
    write("tauglich.yaml", PRICED)
    with Server(word) as server:
        env = {**server.env, "VLLM_BASE_URL": server.url}
        models = ["-m", "paid", "-m", "vllm/free"]
        result = run_json("run", *models, write("t.yaml", ECHO), "--budget", 0, env=env)
    assert [seen.model for seen in server.requests] == ["free"]
    assert (result["state"], result["cost_usd"]) == ("stopped", 0)


@given(
    cap=st.floats(0, 10),
    jobs=st.lists(st.tuples(st.floats(0.01, 2), st.floats(0, 1), st.booleans()), max_size=40),
)
def test_spending_never_passes_the_cap_while_costs_stay_within_their_estimates(cap, jobs):
    budget, in_flight = Budget(cap), []
    for estimate, share, lands in jobs:
        reservation = budget.reserve("model", estimate)
        if reservation is not None and budget.cover(reservation, estimate):
            in_flight.append((reservation, estimate * share))
        while lands and in_flight:
            reservation, cost = in_flight.pop()
            budget.charge(reservation, cost, estimate)
            budget.release(reservation)
    assert budget.spent + sum(cost for _, cost in in_flight) <= cap + 1e-6


def test_an_unknown_cost_uses_up_its_estimate_and_makes_the_sum_unknown():
    budget = Budget(1.0)
    reservation = budget.reserve("model", 0.6)
    budget.charge(reservation, None, 0.6)
    budget.release(reservation)
    assert budget.spent is None
    assert budget.reserve("model", 0.6) is None


def test_estimates_that_stood_in_for_unknown_costs_are_not_granted_again_by_a_resume():
    write("tauglich.yaml", PRICED)
    arguments = ["-m", "paid", write("t.yaml", ECHO), "--repeats", 50]
    with Server(lambda seen: Say(word(seen), usage=None)) as server:
        first = run_json("run", *arguments, "--budget", 0.005, env=server.env)
        paid_for = len(server.requests)
        tauglich("resume", env=server.env)
    assert (first["state"], first["cost_usd"]) == ("stopped", None)
    assert 0 < paid_for == len(server.requests)


def test_free_judges_grade_what_was_paid_for_although_the_budget_stops_the_rest():
    write("tauglich.yaml", PRICED)
    arguments = ["-m", "paid", "--judge", "vllm/a", "--judge", "vllm/b", write("p.yaml", PACK)]
    with Server(Say("Hello.", cost=0.1)) as paid, Server(grade(4)) as free:
        env = {**paid.env, "VLLM_BASE_URL": free.url}
        assert run_json("run", *arguments, "--budget", 0.15, env=env)["state"] == "stopped"
    assert [seen.model for seen in paid.requests + free.requests] == ["x", "a", "b"]
