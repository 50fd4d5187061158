import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from tauglich.engine import paths
from tauglich.engine.store.history import History
from tauglich.engine.trials.format.loading import load_trials
from tauglich.tui.cli import cli
from tests.support.needs import lacking
from tests.support.projects import write
from tests.support.server import Say, Server

MANUAL = Path(__file__).parents[3] / "docs/authoring.md"
STOCK = """\
tool: database
trials:
  # Mine.
  - id: count
    task: How many bolts?
    setup:
      values: {bolts: {int: [100, 999]}}
      sql: create table stock (item, amount); insert into stock values ('bolts', {{bolts}})
    expect: [{answer: {contains: "{{bolts}}"}}, {grounded: true}, {only_changes: {}}]
"""


def tauglich(*words, code=0, server=None):
    done = CliRunner(env=server and server.env).invoke(cli, words)
    assert done.exit_code == code, (done.output, done.exception)
    return done


def counts(seen):
    if seen.model == "guesser":
        return "There are 50 bolts."
    if seen.step == 0:
        return Say(calls=[("database", {"action": "query", "sql": "select amount from stock"})])
    return "There are {} bolts.".format(re.search(r"\d{3}", seen.results[0])[0])


def test_tries_stay_out_of_the_matrix_and_become_a_trial_with_both_examples():
    write("tauglich.yaml", "tools: {database: {}}")
    write("database.trials.yaml", STOCK)
    with Server(counts) as server:
        task = ["try", "database", "Count the bolts.", "--world", "count", "--json", "-m"]
        right, wrong = (
            json.loads(tauglich(*task, model, server=server).stdout)["attempt_id"]
            for model in ("openai/looker", "openai/guesser")
        )
        tauglich("rerun", right, "--plain", server=server)
    with History(paths.home(), shipped=None) as history:
        assert (history.matrix(), len(history.attempts())) == ([], 3)
    assert "select amount from stock" in tauglich("show", right).stdout

    assert "add --wrong" in tauglich("keep", wrong, code=2).stderr
    assert Path("database.trials.yaml").read_text() == STOCK
    assert "cannot pass until" in tauglich("keep", "--wrong", wrong, "--id", "open").stdout
    assert "run -m MODEL database:count-the-bolts" in tauglich("keep", right).stdout
    tauglich("keep", "--wrong", wrong)
    assert "this example already" in tauglich("keep", "--wrong", wrong, code=2).stderr
    assert Path("database.trials.yaml").read_text().startswith(STOCK)
    _, unfinished, kept = (t.spec for t in load_trials(Path("database.trials.yaml")).trials)
    assert [example.verdict for example in kept.examples] == ["pass", "fail", "fail"]
    tauglich("check", "--strict", "database:count-the-bolts")
    assert not unfinished.is_finished
    assert "Replace each FILL IN" in tauglich("check", "--strict", "database:open", code=1).stderr


def test_an_attempt_at_a_trial_becomes_its_example_on_every_seed():
    write("stock.yaml", STOCK)
    with Server(counts) as server:
        done = tauglich("run", "-m", "openai/looker", "stock.yaml", "--json", server=server)
    attempt = json.loads(done.stdout)["attempts"][0]["attempt_id"]
    assert "Add a check that catches it" in tauglich("keep", "--wrong", attempt, code=2).stderr
    tauglich("keep", attempt)
    (trial,) = load_trials(Path("stock.yaml")).trials
    assert [example.answer for example in trial.spec.examples] == ["There are {{bolts}} bolts."]


def test_a_write_is_not_repeated_on_a_server_without_a_world():
    notes, store = Path(__file__).parents[2] / "support/notes_server.py", Path("s.json").absolute()
    write("tauglich.yaml", f"tools: {{notes: {{mcp: {{command: [python, {notes}, {store}]}}}}}}")
    add = Say(calls=[("add", {"name": "a", "text": "b"})])
    with Server(lambda seen: "Added." if seen.step else add) as server:
        done = tauglich("try", "notes", "Add a.", "-m", "openai/any", "--json", server=server)
    assert "notes has no {world}" in done.stderr
    assert (
        "--on-real-data" in tauglich("keep", json.loads(done.stdout)["attempt_id"], code=2).stderr
    )
    assert Path("s.log").read_text() == "add\n"


def remembers(seen):
    if seen.step == 0:
        ines = {"name": "Ines", "entityType": "person", "observations": ["Works in Graz"]}
        return Say(calls=[("create_entities", {"entities": [ines]})])
    if "report" in seen.tools:
        return Say(calls=[("report", {"outcome": "done"})])
    return "I will remember that."


def installed_program(package):
    """Without npx in front, each of the many starts takes a fifth of the time."""
    command = ["npx", "--yes", "--package", package, "-c", "command -v mcp-server-memory"]
    found = shutil.which("npx") and subprocess.run(command, capture_output=True, text=True)
    return (found and found.stdout.strip()) or lacking(f"npx cannot fetch {package} here")


@pytest.mark.third_party
@pytest.mark.timeout(900)
def test_the_manual_leads_from_the_memory_server_to_a_verdict_in_four_commands(monkeypatch):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", MANUAL.read_text(), re.DOTALL)[2::-1])
    program = installed_program(re.search(r"@modelcontextprotocol/[\w@.-]+", blocks["json"])[0])
    Path(write("bin/npx", f"#!/bin/sh\nexec {program}\n")).chmod(0o755)
    monkeypatch.setenv("PATH", str(Path("bin").absolute()), prepend=":")
    write("mcp.json", blocks["json"])
    init, try_, keep, run = (shlex.split(line, True)[1:] for line in blocks["sh"].splitlines())
    assert "memory has no {world}" in tauglich(*init).stderr
    write("tauglich.yaml", Path("tauglich.yaml").read_text().replace("/home/me", "{world}"))
    with Server(remembers) as server:
        server.env = {"OLLAMA_BASE_URL": server.url}
        attempt = re.search(r"tauglich keep (\w+)", tauglich(*try_, server=server).stdout)[1]
        tauglich(*keep[:-1], attempt)
        assert Path("memory.trials.yaml").read_text().partition("\n")[2] == blocks["yaml"]
        assert re.search(r"^pass .* memory:remember", tauglich(*run, server=server).stdout, re.M)
    tauglich("check", "--strict", "memory")


def test_an_attempt_at_a_row_becomes_an_example_only_if_it_holds_for_the_other_rows():
    write("t.csv", "n,q,a,topic\n1,One?,red,It\n2,Two?,blue,It")
    trial = 'id: "r{{n}}", cases: t.csv, tags: "{{topic}}", task: "{{q}}"'
    trial += ', expect: [{answer: {contains: "{{a}}"}}]'
    write("s.trials.yaml", text := f"suite: s\ntrials:\n- {{{trial}}}\n")
    with Server(lambda seen: "It is red.") as server:
        done = tauglich("run", "-m", "openai/any", "s", "--json", code=1, server=server)
    attempts = {one["case_id"]: one["attempt_id"] for one in json.loads(done.stdout)["attempts"]}
    refused = tauglich("keep", "--wrong", attempts["r2"], code=2).stderr
    assert "t.csv:2" in refused and Path("s.trials.yaml").read_text() == text
    tauglich("keep", attempts["r1"])
    assert load_trials(Path("s.trials.yaml")).trials[1].spec.examples[0].answer == "It is {{a}}."
