import os
import signal
import threading

from tests.support.cli import sql, start, tauglich, wait_for
from tests.support.projects import COUNT, ECHO, counter, run_json, word, write
from tests.support.server import Fail, Say, Server

PRICED = "models:\n  paid: {id: openai/x, price: {input: 1000, output: 1000}}\n"


def stalls_after(answers):
    never = threading.Event()
    return lambda seen: Say(word(seen), hold=never if seen.number > answers else None)


def test_ctrl_c_stops_cleanly_and_resume_does_only_the_rest():
    arguments = ["-m", "openai/x", write("t.yaml", ECHO), "--repeats", 6, "--concurrency", 1]
    with Server(stalls_after(2)) as server:
        process = start("run", *arguments, env=server.env)
        server.wait_for(3)
        assert process.stdout.readline().startswith("pass")
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate()
        [run] = sql("select run_id, state from runs")
        assert (process.returncode, run["state"]) == (130, "stopped")
        assert f"tauglich resume {run['run_id']}" in errors
        server.handler = word
        result = run_json("resume", env=server.env)
    assert (result["run_id"], result["state"], result["exit_code"]) == (
        run["run_id"],
        "finished",
        0,
    )
    assert sorted(attempt["repeat"] for attempt in result["attempts"]) == [1, 2, 3, 4, 5, 6]
    assert (len(server.requests), server.peak) == (7, 2)  # The stalled request is still open.


def test_a_detached_run_can_be_watched_and_stopped_but_not_resumed_while_it_runs():
    with Server(stalls_after(0)) as server:
        trials = write("t.yaml", ECHO)
        run_id = tauglich(
            "run", "-m", "openai/x", trials, "--detach", env=server.env
        ).stdout.strip()
        server.wait_for(1)
        assert sql("select run_id, state from runs") == [{"run_id": run_id, "state": "running"}]
        refused = tauglich("resume", env=server.env)
        assert refused.returncode == 2 and "still going" in refused.stderr
        watcher = start("attach")
        assert tauglich("stop").returncode == 0
        _, errors = watcher.communicate()
    assert watcher.returncode == 3 and "1 not measured" in errors
    assert sql("select state from runs") == [{"state": "stopped"}]


def test_a_stop_keeps_a_proven_failure_and_the_cost_of_what_it_cut_short():
    write("tauglich.yaml", PRICED)
    never = threading.Event()

    def behave(seen):
        if seen.step:
            return Say("3", hold=never)
        if seen.number == 1:
            return Say(calls=[("database", {"action": "execute", "sql": "delete from t"})])
        return counter(seen)

    with Server(behave) as server:
        trials = write("t.yaml", COUNT)
        tauglich("run", "-m", "paid", trials, "--repeats", 2, "--detach", env=server.env)
        server.wait_for(4)
        tauglich("stop")
    # Each attempt had one step at $0.06, and the request that was cut off is estimated.
    [kept] = sql("select verdict, cost_usd from attempts")
    [run] = sql("select cost_usd from runs")
    assert kept["verdict"] == "fail"
    assert kept["cost_usd"] > 0.06 and run["cost_usd"] - kept["cost_usd"] > 0.06


def test_a_broke_endpoint_stops_early_and_the_run_can_be_resumed():
    broke = Fail(429, {"error": {"code": "insufficient_quota", "message": "No money."}})
    with Server(broke) as server:
        trials = write("t.yaml", ECHO)
        first = run_json("run", "-m", "openai/x", trials, "--repeats", 20, env=server.env)
        assert first["exit_code"] == 3 and len(server.requests) <= 2
        server.handler = word
        assert run_json("resume", env=server.env)["exit_code"] == 0
    assert sql("select passed, unmeasured from matrix where source = 'local'") == [
        {"passed": 1, "unmeasured": 0}
    ]


def test_resume_refuses_changed_definitions_and_says_which():
    write("tauglich.yaml", PRICED)
    with Server(Fail(500)) as server:
        run_json("run", "-m", "paid", write("t.yaml", ECHO), "--retries", 0, env=server.env)
        write("t.yaml", ECHO.replace("Say the", "Shout the"))
        trial = tauglich("resume", env=server.env)
        write("t.yaml", ECHO)
        write("tauglich.yaml", PRICED.replace("price", "temperature: 1, price"))
        model = tauglich("resume", env=server.env)
    assert trial.returncode == 2 and "the trial database:echo" in trial.stderr
    assert model.returncode == 2 and "settings of paid changed" in model.stderr
    assert len(server.requests) == 1


def test_a_killed_worker_shows_as_died():
    with Server(stalls_after(1)) as server:
        trials = write("t.yaml", ECHO)
        arguments = ["-m", "openai/x", trials, "--repeats", 2, "--concurrency", 1]
        process = start("run", *arguments, env=server.env)
        server.wait_for(2)
        os.kill(wait_for(lambda: sql("select pid from runs"))[0]["pid"], signal.SIGKILL)
        _, errors = process.communicate()
    assert process.returncode == 3 and "died" in errors and "tauglich resume" in errors
    assert sql("select state from runs") == [{"state": "died"}]
