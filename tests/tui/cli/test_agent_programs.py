"""An agent program in the commands that take a model."""

import os
import signal
import threading
from pathlib import Path

import pytest

from tauglich.engine.analysis.suspects import find_suspects
from tauglich.engine.store.history import History
from tests.support.agents import edit
from tests.support.cli import start, tauglich, wait_for
from tests.support.processes import needs_proc, processes
from tests.support.programs import LOOK, RELAY, careful, unstreamed, write_project
from tests.support.projects import run_json, verdicts, write
from tests.support.server import Say, Server

TRIAL = "own.trials.yaml"


@pytest.fixture
def server(monkeypatch):
    with Server(unstreamed(careful)) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        yield server


def test_a_program_that_spoils_the_answer_is_the_suspect_until_it_is_mended(server, home):
    write_project()
    edit("agent.py", 'print(reply["content"] or "")', 'print(reply["content"][:10])')
    done = tauglich("run", "-m", "main", "-m", "agent/own", TRIAL)
    assert done.returncode == 1
    assert "The program is the suspect in database:count" in done.stdout
    assert "main passes in tauglich's own loop, and fails in agent/own" in done.stdout
    for form in ("html", "markdown"):
        assert "The program is the suspect" in tauglich("export", "--format", form).stdout

    edit("agent.py", "[:10]", "")
    assert verdicts(run_json("rerun", "--failed")) == ["pass"]
    with History(home, shipped=None) as history:
        assert find_suspects(history) == []
        assert [(cell.model, cell.passed, cell.steps) for cell in history.matrix()] == [
            ("agent/own", 1, 2),
            ("main", 1, 2),
        ]


def test_unknown_steps_are_never_shown_as_a_number(home):
    write_project(play=f"{LOOK}; print(417)", env={}, model="")
    done = tauglich("run", "--agent", "own", TRIAL)
    assert (done.returncode, "steps unknown, cost unknown" in done.stdout) == (0, True)
    [first] = home.glob("runs/*")
    again = run_json("run", "--agent", "own", TRIAL)
    assert [cell["steps"] for cell in again["matrix"]] == [None]
    compared = tauglich("diff", first.name, again["run_id"])
    assert any(
        line.split() == ["steps", "?", "?", "unknown"] for line in compared.stdout.split("\n")
    )


def test_the_doctor_starts_it_once_and_the_gate_measures_it_until_it_changes(server):
    write("mine.py", 'def mine() -> int:\n    """Count."""\n    return 417\n')
    tools = {"tools": {"mine": {"python": "mine:mine", "trials": TRIAL}}}
    trial = {"setup": {}, "expect": [{"call": {}}]}
    play = "open('starts', 'a').write('x'); loop()"
    write_project(trial, "mine", play, config=tools)
    calling = Say(calls=[("mine", {})])
    server.handler = unstreamed(
        lambda s: calling if s.tools == ["mine"] and not s.step else careful(s)
    )
    for _ in range(2):
        [report] = run_json("gate")["agents"]
        assert (report["approval"]["outcome"], Path("starts").read_text()) == ("approved", "xx")
    assert report["approval"]["model"] == "agent/own"

    edit("agent.py", "env = os.environ", "import no_such_module")
    [report] = run_json("gate")["agents"]
    [finding] = report["doctor"]
    assert (report["approval"]["outcome"], report["runs"]) == ("not measured", [])
    assert (finding["kind"], finding["state"]) == ("program", "failed")
    assert "no_such_module" in finding["message"] and report["changes"] == [
        "the program or its model changed"
    ]


@needs_proc
def test_no_process_is_left_after_kill_9_and_resume_finishes(server, home):
    never = threading.Event()
    server.handler = unstreamed(lambda seen: Say("", hold=never))
    play = (
        "import signal, subprocess\nsignal.signal(signal.SIGTERM, signal.SIG_IGN)\n"
        "subprocess.Popen(['sleep', '600'], start_new_session=True)\nloop()"
    )
    write_project(play=play, env=RELAY | {"TAUGLICH_HOME": "${TAUGLICH_HOME}"})
    command = start("run", "--agent", "own", TRIAL)
    server.wait_for(1)
    with History(home, shipped=None) as history:
        [run] = history.runs()
    # The command, the worker, the supervisor, the program and its child.
    assert len(set(processes()) - {os.getpid()}) == 5
    wait_for(lambda: list(home.glob("runs/*/live/????????????????.json")))
    os.kill(run.pid, signal.SIGKILL)
    command.kill()
    command.communicate()
    wait_for(lambda: not set(processes()) - {os.getpid()})

    server.handler = unstreamed(careful)
    assert verdicts(run_json("resume")) == ["pass"]
    wait_for(lambda: not set(processes()) - {os.getpid()})
