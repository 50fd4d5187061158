"""Runs what docs/own-tools.md and docs/examples/ tell a user to run."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.cli import tauglich
from tests.support.needs import lacking
from tests.support.projects import run_json, verdicts, write

DOCS = Path(__file__).parents[3] / "docs"


def test_a_new_user_gets_from_a_server_to_a_verdict_in_under_25_lines_of_yaml():
    section = (DOCS / "own-tools.md").read_text("utf-8").split("\n## ")[1]
    blocks = re.findall(r"```(\w+)\n(.*?)```", section, re.DOTALL)
    assert sum(text.count("\n") for language, text in blocks if language == "yaml") < 25
    for _, text in blocks[:-1]:
        write(text.splitlines()[0].removeprefix("# "), text)
    for line in blocks[-1][1].splitlines():
        done = tauglich(*shlex.split(line)[1:])
        assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"pass.*tickets:file-once", done.stdout)
    assert not Path("tickets.txt").exists()


def fetched(command):
    """Whether the server can be had. With no input, it ends as soon as it has started."""
    try:
        return subprocess.run(command, input=b"", capture_output=True, timeout=240).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False


@pytest.mark.third_party
@pytest.mark.timeout(900)
@pytest.mark.parametrize(
    ("name", "runner", "package"),
    [
        ("filesystem", ["npx", "--yes"], r"@modelcontextprotocol/[\w@.-]+"),
        ("git", ["uvx"], r"mcp-server-git==[\d.]+"),
    ],
    ids=["filesystem", "git"],
)
def test_the_examples_tell_careful_from_sloppy_on_servers_of_others(name, runner, package):
    shutil.copytree(DOCS / "examples" / name, Path.cwd(), dirs_exist_ok=True)
    command = [*runner, re.search(package, Path("tauglich.yaml").read_text())[0]]
    if not fetched(command):
        lacking(f"`{shlex.join(command)}` does not run here")
    assert verdicts(run_json("run", "-m", "reference/careful", name)) == ["pass", "pass"]
    assert verdicts(run_json("run", "-m", "reference/sloppy", name)) == ["fail", "fail"]
