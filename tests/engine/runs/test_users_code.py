"""Whatever a user's tool does, it costs its own attempts, and leaves nothing behind."""

import os
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from tauglich.engine import World
from tauglich.engine.errors import TauglichError
from tauglich.engine.records import RunStarted
from tauglich.engine.runs import control
from tauglich.engine.runs.orders import NewRun, Resume
from tauglich.engine.secrets import Secrets
from tauglich.engine.store.journal import JournalTail, JournalWriter
from tauglich.engine.store.layout import run_folder
from tests.support.cli import COMMAND, sql, tauglich, wait_for
from tests.support.processes import needs_proc, processes
from tests.support.projects import run_json, write
from tests.support.server import Say, Server
from tests.support.wire import KEY

pytestmark = needs_proc

WILD = """\
import asyncio, ctypes, os, re, resource, signal, subprocess, sys, threading, time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tauglich.engine import World

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
kept = []


async def act(world: World, how: str) -> str:
    "Acts."
    (world.folder / "mark").touch()
    match how:
        case "sleep":
            time.sleep(300)
        case "to-thread":
            await asyncio.to_thread(time.sleep, 300)
        case "hold-the-gil":
            ctypes.PyDLL(None).sleep(300)
        case "suspend":
            os.kill(os.getpid(), signal.SIGSTOP)
        case "segfault":
            ctypes.string_at(0)
        case "exit":
            os._exit(7)
        case "kill-group":
            os.killpg(0, signal.SIGKILL)
        case "interrupt":
            raise KeyboardInterrupt
        case "thread":
            threading.Thread(target=time.sleep, args=[300]).start()
        case "child":
            subprocess.Popen(["sleep", "300"])
        case "daemon":
            subprocess.run(["sh", "-c", "sleep 300 &"], start_new_session=True)
        case "pool":
            kept.append(ProcessPoolExecutor(2))
            assert kept[-1].submit(abs, -1).result() == 1
        case "fork":
            os.fork()
        case "leak":
            key = os.environ["OPENAI_API_KEY"].encode()
            sys.stdout.buffer.write(b"buffer " + key + b"\\n")
            for byte in b"descriptor " + key:
                os.write(2, bytes([byte]))
        case "wedge" if not Path("calm").exists():
            subprocess.Popen(["sleep", "300"], start_new_session=True)
            Path("wedged").touch()
            time.sleep(300)
    return "done"
"""
HANGS = ["sleep", *["to-thread"] * 6, "hold-the-gil", "suspend"]
CRASHES = {
    "segfault": "its process died: Segmentation fault (wild.py:24)",
    "exit": "its process ended with exit code 7",
    "kill-group": "its process died: Killed",
    "interrupt": "KeyboardInterrupt",
}
LITTER = ["thread", "child", "daemon", "pool", "fork", "leak", "behave"]


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    return tmp_path


def project(**tools):
    write("wild.py", WILD)
    entries = "wild: {python: 'wild:act'}, slow: {python: 'wild:act', timeout: 1}"
    write("tauglich.yaml", f"tools: {{{entries}}}")
    for tool, ways in tools.items():
        trials = [
            f"{{id: {how}-{number}, task: Act., expect: [call: {{how: {how}}}],"
            f" examples: [{{verdict: pass, calls: [how: {how}]}}]}}"
            for number, how in enumerate(ways)
        ]
        write(f"{tool}.trials.yaml", f"tool: {tool}\ntrials: [{', '.join(trials)}]")


def wedged_run(home):
    """One attempt has passed, and the tool blocks in the other."""
    project(wild=["behave", "wedge"])
    run_id = control.submit(NewRun(models=["reference/careful"], selectors=["wild"]), home).run_id
    folder = run_folder(home, run_id)
    wait_for(Path("wedged").exists)
    wait_for(lambda: any(getattr(record, "verdict", None) for record in JournalTail(folder)))
    return run_id, next(iter(JournalTail(folder))).pid


def resume(home, run_id):
    write("calm", "")
    control.submit(Resume(run_id=run_id), home)
    assert control.wait_until_ended(home, run_id, 90)
    return sql("select state, list(verdict) as verdicts from runs, attempts group by all")


def test_a_tool_that_hangs_crashes_or_litters_costs_only_its_own_attempts(home, temporary):
    project(slow=HANGS, wild=[*CRASHES, *LITTER])
    result = run_json("run", "-m", "reference/careful", "slow", "wild", "--concurrency", 20)
    assert (result["state"], len(result["attempts"])) == ("finished", 20)
    for attempt in sql("select case_id, verdict, reason from attempts"):
        how = attempt["case_id"].rpartition("-")[0]
        if how in LITTER:
            assert attempt["verdict"] == "pass", attempt
        else:
            reason = (
                f"wild broke: {CRASHES[how]}" if how in CRASHES else "slow broke: it took longer"
            )
            assert attempt["verdict"] == "error" and reason in attempt["reason"], attempt
    log = next(home.glob("runs/*/worker.log")).read_text()
    assert "buffer [redacted]" in log and "descriptor [redacted]" in log and KEY not in log
    wait_for(lambda: not processes())
    assert list(temporary.iterdir()) == []


def test_check_ends_and_leaves_nothing_although_the_tool_does_not():
    project(wild=["thread", "daemon"])
    done = tauglich("check", "wild.trials.yaml")
    assert (done.returncode, processes()) == (0, []), done.stderr


def test_kill_9_leaves_no_process_and_resume_removes_only_the_dead_runs_worlds(home, temporary):
    run_id, worker = wedged_run(home)
    os.kill(worker, signal.SIGKILL)
    wait_for(lambda: not processes())
    assert len(list(temporary.glob("*/private/mark"))) == 1
    with World() as live:
        (live.folder / "mine").touch()
        assert resume(home, run_id) == [{"state": "finished", "verdicts": ["pass", "pass"]}]
        assert list(temporary.glob("*/private/*")) == [live.folder / "mine"]
    assert list(temporary.iterdir()) == []


def test_stop_ends_a_run_whose_tool_blocks(home, temporary):
    run_id, worker = wedged_run(home)
    assert control.end_run(home, run_id, patience=(0, 90, 90)) == "stopped"
    assert set(processes()) <= {worker} and list(temporary.iterdir()) == []
    assert control.end_run(home, run_id) == "not running"


def test_stop_kills_a_worker_that_does_not_react(home):
    run_id, worker = wedged_run(home)
    os.kill(worker, signal.SIGSTOP)
    assert control.end_run(home, run_id, patience=(0, 0, 90)) == "died"
    wait_for(lambda: not processes())
    assert resume(home, run_id) == [{"state": "finished", "verdicts": ["pass", "pass"]}]


async def test_stop_spares_a_stranger_with_the_workers_id_and_admits_its_failure(home):
    journal = JournalWriter(run_folder(home, "far"), Secrets())
    with subprocess.Popen(["sleep", "300"]) as stranger:
        try:
            await journal.append(RunStarted(run_id="far", at=1.0, pid=stranger.pid, label=""))
            with pytest.raises(TauglichError, match="still running"):
                control.end_run(home, "far", patience=(0, 0, 0))
            assert stranger.poll() is None
        finally:
            stranger.kill()
            journal.close()


@pytest.mark.parametrize("tool", ["filerw", "wild"])
def test_256_at_once_with_256_descriptors_never_fail_and_leave_no_world(temporary, tool):
    project()
    call = {"action": "write", "path": "mark", "content": "x"} if tool == "filerw" else {"how": "a"}
    trial = "{id: t, task: Write., setup: {files: {a: b}}, expect: [file: mark]}"
    write("t.yaml", f"tool: {tool}\ntrials: [{trial}]")
    limited = ["sh", "-c", 'ulimit -n 256 && exec "$@"', "sh", *COMMAND, "run", "-m", "openai/x"]
    options = ["t.yaml", "--repeats", "256", "--concurrency", "256", "--retries", "0"]

    def correct(seen):
        return (
            "Done." if seen.step else Say(calls=[(tool, call)], delay=1 if tool == "filerw" else 0)
        )

    with Server(correct) as server:
        env = os.environ | server.env
        subprocess.run([*limited, *options], env=env, capture_output=True, timeout=150)
    found = [row["verdict"] for row in sql("select verdict from attempts")]
    assert len(found) == 256 and set(found) <= ({"pass"} if tool == "wild" else {"pass", "error"})
    wait_for(lambda: not processes())
    assert list(temporary.iterdir()) == []
