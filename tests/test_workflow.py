"""The GitHub Actions workflow that the manual offers."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import yaml

from tests.support.agents import able, edit, purpose, write_shop
from tests.support.cli import COMMAND, tauglich
from tests.support.needs import need_program
from tests.support.repositories import commit, git
from tests.support.server import Server

WORKFLOW = Path(__file__).parents[1] / "docs" / "examples" / "github-workflow.yml"


def test_actionlint_accepts_it():
    need_program("actionlint")
    done = subprocess.run(["actionlint", WORKFLOW], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def run_step(name, env):
    steps = yaml.safe_load(WORKFLOW.read_text())["jobs"]["gate"]["steps"]
    [script] = [step["run"] for step in steps if step.get("name") == name]
    installed = f'tauglich() {{ {shlex.join(COMMAND)} "$@"; }}\n'
    env = {**os.environ, **env, "GITHUB_STEP_SUMMARY": "summary.md"}
    return subprocess.run(["bash", "-e", "-c", installed + script], env=env).returncode


def test_a_refusal_fails_the_build_is_reported_and_costs_the_next_build_nothing():
    need_program("jq")
    write_shop()
    with Server(lambda seen: "No." if purpose(seen) == "count" else able(seen)) as server:
        assert (run_step("Gate", server.env), run_step("Report", server.env)) == (1, 0)
        assert Path("junit.xml").read_text().count("<failure") == 1
        summary = Path("summary.md").read_text()
        assert "clerk: ✗ refused" in summary
        assert Path("results.md").read_text() in summary
        sent = len(server.requests)
        assert (run_step("Gate", server.env), len(server.requests)) == (1, sent)
    assert json.loads(Path("gate.json").read_text())["agents"][0]["runs"] == []


def test_a_pull_request_gets_its_diff_and_loses_it_with_the_change():
    def build():
        commit()
        tauglich("gate", env=env)
        assert run_step("Compare with the base branch", env) == 0
        return Path("diff.md").read_text()

    write_shop()
    Path(".gitignore").write_text("*.md\n__pycache__\n")
    git("init", "-b", "main")
    commit()
    with Server(lambda seen: "@all" if " now " in seen.prompt else able(seen)) as server:
        tauglich("gate", env=server.env)
        git("checkout", "--detach")
        env = server.env | {"GITHUB_HEAD_REF": "fix", "GITHUB_BASE_REF": "main"}
        edit("stock.trials.yaml", "Do recount for", "Do recount now for")
        edit("tiny.yaml", "Greet me.", "Greet us.")
        comment = build()
        assert comment.startswith("## tauglich: ❌ 1 regressed, 1 unchanged\n")
        assert "| `stock:recount` |" in comment and "HEAD · fix@" in comment
        assert "100% clear → 100% clear  +0.0 points" in comment
        assert comment in Path("summary.md").read_text()
        edit("stock.trials.yaml", "Do recount now for", "Do recount for")
        assert build().startswith("## tauglich: ✅ 2 unchanged\n")
    assert "2 attempts" in tauglich("diff", "main", "fix").stdout
    assert "1 fixed" in tauglich("diff", "HEAD~1", "HEAD").stdout
