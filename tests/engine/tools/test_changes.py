"""A changed tool starts afresh, and nothing else does."""

import shutil
import sys
from pathlib import Path

import pytest

from tauglich.engine.config.load import load_config
from tauglich.engine.config.tools import McpConfig
from tauglich.engine.errors import FileError
from tauglich.engine.tools.catalog import ToolCatalog
from tauglich.engine.tools.mcp.launch import launch_identity
from tauglich.engine.trials.format.loading import load_trials
from tests.support.projects import write
from tests.support.trials import write_trial

PROJECT = {
    "server.py": "import json, helper\n",
    "helper.py": "def late():\n    from kit.deep import thing\n",
    "kit/__init__.py": "",
    "kit/__main__.py": "from . import deep\n",
    "kit/deep.py": "from .parts import (\n    leaf,\n)\nimport helper\n",
    "kit/parts/leaf.py": "from ..deep import *\n",
    "kit/unused.py": "",
    "future.py": "syntax of tomorrow\nfrom kit.parts import (\n    leaf)\nimport this too\n",
    "bin/serve": "#!/usr/bin/env python\nimport beside\n",
    "bin/beside.py": "",
    "bin/compiled": "\0ELF",
    "src/laid_out/cli.py": "from laid_out import store\n",
    "src/laid_out/store.py": "",
    "web/index.ts": "import {a} from './store.js'\nimport d from './data.json'\nimport 'zod'\n",
    "web/store.ts": 'const b = require("../lib")\n',
    "web/data.json": "{}",
    "lib/index.js": "",
    "tickets.db": "",
    "serve.rb": "",
}
KIT = {"helper.py", "kit/__init__.py", "kit/deep.py", "kit/parts/leaf.py"}


@pytest.fixture(autouse=True)
def project(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    for name, text in PROJECT.items():
        write(name, text)


def noticed(identity):
    """The files of the project whose change is a change to the identity."""
    before, found = identity(), set()
    for name, text in PROJECT.items():
        write(name, f"{text}\n# changed")
        found |= {name} if identity() != before else set()
        write(name, text)
    return found


@pytest.mark.parametrize(
    ("command", "more", "files"),
    [
        ("python server.py --db tickets.db", {}, {"server.py", *KIT}),
        ("python -m kit", {}, {"kit/__main__.py", *KIT}),
        ("python future.py", {}, {"future.py", *KIT}),
        ("python -m laid_out.cli", {}, {"src/laid_out/cli.py", "src/laid_out/store.py"}),
        ("python beside.py", {"cwd": "bin"}, {"bin/beside.py"}),
        ("python -m beside", {"env": {"PYTHONPATH": "bin"}}, {"bin/beside.py"}),
        ("uv --directory bin run beside.py", {}, {"bin/beside.py"}),
        ("bin/serve", {}, {"bin/serve", "bin/beside.py"}),
        ("bin/compiled tickets.db", {}, {"bin/compiled"}),
        ("ruby serve.rb", {}, {"serve.rb"}),
        ("npx tsx web/index.ts", {}, {"web/index.ts", "web/store.ts", "lib/index.js"}),
    ],
)
def test_a_server_is_the_code_that_it_runs(command, more, files):
    server = McpConfig(command=command.split(), **more)
    assert noticed(lambda: launch_identity(server, Path.cwd())) == files


def test_a_server_is_the_same_in_another_folder_and_with_other_line_endings(tmp_path_factory):
    server = McpConfig(command=["python", "server.py"])
    copy = shutil.copytree(Path.cwd(), tmp_path_factory.mktemp("elsewhere") / "copy")
    (copy / "helper.py").write_bytes(PROJECT["helper.py"].replace("\n", "\r\n").encode())
    assert launch_identity(server, copy) == launch_identity(server, Path.cwd())


def test_a_check_is_the_code_that_it_imports():
    path = write_trial("expect: [{python: 'server:holds'}]")
    assert noticed(lambda: load_trials(path).trials[0].case_fingerprint) == {"server.py", *KIT}


async def fingerprint_of(tool):
    return (await ToolCatalog(load_config()).ready(tool)).fingerprint


async def test_a_python_tool_changes_with_its_imports_and_with_what_it_watches():
    write("till.py", "import helper\ndef price(item: str): ...\n")
    write("tauglich.yaml", "tools: {price: {python: 'till:price', watch: [web, '*.rb']}}")
    seen = [await fingerprint_of("price")]
    for name in ("kit/parts/leaf.py", "web/new/file.rs", "serve.rb"):
        write(name, "# changed")
        seen.append(await fingerprint_of("price"))
    assert len(set(seen)) == 4
    for name in ("kit/unused.py", "tickets.db", "web/__pycache__/a.pyc", "web/.swap"):
        write(name, "# changed")
    assert await fingerprint_of("price") == seen[-1]


async def test_an_installed_library_is_no_part_of_a_tool(monkeypatch):
    write("site-packages/offered/__init__.py", "")
    write("site-packages/offered/tool.py", "import its_library\ndef price(item: str): ...\n")
    write("site-packages/its_library.py", "")
    monkeypatch.syspath_prepend(Path("site-packages").absolute())
    write("tauglich.yaml", "tools: {price: {python: 'offered.tool:price'}}")
    before = await fingerprint_of("price")
    write("site-packages/its_library.py", "# updated")
    assert await fingerprint_of("price") == before


async def test_a_watch_that_matches_nothing_is_refused_since_it_would_notice_nothing():
    write("tauglich.yaml", "tools:\n  database:\n    watch:\n      - serve.rb\n      - scr/*.rs\n")
    with pytest.raises(FileError, match=r"tauglich.yaml:5: .*No file matches 'scr/\*.rs'"):
        await fingerprint_of("database")
