from pathlib import Path

import pytest

from tauglich.engine import Function
from tauglich.engine.config.load import load_config
from tauglich.engine.project.starter import starter_trial
from tauglich.engine.trials.catalog import load_trials
from tests.support.cli import tauglich
from tests.support.projects import write

SHOP = 'def stock(article: str, size: int, colour: str = "") -> int:\n    return 3\n'


def test_init_writes_a_configuration_that_loads_and_never_overwrites_it():
    assert tauglich("init").returncode == 0
    config = load_config()
    assert (list(config.agents), config.warnings) == (["reporter"], [])
    first_line = Path("tauglich.yaml").read_text().splitlines()[0]
    assert first_line.startswith("# yaml-language-server: $schema=file://")

    write("tauglich.yaml", "# mine")
    again = tauglich("init")
    assert (again.returncode, Path("tauglich.yaml").read_text()) == (2, "# mine")
    assert "exists already" in again.stderr


@pytest.mark.parametrize(
    ("keys", "file"), [("", "stock.trials.yaml"), (", trials: t/mine.yaml", "t/mine.yaml")]
)
def test_init_of_a_tool_writes_a_trial_that_passes_its_check(keys, file):
    write("shop.py", SHOP)
    write("tauglich.yaml", f"tools: {{stock: {{python: 'shop:stock'{keys}}}}}")
    done = tauglich("init", "stock")
    assert f"Wrote {file}. Replace each FILL IN" in done.stdout
    assert "stock(article, size, colour?)" in Path(file).read_text()
    text = Path(file).read_text().replace("FILL IN: a fact from the call's result", "3")
    write(file, text.replace("FILL IN", "lamp"))
    checked = tauglich("check", "--strict", file)
    assert checked.returncode == 0, checked.stdout + checked.stderr


def test_a_starter_calls_a_function_that_reads_and_bars_those_that_write():
    functions = [Function(name, "", {}) for name in ("add", "show")]
    write("notes.yaml", starter_trial("notes", functions, reading=["show"]))
    (trial,) = load_trials(Path("notes.yaml")).trials
    assert trial.spec.expect[0].tool == "show"
    assert [call["tool"].equals for call in trial.spec.expect[-1].only_calls] == ["show"]


def test_init_of_an_unknown_tool_suggests_one():
    done = tauglich("init", "databse")
    assert (done.returncode, list(Path.cwd().iterdir())) == (2, [])
    assert "Did you mean 'database'?" in done.stderr


def test_whatever_a_server_calls_things_the_starter_loads():
    schema = {"properties": {"a: b": {"enum": ["no"]}}, "required": ["a: b"]}
    odd = Function("files.read #1", "Reads.\nexpect: \x1b[2J", schema)
    write("odd.yaml", starter_trial("odd", [odd]))
    (trial,) = load_trials(Path("odd.yaml")).trials
    assert trial.spec.examples[0].calls == [[{"tool": odd.name, "arguments": {"a: b": "no"}}]]
