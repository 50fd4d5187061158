"""Real pytest runs. They load the plugin by name, so it need not be installed."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

from tauglich.engine.store.history import History
from tests.support.projects import write
from tests.support.server import Fail, Server

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
PLUGIN = PROJECT["entry-points"]["pytest11"]["tauglich"]
TRIALS = "tool: database\ntrials:\n" + "".join(
    f"  - {{id: {name}, task: Say {name}., no_call_needed: true, tags: [{tag}],"
    f" expect: [{{answer: {{contains: {name}}}}}]}}\n"
    for name, tag in [("apple", "fruit"), ("pear", "fruit"), ("plum", "fruit"), ("leek", "green")]
)


def pytest_run(*arguments, env=None):
    own = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    return subprocess.run(
        [sys.executable, "-m", "pytest", "-p", PLUGIN, "-rA", *arguments],
        env={**own, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", **(env or {})},
        capture_output=True,
        text=True,
    )


def greengrocer(seen):
    return Fail(400) if "plum" in seen.prompt else "An apple\x1b[2J a day."


def test_without_a_flag_nothing_is_collected_or_imported():
    write("shop.trials.yaml", TRIALS)
    heavy = "('tauglich.engine', 'tauglich.tui.pytest_plugin.', 'msgspec', 'rich', 'pydantic')"
    loaded = f"[name for name in sys.modules if name.startswith({heavy})]"
    write("test_own.py", f"import sys\ndef test_own():\n    assert not {loaded}\n")
    done = pytest_run()
    assert done.returncode == 0 and "collected 1 item" in done.stdout, done.stdout


def test_the_selected_trials_are_one_run_with_passes_failures_and_errors(home):
    write("shop.trials.yaml", TRIALS)
    with Server(greengrocer) as server:
        done = pytest_run("--tauglich-model", "openai/x", "-k", "fruit", env=server.env)
    assert "1 failed, 1 passed, 1 deselected, 1 error" in done.stdout, done.stdout + done.stderr
    assert "FAILED shop.trials.yaml::pear" in done.stdout
    assert "ERROR shop.trials.yaml::plum" in done.stdout and "not measured: " in done.stdout
    assert "Say pear." in done.stdout and " a day." in done.stdout and "\x1b[2J" not in done.stdout
    assert not any("leek" in seen.prompt for seen in server.requests)
    with History(home) as history:
        assert [run.planned for run in history.runs()] == [3]


def test_the_workers_of_xdist_share_one_run():
    file = write("shop.trials.yaml", TRIALS)
    chosen = [f"{file}::apple", f"{file}::leek", "-p", "xdist.plugin", "-n", "2"]
    with Server(lambda seen: seen.prompt) as server:
        done = pytest_run("--tauglich-model", "openai/x", *chosen, env=server.env)
    assert "2 passed" in done.stdout and len(server.requests) == 2, done.stdout + done.stderr


def test_nothing_is_spent_unless_tests_are_run():
    write("shop.trials.yaml", TRIALS)
    with Server(greengrocer) as server:
        listed = pytest_run("--tauglich-model=openai/x", "--collect-only", "-q", env=server.env)
        unknown = pytest_run("--tauglich-agent=nobody", env=server.env)
        write("bad.trials.yaml", "tool: database\ntrials: [{id: a, tsak: b}]\n")
        broken = pytest_run("--tauglich-model=openai/x", env=server.env)
    assert listed.returncode == 0 and "shop.trials.yaml::leek" in listed.stdout
    assert unknown.returncode == 4 and "There is no agent 'nobody'" in unknown.stderr
    assert broken.returncode == 2 and "bad.trials.yaml:2" in broken.stdout
    assert "Traceback" not in broken.stdout and not server.requests
