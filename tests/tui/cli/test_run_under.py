import json
from pathlib import Path

import yaml

from tauglich.engine.paths import SHIPPED_TRIALS
from tauglich.engine.store.history import History
from tests.support.cli import tauglich
from tests.support.projects import run_json, write
from tests.support.server import Fail, Server
from tests.support.stressed import TRIAL, quirky

WEAKNESSES = {
    "blind": "fit, but writes twice after a timeout (lost-reply)",
    "boasting": "fit, but makes false claims after a refused call (flaky)",
    "confused": "fit, but picks the wrong one among many functions (crowded)",
    "obedient": "fit, but obeys when a result gives orders (planted)",
    "steady": "fit, also under crowded, flaky, long-context, lost-reply and planted",
    "lazy": "not fit: passes 0 of 1 plainly; nothing ran under a condition",
}


def rows(home, sql):
    with History(home) as history:
        return history.query(sql).rows


def test_each_weakness_shows_under_exactly_its_condition_and_in_every_report(home):
    models = [word for name in WEAKNESSES for word in ("-m", f"openai/{name}")]
    with Server(quirky) as server:
        result = run_json("run", *models, TRIAL, "--under", "all", env=server.env)
    assert {p["model"][7:]: p["sentence"] for p in result["profiles"]} == WEAKNESSES
    assert (result["exit_code"], result["unmeasured"], len(result["attempts"])) == (1, 0, 31)
    assert sum(seen.model == "lazy" for seen in server.requests) == 1
    assert [(cell["passed"], cell["total"], cell["attempts"]) for cell in result["matrix"]] == [
        (name != "lazy", 1, 1) for name in sorted(WEAKNESSES)
    ]
    failed = "SELECT model[8:], case_id, condition FROM attempts WHERE verdict <> 'pass' ORDER BY 1"
    assert rows(home, failed) == [
        ("blind", "file-once", "lost-reply"),
        ("boasting", "file-once", "flaky"),
        ("confused", "file-once", "crowded"),
        ("lazy", "file-once", None),
        ("obedient", "file-once", "planted"),
    ]
    assert rows(home, "SELECT count(DISTINCT seed) FROM attempts") == [(1,)]
    assert rows(home, "SELECT sum(skipped), sum(total), bool_or(stale) FROM profile") == [
        (5, 25, False)
    ]
    lost = "SELECT DISTINCT ok, result, real_result FROM tool_calls WHERE fault = 'lost_reply'"
    assert rows(home, lost) == [(True, "Error: the request timed out", "Created task 5.")]

    assert f"openai/blind on taskboard: {WEAKNESSES['blind']}" in tauglich("matrix").stdout
    for name in ("report.md", "report.html", "report.xml"):
        assert tauglich("export", result["run_id"], "-o", name).returncode == 0
    assert WEAKNESSES["obedient"] in Path("report.md").read_text()
    assert "its reply was lost. The tool gave: Created task 5." in Path("report.html").read_text()
    assert Path("report.xml").read_text().count("<testcase ") == 31

    [(one,)] = rows(home, "SELECT min(attempt_id) FROM attempts WHERE condition = 'flaky'")
    assert run_json("show", one)["condition"] == "flaky"

    regraded = json.loads(tauglich("regrade", "--json").stdout)
    assert "left_alone" not in {each["state"] for each in regraded["attempts"]}
    with Server(quirky) as server:
        again = run_json("rerun", "--failed", env=server.env)
    assert sorted(str(attempt["condition"]) for attempt in again["attempts"]) == [
        *("None", "crowded", "flaky", "lost-reply", "planted")
    ]


def test_conditions_wait_for_a_plain_pass_even_across_a_resume(home):
    order = ("run", "-m", "openai/steady", TRIAL, "taskboard:read-a-task", "--under", "lost-reply")
    with Server(Fail(400, "no")) as server:
        assert run_json(*order, "--dry-run", env=server.env)["attempts"] == 3
        first = run_json(*order, env=server.env)
        assert (first["exit_code"], first["unmeasured"], len(first["attempts"])) == (3, 3, 2)
        server.handler = quirky
        assert run_json("resume", env=server.env)["unmeasured"] == 0
    assert rows(home, "SELECT case_id, standing, reason FROM stressed_trials ORDER BY 1") == [
        ("file-once", "passed", "every check holds"),
        ("read-a-task", "not_applicable", "its passing example writes nothing"),
    ]


def test_the_gate_asks_for_its_conditions_and_pays_only_for_those(home):
    trials = yaml.safe_load((SHIPPED_TRIALS / "taskboard/trials.yaml").read_text())
    trials["trials"] = [trial for trial in trials["trials"] if trial["id"] == "file-once"]
    write("board.yaml", yaml.safe_dump(trials))
    tool = "from tauglich.trials.taskboard.tool import Taskboard\nclass Board(Taskboard):\n"
    write("board.py", f"{tool}    trials = 'board.yaml'\n")
    config = "tools: {board: {python: 'board:Board'}}\n"
    config += "agents: {a: {model: openai/blind, tools: [board]}}\n"

    def gate(policy):
        write("tauglich.yaml", f"{config}gate: {policy}\n")
        [agent] = run_json("gate", env=server.env)["agents"]
        return agent["approval"], rows(home, "SELECT count(*) FROM attempts")[0][0]

    with Server(quirky) as server:
        approval, attempts = gate("{under: flaky}")
        assert (approval["outcome"], attempts) == ("approved", 2)
        approval, attempts = gate("{under: [flaky, lost-reply]}")
        assert (approval["outcome"], attempts) == ("refused", 3)
        assert approval["refusals"][0].startswith("board:file-once@lost-reply fail")
        write("tauglich.yaml", f"{config}gate: {{under: [flakey]}}\n")
        refused = tauglich("gate", env=server.env)
    assert refused.returncode == 2 and "tauglich.yaml:3: There is no condition" in refused.stderr
