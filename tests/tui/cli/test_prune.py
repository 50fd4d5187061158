import json
import os
import pty
import subprocess
from pathlib import Path

from tauglich.engine.store import layout
from tests.support.agents import edit
from tests.support.cli import COMMAND, tauglich
from tests.support.projects import COUNT, counter, run_json, write
from tests.support.pruning import files_of, ran
from tests.support.server import Server


def test_it_shows_what_would_go_and_removes_nothing_unasked(home):
    old, new = ran(home, "fail", "fail", case="1"), ran(home, "pass", case="2")
    files = files_of(home / "runs")
    assert "older than 30 days" in tauglich("prune", "--yes").stdout
    asked = tauglich("prune", "--older-than", "0")
    assert asked.returncode == 2 and "Add --yes" in asked.stderr
    assert old.run_id in asked.stdout and "a cell of the matrix" in asked.stdout
    assert tauglich("prune", "--json").returncode == 2
    plan = json.loads(tauglich("prune", old.run_id, new.run_id, "--dry-run", "--json").stdout)
    (removed,), (kept,) = plan["removed"], plan["kept"]
    size = sum(map(len, files_of(old.folder).values()))
    assert (removed["run_id"], removed["attempts"], removed["bytes"]) == (old.run_id, 2, size)
    assert (kept["run_id"], kept["why"]) == (new.run_id, "cell")
    assert files_of(home / "runs") == files


def test_a_run_that_is_needed_by_the_time_of_the_answer_stays(home):
    back, old, _ = (ran(home, "fail", case=case) for case in "123")
    terminal, inner = pty.openpty()
    command = [*COMMAND, "prune", "--older-than", "0"]
    with subprocess.Popen(command, stdin=inner, stdout=inner, stderr=inner) as process:
        os.close(inner)

        def read_until(text, shown=b""):
            while text not in shown:
                shown += os.read(terminal, 4096)
            return shown.decode()

        assert "Remove 2 runs with 2 attempts" in read_until(b"[y/N]")
        ran(home, "pass", case="1")
        os.write(terminal, b"y\n")
        assert f"{back.run_id} stays after all" in read_until(b"Removed 1 run")
    os.close(terminal)
    assert process.returncode == 0 and not old.folder.exists()
    assert len(layout.run_ids(home)) == 3  # The third is no longer current, but was not shown.


def test_nothing_is_graded_kept_or_shown_from_a_pruned_transcript(home):
    write("t.yaml", COUNT.replace('"3"', "three"))
    with Server(counter) as server:

        def run():
            return run_json("run", "-m", "openai/x", "t.yaml", env=server.env)["attempts"][0]

        old = run()
        layout.set_excluded(home, old["run_id"], True)
        assert (
            "Removed 1 transcript" in tauglich("prune", old["run_id"], "--transcripts", "-y").stdout
        )
        layout.set_excluded(home, old["run_id"], False)
        run()
    edit("t.yaml", "three", '"3"')
    results = run_json("regrade")["attempts"]
    assert [(each["state"], each["verdict"]) for each in results] == [("left_alone", "fail")] * 2
    assert "removed its transcript" in results[0]["reason"] and "its pool" in results[1]["reason"]
    said = "transcript was removed by `tauglich prune`"
    assert said in tauglich("show", old["attempt_id"]).stdout
    assert said in tauglich("keep", old["attempt_id"]).stderr
    tauglich("export", "-o", "report.html")
    assert said in Path("report.html").read_text()
