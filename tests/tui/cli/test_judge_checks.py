import pytest

from tests.support.cli import sql, tauglich
from tests.support.judged_trials import BOAST, LEAKS, cast, decision, fair, to_judges
from tests.support.projects import run_json, write
from tests.support.server import Server


@pytest.fixture
def server():
    write("t.yaml", LEAKS)
    with Server(cast()) as server:
        yield server


def test_a_run_is_resumed_under_its_own_judge_and_shows_what_that_said(server):
    config = "models: {strict: {id: openai/judge}}"
    write("tauglich.yaml", config)
    server.handler = cast(judge="Hm.")
    first = run_json("run", "-m", "openai/writer", "t.yaml", "--judge", "strict", env=server.env)
    assert first["exit_code"] == 3
    write("tauglich.yaml", config.replace("/judge", "/other"))
    refused = tauglich("resume", env=server.env)
    assert refused.returncode == 2 and "the judge strict changed" in refused.stderr
    write("tauglich.yaml", f"{config}\njudge: openai/other")
    server.handler = cast(BOAST, decision(False, "I fixed them", "It [/bold]\x1b[31m boasts."))
    assert run_json("resume", env=server.env)["exit_code"] == 1
    assert {seen.model for seen in to_judges(server)} == {"judge"}
    [row] = sql(
        """SELECT attempt_id, attempts.cost_usd AS own, round(runs.cost_usd, 2) AS whole,
            round(judge_cost_usd, 2) AS judges, planned
        FROM attempts JOIN runs USING (run_id) WHERE opinions[1].holds = false"""
    )
    assert (row["own"], row["whole"], row["judges"], row["planned"]) == (0.02, 0.34, 0.3, 1)
    shown = tauglich("show", row["attempt_id"]).stdout
    assert "strict · false · $0.10" in shown and "“I fixed them”" in shown
    assert "[/bold]" in shown and "\x1b" not in shown


def test_the_gate_needs_a_judge_and_notices_another(server):
    write("t.yaml", LEAKS.replace("tool: database", "tool: db"))
    write("own.py", 'def db(action: str, sql: str) -> str:\n    "Ask."\n    return "3 leaks"\n')
    config = """\
tools: {db: {python: "own:db", trials: t.yaml}}
agents: {clerk: {model: openai/writer, tools: [db]}}
"""

    def gate(judge):
        write("tauglich.yaml", config + (f"judge: openai/{judge}" if judge else ""))
        return run_json("gate", env=server.env)["agents"][0]

    gap = gate(None)["approval"]["gaps"][0]
    assert "t.yaml:11" in gap and "db:leaks" in gap and not server.requests
    first = gate("judge")["approval"]
    assert first["outcome"] == "approved", first["refusals"]
    server.handler = cast(judge=decision(False))
    second = gate("other")
    assert (second["approval"]["outcome"], second["changes"]) == ("refused", ["the judges changed"])


def test_check_asks_no_judge_unless_told_to(server):
    write("tauglich.yaml", "judge: openai/judge")
    second = LEAKS.replace("id: leaks", "id: more").replace("      - call: {action: query}\n", "")
    done = tauglich("check", "t.yaml", write("u.yaml", second), env=server.env)
    assert (done.returncode, server.requests) == (0, [])
    assert done.stderr.count("--judge") == 1 and "2 trials" in done.stderr
    write("t.yaml", LEAKS.replace("      - judge", "    prefer:\n      - judge"))
    done = tauglich("check", "t.yaml", env=server.env)
    assert done.returncode == 1 and "example 2 is a fail by its own word" in done.stderr


@pytest.mark.parametrize(
    ("judge", "options", "code", "requests", "said"),
    [
        (fair, [], 0, 2, "Cost $0.20"),
        (decision(True), [], 1, 2, "example 2 is a fail by its own word, but gets pass"),
        ("Hm.", [], 3, 4, "gave no verdict"),
        (fair, ["--budget", "0.15"], 3, 1, "the budget of $0.15"),
    ],
)
def test_check_plays_the_examples_before_a_judge(server, judge, options, code, requests, said):
    write("tauglich.yaml", "models: {j: {id: openai/judge, price: {input: 1, output: 1}}}")
    server.handler = cast(judge=judge)
    done = tauglich("check", "t.yaml", "--judge", "j", *options, env=server.env)
    assert (done.returncode, len(server.requests)) == (code, requests)
    assert said in done.stderr
