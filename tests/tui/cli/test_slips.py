"""What people type when they have not read the manual."""

import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from tauglich.tui.cli import COMMANDS, cli
from tests.support.cli import COMMAND, tauglich
from tests.support.projects import COUNT, run_json, write


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["run", "-m", "reference/careful,reference/liar"], "its own -m"),
        (["run", "-m", "reference/careful", "reference/liar"], "its own -m"),
        (["run", "-m", "reference/careful", "gone/t.yaml"], "no such file"),
        (["run", "-m", "reference/careful", "--budget", "$5"], "not a valid number"),
        (["sql", "SELECT", "1"], "in quotes"),
        (["sql", "FROM runs", "--json"], "--format json"),
        (["help", "rum"], "Did you mean 'run'?"),
    ],
)
def test_a_slip_is_refused_with_its_fix(words, advice, home):
    done = tauglich(*words)
    assert done.returncode == 2 and advice in done.stderr
    assert not list(home.glob("runs/*"))


def test_help_works_as_a_word():
    assert tauglich("help").stdout == tauglich("--help").stdout
    assert tauglich("help", "stop").stdout == tauglich("stop", "--help").stdout


def test_a_runs_id_narrows_the_matrix_and_is_not_taken_for_an_attempt():
    run = run_json("run", "-m", "reference/careful", "database:read")["run_id"]
    assert '"suite": "database"' in tauglich("matrix", run, "--json").stdout
    assert "smollm2" not in tauglich("matrix", run).stdout
    done = tauglich("rerun", run[:8])
    assert done.returncode == 2 and f"rerun --failed {run}" in done.stderr


def test_a_dry_run_prints_only_the_documented_fields():
    plan = run_json("run", "-m", "reference/careful", "database", "--dry-run")
    assert list(plan) == ["run_id", "attempts", "estimates", "cost_usd", "warnings"]


def test_a_file_that_is_reached_twice_is_reported_once():
    write("tauglich.yaml", "tools: {database: {trials: t.yaml}}\n")
    done = tauglich("check", "tauglich.yaml", write("t.yaml", COUNT))
    assert done.stdout.count("database:count") == 1


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_under_the_output_is_not_a_failed_trial():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, "list"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 3
    assert done.stderr.startswith("Error: The output is incomplete")


def test_the_help_leads_with_a_few_commands_and_gives_each_one_line():
    lines = CliRunner().invoke(cli, ["--help"], terminal_width=78).output.splitlines()
    listed = [line.split(maxsplit=1) for line in lines if line.startswith("  ")]
    summaries = [[name, text] for section in COMMANDS.values() for name, text in section.items()]
    assert [line for line in listed if line in summaries] == summaries
    first_screen = {line.split()[0] for line in lines[:24] if line.strip()}
    assert {"demo", "run", "matrix", "show", "init", "doctor"} <= first_screen
