from tests.support.cli import sql, tauglich
from tests.support.projects import ECHO, run_json, verdicts, word, write
from tests.support.server import Server

CELL = "select passed, flaky, total from matrix where source = 'local'"


def fail_once(server):
    result = run_json("run", "-m", "openai/x", write("t.yaml", ECHO), env=server.env)
    assert verdicts(result) == ["fail"]
    server.handler = word
    return result["attempts"][0]


def test_luck_cannot_turn_a_cell_green_but_fresh_starts_over():
    with Server("no") as server:
        old = fail_once(server)
        new = run_json("rerun", old["attempt_id"][:8], env=server.env)
        assert verdicts(new) == ["pass"] and new["run_id"] != old["run_id"]
        assert new["attempts"][0]["rerun_of"] == old["attempt_id"]
        assert sql(CELL) == [{"passed": 0, "flaky": 1, "total": 1}]
        run_json("run", "-m", "openai/x", "t.yaml", "--fresh", env=server.env)
    assert sql(CELL) == [{"passed": 1, "flaky": 0, "total": 1}]


def test_a_changed_trial_takes_over_the_cell_from_any_folder(monkeypatch, tmp_path):
    with Server("no") as server:
        fail_once(server)
        write("t.yaml", ECHO.replace("Say the", "Please say the"))
        assert sql("select stale from matrix where source = 'local'") == [{"stale": True}]
        monkeypatch.chdir(tmp_path)
        run_json("rerun", "--failed", env=server.env)
    assert server.requests[-1].prompt.startswith("Please")
    assert sql(CELL) == [{"passed": 1, "flaky": 0, "total": 1}]
    assert sql("select stale from matrix where source = 'local'") == [{"stale": False}]


def test_only_the_failed_repeats_run_again_and_meet_the_same_values():
    with Server(lambda seen: "no" if seen.number == 3 else word(seen)) as server:
        trials = write("t.yaml", ECHO)
        run_json("run", "-m", "openai/x", trials, "--repeats", 4, env=server.env)
        run_json("rerun", "--failed", env=server.env)
        again = tauglich("rerun", "--failed", env=server.env)
    words = [word(seen) for seen in server.requests]
    assert len(set(words)) == 4 and words[4:] == [words[2]]
    assert again.returncode == 0 and "Nothing failed" in again.stderr


def test_a_trial_that_is_gone_is_named():
    with Server("no") as server:
        old = fail_once(server)
        write("t.yaml", ECHO.replace("id: echo", "id: echo-2"))
        done = tauglich("rerun", old["attempt_id"], env=server.env)
    assert done.returncode == 2 and "database:echo is no longer in" in done.stderr


def test_an_excluded_run_stays_in_the_history_but_leaves_the_matrix():
    with Server("no") as server:
        old = fail_once(server)
        run_json("rerun", "--failed", env=server.env)
    assert tauglich("exclude", old["run_id"][:8]).returncode == 0
    assert sql(CELL) == [{"passed": 1, "flaky": 0, "total": 1}]
    assert len(sql("from attempts")) == 2
    tauglich("exclude", old["run_id"], "--undo")
    assert sql(CELL) == [{"passed": 0, "flaky": 1, "total": 1}]
