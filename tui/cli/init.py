import os
import shlex
from pathlib import Path

import click

from tauglich.engine.config.settings import Config
from tauglich.engine.errors import FileError, InputError
from tauglich.tui.cli.output import note, say, show, warn


@click.command("init")
@click.argument("tool", required=False)
@click.option(
    "--from",
    "source",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="An MCP client's configuration, whose servers are added, or a transcript, which becomes "
    "a trial. TOOL picks a server, or names the transcript's tool.",
)
@click.option(
    "--conversation",
    type=click.IntRange(min=1),
    metavar="N",
    help="Which of a transcript's conversations. Default: the first with a finding.",
)
def command(tool: str | None, source: Path | None, conversation: int | None) -> None:
    """Write a tauglich.yaml here or, for TOOL, a starter trial from its schema.

    With --from, it takes the servers from an MCP client's configuration, or makes a trial of a
    transcript. Nothing is overwritten: only --from touches a file that exists, and only adds to it.
    """
    if source is not None:
        _take_over(source, tool, conversation)
    elif conversation is not None:
        raise InputError("--conversation is for a transcript. Name it with --from FILE.")
    elif tool is None:
        _write_configuration()
    else:
        _write_trial(tool)


def _take_over(source: Path, tool: str | None, conversation: int | None) -> None:
    from tauglich.engine.authoring.client_files import read_servers
    from tauglich.engine.authoring.servers import import_servers
    from tauglich.engine.config.load import load_config

    config = load_config()
    servers = read_servers(source)
    if servers is None:
        _keep_transcript(source, config, tool, conversation)
        return
    done = import_servers(servers, config, tool)
    if done.tools:
        say(f"Added {', '.join(done.tools)} to {os.path.relpath(done.path)}.")
    for text in done.notes:
        note(text)
    for text in (*map(str, config.warnings), *done.warnings):
        warn(text)
    for name in list(done.tools)[:1]:
        say(f'Give a model a task: tauglich try {shlex.quote(name)} -m MODEL "TASK"')


def _keep_transcript(source: Path, config: Config, tool: str | None, number: int | None) -> None:
    import asyncio

    from tauglich.engine.authoring.from_transcript import from_transcript
    from tauglich.tui.display.kept import kept_lines

    try:
        written = asyncio.run(from_transcript(source, config, tool, number))
    except FileError as error:
        if "known transcript" not in str(error):
            raise
        other = "A client's configuration has its servers under `mcpServers` or `servers`."
        raise InputError(f"{error} {other}") from None
    show(*kept_lines(written))


def _write_configuration() -> None:
    from tauglich.engine.authoring.files import create
    from tauglich.engine.config.settings import CONFIG_NAME
    from tauglich.engine.project.starter import starter_configuration

    create(Path(CONFIG_NAME), starter_configuration())
    say(f"Wrote {CONFIG_NAME}. Name your models and tools in it, then run: tauglich doctor")


def _write_trial(tool: str) -> None:
    import asyncio

    from tauglich.engine.authoring.files import create
    from tauglich.engine.config.load import load_config
    from tauglich.engine.project.starter import starter_trial
    from tauglich.engine.tools.catalog import ToolCatalog
    from tauglich.engine.tools.python_tool import usual_trial_file
    from tauglich.engine.trials.format.schema import TO_FILL_IN

    config = load_config()
    for warning in config.warnings:
        warn(str(warning))
    ready = asyncio.run(ToolCatalog(config).ready(tool))
    if not ready.functions:
        raise InputError(f"{tool} is a suite, which offers no function. Add trials to its file.")
    reading = [name for name, hints in ready.tool.annotations.items() if hints.get("readOnlyHint")]
    entry = config.tools.get(tool)
    usual = usual_trial_file(tool, config.folder)
    named = [config.folder / file for file in entry.trial_files] if entry else []
    missing = next((file for file in named if not file.exists()), None)
    path = Path(os.path.relpath(missing or usual))
    create(path, starter_trial(tool, ready.functions, reading))
    say(f"Wrote {path}. Replace each {TO_FILL_IN} in it, then run:")
    say(f"  tauglich check --strict {shlex.quote(str(path))}")
    if entry is None or (named and missing is None):
        say(
            f"To run it with the tool's other trials, name it in tauglich.yaml: tools.{tool}.trials"
        )
