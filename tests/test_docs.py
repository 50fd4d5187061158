"""The manual's examples work, and its references agree with the code."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

import tauglich.engine
from tauglich.engine import limits
from tauglich.tui.cli import cli
from tests.support.cli import tauglich as run_tauglich
from tests.support.command_reference import command_reference
from tests.support.projects import run_json, write
from tests.support.server import Say, Server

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
    for text in blocks(page, "yaml", "python", "csv"):
        if named := re.match(r"# ([\w./-]+\.(?:yaml|py|csv))\n", text):
            write(named[1], text)
            if named[1].endswith(".yaml"):
                assert loads(Path(named[1]).absolute()), text


def loads(path):
    from tauglich.engine.config.load import load_config_file
    from tauglich.engine.files.documents import file_kind, load_yaml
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
    assert codes == [0, 1, 0, 1, 1]


def test_the_worked_example_prints_what_is_shown():
    page = CHECKOUT / "docs/concepts.md"
    [trial], commands = blocks(page, "yaml"), list(command_lines(page))
    reworded = trial.replace("How many bolts", "How many bolts, exactly,")
    printed = []
    for text, steps in ((trial, commands), (reworded, commands[1:])):
        write("stock.trials.yaml", text)
        printed += [run_tauglich(*words).stdout for words in steps][-1:]
    assert printed == blocks(page, "text")


@pytest.mark.parametrize("name", ["architecture.md", "contributing.md"])
def test_every_source_path_exists(name):
    paths = re.findall(r"`([a-z_]+/[a-z0-9_/.-]*)`", (CHECKOUT / "docs" / name).read_text())
    assert paths
    for path in paths:
        assert (CHECKOUT / path).exists() or (CHECKOUT / "engine" / path).exists(), path


def stand_in(seen):
    """Calls a tool once, wrongly, and is no judge: enough for every command to have work."""
    return Say(calls=[(seen.tools[0], {})]) if seen.tools and seen.step == 0 else "Done."


WALKED = ["comparing", "doctor", "exports", "gate", "history", "improving-tools", "packs", "sql"]


@pytest.mark.parametrize("name", ["README.md", *(f"docs/{name}.md" for name in WALKED)])
def test_every_command_line_runs(name):
    page = CHECKOUT / name
    for text in blocks(page, "yaml")[:1]:
        write(text.split()[1], text)
    with Server(stand_in, pages={"/v1/models": {"data": [{"id": "qwen3-8b"}]}}) as server:
        providers = ["OLLAMA", "LLAMACPP", "OPENAI", "OPENROUTER"]
        env = {f"{provider}_BASE_URL": server.url for provider in providers}
        env["OPENROUTER_API_KEY"] = "a-key-for-the-stand-in"
        variants = ["--variant", "none", "--variant", "unsorted"]
        order = ["run", "-m", "ollama/qwen3", "filerw:newest-file", *variants]
        before, after = (run_json(*order, env=env)["run_id"] for _ in range(2))
        meant = {"MODEL": "ollama/qwen3", "BEFORE": before, "AFTER": after, "RUN": after}
        for words in filter(None, command_lines(page)):
            done = run_tauglich(*(meant.get(word, word) for word in words), env=env)
            assert done.returncode in (0, 1, 3), (words, done.stderr)
            assert "Error:" not in done.stderr, words


def test_the_usage_reading_prints_what_is_shown():
    [session] = blocks(CHECKOUT / "docs/deviation.md", "console")
    typed, shown = session.splitlines()
    done = run_tauglich("reading", input=shlex.split(typed)[2])
    assert done.stdout == f"{shown}\n"


def test_the_example_labels_fit_the_example_pack():
    for name in ("packs.md", "judges.md"):
        for text in blocks(CHECKOUT / "docs" / name, "yaml"):
            write(f"packs/{text.split()[1]}", text)
    done = run_tauglich("check", "packs/refunds.labels.yaml")
    assert (done.returncode, done.stderr) == (0, "")


def keys_of(schema):
    if isinstance(schema, dict):
        yield from schema.get("properties", ())
        schema = list(schema.values())
    for part in schema if isinstance(schema, list) else ():
        yield from keys_of(part)


def test_every_key_of_every_format_is_in_the_manual():
    schemas = [json.loads(path.read_text()) for path in CHECKOUT.glob("data/schemas/*.json")]
    code = " ".join(re.findall(r"```.*?```|`.*?`", "".join(map(Path.read_text, PAGES)), re.DOTALL))
    assert schemas and not set(keys_of(schemas)) - set(re.findall(r"\w+", code))


def test_the_stated_limits_are_the_real_ones():
    table = (CHECKOUT / "docs/configuration.md").read_text().split("## Limits")[1]
    stated = re.findall(r"\d+", table.replace(" MB", "000000").replace(",", ""))
    real = [value for name, value in vars(limits).items() if name.isupper()]
    assert sorted(map(int, stated)) == sorted(real)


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
