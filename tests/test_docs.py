"""The manual's examples work, and its references agree with the code."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

import tauglich.engine
from tauglich.tui.cli import cli
from tests.support.cli import tauglich as run_tauglich
from tests.support.command_reference import command_reference
from tests.support.projects import write

CHECKOUT = Path(__file__).parent.parent
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    return [text for language, text in found if language in languages]


def command_lines(page):
    for text in blocks(page, "sh", "console"):
        for line in text.splitlines():
            if line.removeprefix("$ ").startswith("tauglich "):
                words = shlex.split(line.removeprefix("$ "), comments=True)[1:]
                yield words[: next((i for i, w in enumerate(words) if w[0] in "|>&"), None)]


@each_page
def test_every_command_line_parses(page):
    for words in filter(None, command_lines(page)):
        root = click.Context(cli)
        command = cli.get_command(root, words[0])
        assert command is not None, words
        command.make_parser(click.Context(command, root)).parse_args(words[1:])


@each_page
def test_every_named_file_is_accepted(page):
    """A block is a whole file if it opens with its name. Later files may need earlier ones."""
    for text in blocks(page, "yaml", "python"):
        if named := re.match(r"# ([\w./-]+\.(?:yaml|py))\n", text):
            write(named[1], text)
            if named[1].endswith(".yaml"):
                assert loads(Path(named[1]).absolute()), text


def loads(path):
    from tauglich.engine.config.load import load_config_file
    from tauglich.engine.files.documents import load_yaml
    from tauglich.engine.files.kinds import file_kind
    from tauglich.engine.packs.labels import LabelFile
    from tauglich.engine.trials.catalog import load_trials

    return {
        "configuration": load_config_file,
        "trials": load_trials,
        "pack": tauglich.engine.load_pack,
        "labels": lambda path: load_yaml(path, LabelFile),
    }[file_kind(path)](path)


@pytest.mark.parametrize("name", ["trials.md", "deviation.md", "packs.md"])
def test_the_example_of_each_format_passes_check(name):
    text = blocks(CHECKOUT / "docs" / name, "yaml")[0]
    done = run_tauglich("check", write(text.split()[1], text))
    assert done.returncode == 0, done.stderr


@each_page
def test_every_python_example_runs(page):
    for text in blocks(page, "python"):
        if not re.match(r"# \S+\.py\n", text):
            done = subprocess.run([sys.executable, "-c", text], capture_output=True, text=True)
            assert done.returncode == 0, done.stderr


def test_the_walk_through_a_run_works():
    codes = [run_tauglich(*words).returncode for words in command_lines(CHECKOUT / "docs/runs.md")]
    assert codes == [0, 1, 0, 1]


@each_page
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page_and_ci_calls_its_test_command():
    readme = PAGES[0].read_text()
    assert all(f"(docs/{page.name})" in readme for page in (CHECKOUT / "docs").glob("*.md"))
    [command] = [line for line in readme.splitlines() if "pytest" in line]
    assert command in (CHECKOUT / ".ci/run").read_text()


def test_the_command_reference_is_current():
    page = (CHECKOUT / "docs/commands.md").read_text()
    assert page.endswith(command_reference()), "run: python -m tests.support.command_reference"


def test_the_public_api_is_the_documented_one():
    page = (CHECKOUT / "docs/architecture.md").read_text()
    table = page.split("## The public API")[1].split("\n## ")[0]
    names = [re.findall(r"`(\w+)", row.split("|")[1]) for row in re.findall(r"^\|.*", table, re.M)]
    assert sorted(name for row in names for name in row) == sorted(tauglich.engine.__all__)
    assert all(getattr(tauglich.engine, name) for name in tauglich.engine.__all__)
