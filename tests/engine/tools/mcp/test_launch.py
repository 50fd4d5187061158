import sys
from pathlib import Path

from tauglich.engine.config.tools import McpConfig
from tauglich.engine.tools.mcp.launch import plan_launch
from tests.support.projects import write


def command(words, **environment):
    return plan_launch(McpConfig(command=words), Path.cwd(), environment, Path.home()).command


def test_python_is_the_active_one_then_the_projects_then_our_own():
    assert command(["python"]) == [sys.executable]
    project = Path(write(".venv/bin/python", "")).absolute()
    assert command(["python3"]) == [str(project)]
    active = Path(write("other/bin/python", "")).absolute()
    assert command(["python"], VIRTUAL_ENV=str(active.parents[1])) == [str(active)]


def test_files_are_found_from_the_configurations_folder():
    Path(write("bin/serve", "")).chmod(0o700)
    write("rules.txt", "")
    here = Path.cwd()
    words = ["bin/serve", "--rules=rules.txt", "./bin", "bin", ".", "x" * 5000]
    assert command(words) == [
        f"{here}/bin/serve",
        f"--rules={here}/rules.txt",
        f"{here}/bin",
        *words[3:],
    ]
