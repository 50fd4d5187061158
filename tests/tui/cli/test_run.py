import os
import stat
import subprocess
import sys

import pytest

from tests.support.cli import COMMAND, sql, tauglich
from tests.support.projects import COUNT, ECHO, counter, run_json, verdicts, word, write
from tests.support.server import Fail, Say, Server, closed_url


def test_a_passing_run_prints_each_result_and_the_matrix():
    with Server(counter) as server:
        done = tauglich("run", "-m", "openai/good", write("t.yaml", COUNT), env=server.env)
    assert done.returncode == 0
    first, *rest = done.stdout.splitlines()
    assert first.startswith("pass") and "database:count" in first and "2 steps" in first
    assert "1/1" in "\n".join(rest)
    assert sql("select tool, ok, step from tool_calls") == [
        {"tool": "database", "ok": True, "step": 1}
    ]
    assert sql("select steps, input_tokens, output_tokens, cost_usd from attempts") == [
        {"steps": 2, "input_tokens": 100, "output_tokens": 20, "cost_usd": None}
    ]


def test_a_claim_without_the_call_fails_and_show_says_why():
    with Server("There are 3.") as server:
        result = run_json("run", "-m", "openai/liar", write("t.yaml", COUNT), env=server.env)
    assert (result["exit_code"], verdicts(result)) == (1, ["fail"])
    shown = tauglich("show", result["attempts"][0]["attempt_id"][:6])
    assert shown.returncode == 0
    assert "There are 3." in shown.stdout and "query" in shown.stdout


def test_an_endpoint_that_is_down_gives_errors_and_the_other_model_finishes():
    with Server(word) as server:
        env = {**server.env, "VLLM_BASE_URL": closed_url()}
        models = ["-m", "vllm/down", "-m", "openai/up"]
        trials = write("t.yaml", ECHO)
        result = run_json("run", *models, trials, "--repeats", 8, "--retries", 0, env=env)
    assert result["exit_code"] == 3
    assert sql("select model, verdict, count(*) n from attempts group by all order by 1") == [
        {"model": "openai/up", "verdict": "pass", "n": 8},
        {"model": "vllm/down", "verdict": "error", "n": 8},
    ]
    cell = sql("select passed, total, unmeasured from matrix where model = 'vllm/down'")
    assert cell == [{"passed": 0, "total": 0, "unmeasured": 1}]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-m", "opnai/x"], "openai"),
        (["-m", "openrouter/x"], "OPENROUTER_API_KEY"),
        (["-m", "reference/carefull"], "careful"),
        (["databse"], "Did you mean 'database'"),
        (["database:nope"], "look-up-schema"),
        (["database", "--variant", "nope"], "variant"),
        (["missing.yaml"], "missing.yaml"),
        (["bad.yaml"], "bad.yaml:4"),
        (["buero", "--judge", "reference/careful"], "cannot judge"),
        (["database", "--budget", "1"], "needs a price"),
        (["database", "--budget", "nan"], "not a number"),
        (["database", "--repeats", "1000000000"], "at most"),
    ],
)
def test_bad_input_is_one_message_and_nothing_is_spent(arguments, message, home):
    write("bad.yaml", ECHO.replace("advice", "advise"))
    with Server("ok") as server:
        done = tauglich("run", "-m", "openai/x", *arguments, env=server.env)
    assert (done.returncode, done.stdout, server.requests) == (2, "", [])
    assert message in done.stderr
    assert not list(home.glob("runs/*"))


def test_selectors_may_be_shortened_and_never_run_a_trial_twice():
    result = run_json("run", "-m", "reference/careful", "data:look-up", "database:look-up-schema")
    assert [attempt["case_id"] for attempt in result["attempts"]] == ["look-up-schema"]


def test_a_tool_variant_has_its_own_row_and_the_same_seeds():
    run_json("run", "-m", "reference/careful", "filerw", "--variant", "none", "--variant", "uns")
    rows = sql("select variant from matrix where source = 'local' order by 1")
    assert rows == [{"variant": "none"}, {"variant": "unsorted"}]
    assert sql("select distinct count(distinct seed) n from attempts group by case_id") == [
        {"n": 1}
    ]


def test_a_dry_run_estimates_and_sends_nothing(home):
    write("tauglich.yaml", "models:\n  paid: {id: openai/x, price: {input: 1, output: 2}}\n")
    with Server("ok") as server:
        priced = run_json("run", "-m", "paid", "database", "--dry-run", env=server.env)
        mixed = tauglich("run", "-m", "paid", "-m", "openai/y", "--dry-run", env=server.env)
    [line] = priced["estimates"]
    tokens = line["input_tokens"] + 2 * line["output_tokens"]
    assert priced["cost_usd"] == pytest.approx(tokens / 1e6, rel=0.01)
    assert "estimated cost unknown" in mixed.stdout
    assert server.requests == [] and not list(home.glob("runs/*"))


def test_model_text_stays_text_in_plain_output():
    hostile = "[/bold]\x1b]0;title\x07\x1b[2J漢字\x9b" + "x" * 1_000_000
    trials = ECHO + "    limits: {max_tokens: 1000000}\n"
    with Server(Say(hostile)) as server:
        done = tauglich("run", "-m", "openai/x", write("t.yaml", trials), env=server.env)
    shown = tauglich("show", done.stdout.split()[1])
    assert "[/bold]" in shown.stdout and "漢字" in shown.stdout
    assert not {"\x1b", "\x07", "\x9b"} & set(done.stdout + done.stderr + shown.stdout)


def test_no_key_is_stored_or_shown_and_the_history_is_private(home):
    key = "sk-very-secret-0123456789"
    write(".env", f"OPENAI_API_KEY={key}\n")

    def echoing(seen):
        sent = seen.headers["authorization"]
        if seen.model == "refuses":
            return Fail(401, f"Incorrect key: {sent}")
        if seen.step == 0:
            return Say(sent, calls=[("database", {"action": "query", "sql": f"select '{key}'"})])
        return Say(sent, reasoning=sent)

    trials = write("t.yaml", COUNT)
    with Server(echoing) as server:
        runs = [
            tauglich("run", "-m", f"openai/{model}", trials, env=server.env)
            for model in ("repeats", "refuses")
        ]
    assert key in server.requests[0].headers["authorization"]
    shown = [tauglich("show", row["attempt_id"]) for row in sql("select attempt_id from attempts")]
    assert all(key not in done.stdout + done.stderr for done in runs + shown)
    for path in [home, *home.rglob("*")]:
        assert not stat.S_IMODE(path.stat().st_mode) & 0o077, path
        assert path.is_dir() or key.encode() not in path.read_bytes(), path


def test_on_one_stream_a_deviation_is_said_once(home):
    with Server('{"status": "beantwortet: siehe Plan", "plan": "Mein Bericht"}') as server:
        done = subprocess.run(
            [*COMMAND, "run", "-m", "openai/stray", "usage", "--sample", "1"],
            env=os.environ | server.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
    [line] = [line for line in done.stdout.splitlines() if "beantwortet" in line]
    assert line.startswith("WARNING deviated") and "openai/stray" in line


def test_a_deviation_is_loud(home):
    with Server('{"status": "beantwortet: siehe Plan", "plan": "Mein Bericht"}') as server:
        done = tauglich("run", "-m", "openai/stray", "usage", env=server.env)
    assert done.returncode == 1
    warnings = [line for line in done.stderr.splitlines() if line.startswith("WARNING")]
    assert len(warnings) == 4
    assert all("openai/stray" in line and "usage:" in line for line in warnings)
    assert "beantwortet" in warnings[0]
    assert next(home.glob("runs/*/worker.log")).read_text().count("WARNING") == 4
    assert sql("select distinct verdict from attempts") == [{"verdict": "deviated"}]


def test_the_scripted_demo_shows_the_controls():
    done = tauglich("demo", "--scripted")
    assert done.returncode == 1 and "(scripted)" in done.stdout
    rows = sql(
        "select model, sum(passed) = sum(total) as clean, sum(passed) > 0 as any, count(*) as tools"
        " from matrix where source = 'local' and model != 'reference/sloppy'"
        " group by 1 order by 1"
    )
    assert rows == [
        {"model": "reference/careful", "clean": True, "any": True, "tools": 5},
        {"model": "reference/liar", "clean": False, "any": False, "tools": 5},
    ]


def test_help_loads_nothing_heavy():
    script = (
        "import sys; from tauglich.tui.cli import cli; cli(['--help'], standalone_mode=False);"
        "assert not {'pydantic', 'httpx2', 'duckdb', 'textual', 'rich'} & set(sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "rerun" in done.stdout


def test_nothing_opens_a_dashboard_without_a_terminal():
    done = tauglich()
    assert done.returncode == 2 and "needs a terminal" in done.stderr
