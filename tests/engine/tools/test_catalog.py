import os
import shutil
import sys
from pathlib import Path

import pytest

from tauglich.engine import InputError, World
from tauglich.engine.config.load import load_config
from tauglich.engine.config.secrets import known_secrets
from tauglich.engine.project.starter import starter_trial
from tauglich.engine.tools.catalog import ToolCatalog
from tauglich.engine.trials.catalog import TrialCatalog
from tests.support.projects import write

SERVER = Path(__file__).parents[2] / "support" / "mcp_server.py"
TRIAL = "tool: %s\ntrials: [{id: mine, task: Go., expect: [{call: {}}]}]"
GREET = 'def greet(name: str, word: str = "Hi") -> str:\n    "Greets."\n    return word + name\n'


def catalog(tools):
    write("tauglich.yaml", f"tools:\n  {tools}")
    return TrialCatalog(ToolCatalog(load_config()))


@pytest.fixture(autouse=True)
def _own_import_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


async def test_a_python_tool_has_its_trials_and_variants():
    write("greetings.py", GREET)
    write("hello.trials.yaml", TRIAL % "hello")
    tools = catalog(
        "hello: {python: 'greetings:greet', timeout: 5, variants:"
        " {formal: {options: {word: Dear}, description: Greets formally.}}}"
    )
    (case,) = await tools.cases("hello", variant="formal")
    (ready,) = case.toolbox.tools
    assert (ready.functions[0].description, ready.tool.timeout) == ("Greets formally.", 5)
    assert await ready.tool.call(World(), "hello", {"name": "!"}) == "Dear!"
    assert ready.fingerprint != (await tools.tools.ready("hello")).fingerprint
    assert tools.warnings == []


async def test_a_quick_edit_is_seen_and_leaves_no_bytecode():
    write("quick/__init__.py", "")
    write("quick/words.py", "")
    seen = []
    for word in ("Hi", "Ho"):
        write("quick/tools.py", "import quick.words\n" + GREET.replace("Hi", word))
        os.utime("quick/tools.py", (0, 0))
        (function,) = (
            await catalog("hello: {python: 'quick.tools:greet'}").tools.ready("hello")
        ).functions
        seen.append(function.parameters["properties"]["word"]["default"])
    assert seen == ["Hi", "Ho"]
    assert not Path("quick/__pycache__").exists()


async def test_a_broken_tool_names_its_line_and_troubles_no_other():
    tools = catalog("hello: {python: 'gone:greet'}")
    assert await tools.cases("usage")
    with pytest.raises(InputError, match=r"tauglich.yaml:2: The tool hello .*gone"):
        await tools.tools.ready("hello")


async def test_an_installed_tool_brings_its_trials(monkeypatch):
    write("site/installed_greetings.py", GREET)
    write("site/hello.trials.yaml", TRIAL % "hello")
    write("site/greetings-1.dist-info/METADATA", "Name: greetings\nVersion: 1\n")
    points = "[tauglich.tools]\nhello = installed_greetings:greet\nusage = gone:greet\n"
    write("site/greetings-1.dist-info/entry_points.txt", points)
    monkeypatch.syspath_prepend(Path("site").absolute())
    tools = TrialCatalog(ToolCatalog(load_config()))
    assert [case.info.case_id for case in await tools.cases("hello")] == ["mine"]
    assert len(await tools.cases("usage")) == 7


async def test_an_entry_can_add_to_a_built_in():
    write("more.yaml", TRIAL % "usage")
    tools = catalog("usage: {trials: more.yaml, variants: {a: {descriptions: {get_usage: Get.}}}}")
    assert len(await tools.cases("usage")) == 8
    assert ((await tools.tools.ready("usage", "a")).functions)[1].description == "Get."


async def test_a_variant_can_change_a_server_and_a_fingerprint_is_stable():
    shutil.copy(SERVER, "server.py")
    entry = (
        "bare: {mcp: {command: [python, server.py, '{world}']},"
        " variants: {few: {mcp: {functions: [echo]}}}}"
    )
    tools = catalog(entry)
    assert [function.name for function in (await tools.tools.ready("bare", "few")).functions] == [
        "echo"
    ]
    assert (await tools.tools.ready("bare", "few")).fingerprint == (
        await catalog(entry).tools.ready("bare", "few")
    ).fingerprint


async def test_a_tool_without_a_throwaway_world_is_announced_once_it_is_used():
    source = "from tauglich.engine import Tool\nclass Live(Tool):\n    shared_state = True\n"
    write("live_tool.py", source)
    write("live.trials.yaml", TRIAL % "live")
    tools = catalog("live: {python: 'live_tool:Live'}")
    await tools.cases("usage")
    assert tools.warnings == []
    await tools.cases("live")
    await tools.cases("live")
    (warning,) = tools.warnings
    assert "live has no throwaway world" in warning.message


def test_the_keys_of_servers_are_secrets_and_paths_are_not(monkeypatch):
    monkeypatch.setenv("TICKET_LOGIN", "from-the-environment")
    monkeypatch.setenv("PLACE", str(Path.cwd()))
    catalog(
        "a: {mcp: {command: [a, '${PLACE}'], env: {LOGIN: '${TICKET_LOGIN}', MODE: careful}}}\n"
        "  b: {mcp: {url: 'http://localhost/mcp', headers: {Authorization: Bearer written-out}}}"
    )
    assert set(known_secrets(load_config())) == {"from-the-environment", "written-out"}


@pytest.mark.parametrize(
    ("entry", "fix"),
    [
        ("{mcp: {}}", "either a `command` or a `url`"),
        ("{mcp: {command: python server.py}}", "as a list"),
        ("{mcp: {url: 'localhost:8000'}}", "like http://"),
        ("{mcp: {command: [a], headers: {A: b}}}", "use `env`"),
        ("{mcp: {url: 'http://localhost', env: {A: b}}}", "use `headers`"),
        ("{mcp: {command: [a]}, python: 'a:b'}", "either `mcp` or `python`"),
        ("{mcp: {command: [a]}, options: {a: 1}}", "takes no `options`"),
        ("{mcp: {command: [a]}, variants: {v: {mcp: {url: 'http://localhost'}}}}", "variant 'v'"),
        ("{python: tools.py}", "module:name"),
        ("{python: 'a:b', variants: {v: {mcp: {command: [a]}}}}", "Use `options`"),
        ("{variants: {none: {description: x}}}", "not 'none'"),
    ],
)
def test_an_entry_that_makes_no_sense_names_its_line_and_the_fix(entry, fix):
    with pytest.raises(InputError, match=f"tauglich.yaml:2: .*{fix}"):
        catalog(f"mine: {entry}")


async def test_a_starter_trial_that_is_not_filled_in_is_warned_of():
    catalog = TrialCatalog(ToolCatalog(load_config()))
    starter = write(
        "own.trials.yaml",
        starter_trial("webfetch", (await catalog.tools.ready("webfetch")).functions),
    )
    await catalog.cases("webfetch", file=Path(starter))
    (warning,) = catalog.warnings
    assert "Replace each FILL IN" in warning.message
