import json
import signal
import subprocess
from functools import partial

import pytest

from tests.support.cli import COMMAND, sql, start, tauglich
from tests.support.dashboard import HOSTILE
from tests.support.histories import SyntheticRun
from tests.support.projects import ECHO, write
from tests.support.server import Server


def test_json_is_one_array_with_real_values(home):
    SyntheticRun(home).trial("m", "database", "t", "fail", cost_usd=None)
    [row] = sql("SELECT 1 AS a, 'nan'::DOUBLE AS a, 1.50 AS d, * FROM matrix WHERE model = 'm'")
    assert (row["a"], row["a_1"], row["d"], row["cost_usd"]) == (1, None, 1.5, None)
    assert row["failed_cases"] == ["t"]
    assert row["measured_at"].endswith("+00:00")


def test_a_query_can_come_from_standard_input_or_start_with_a_comment():
    query = "-- a note\nSELECT '=1+1' AS f, -2 AS n;"
    assert tauglich("sql", "-", "--format", "csv", input=query).stdout == "f,n\n'=1+1,-2\n"
    assert sql(query) == [{"f": "=1+1", "n": -2}]


@pytest.mark.parametrize(
    ("query", "message"),
    [("SELEC 1", "syntax error"), ("DELETE FROM attempts", "read-only"), (" ", "empty")],
)
def test_a_bad_query_is_bad_input(query, message):
    done = tauglich("sql", query)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_foreign_text_stays_text_in_every_format(home):
    answer = HOSTILE + "x" * 1_000_000
    SyntheticRun(home).trial("m", "database", "t", "pass", answer=answer)
    query = "SELECT answer, NULL AS nothing FROM attempts"
    table, csv, as_json = (
        tauglich("sql", query, "--format", form).stdout for form in ("table", "csv", "json")
    )
    assert not any("\x1b" in text or "\u202e" in text for text in (table, csv, as_json))
    assert "[/bold]" in table and "漢字" in table and "…  NULL" in table
    assert len(table) < 2000 < 1_000_000 < len(csv)
    assert json.loads(as_json)[0]["answer"] == answer


def test_stale_follows_the_trials_file():
    file = write("echo.trials.yaml", ECHO)
    with Server("No.") as server:
        tauglich("run", "-m", "openai/m", file, env=server.env)
    query = "SELECT stale FROM Matrix WHERE source = 'local'"
    assert sql(query) == [{"stale": False}]
    write(file, ECHO.replace("Say the", "Repeat the"))
    assert sql(query) == [{"stale": True}]


def test_ctrl_c_cancels_a_long_query():
    query = "SELECT sum(hash(range)) FROM range(1000000000000)" + " " * 200_000
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A shell starts a background job with Ctrl+C ignored, and children inherit that.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([*COMMAND, "sql", "-"], preexec_fn=heed, **pipes) as process:
        try:
            process.stdin.write(query)  # More than a pipe holds, so the command is reading now.
            process.stdin.close()
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(1.5)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
            assert "Traceback" not in process.stderr.read()
        finally:
            process.kill()


@pytest.mark.parametrize("form", ["csv", "json", "table"])
def test_rows_are_printed_as_they_come(form):
    with start("sql", "FROM range(1000000000000)", "--format", form) as endless:
        assert "20000" in next(line for line in endless.stdout if "20000" in line)
        endless.stdout.close()
        assert "Traceback" not in endless.stderr.read()


def test_a_fault_at_a_late_row_is_no_success():
    query = "SELECT if(range < 900000, range, error('too late')) FROM range(1000000)"
    done = tauglich("sql", query, "--format", "csv")
    assert (done.returncode, "too late" in done.stderr) == (2, True)
