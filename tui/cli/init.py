from pathlib import Path

import click

from tauglich.engine.errors import InputError
from tauglich.tui.cli.output import say, warn


@click.command("init")
@click.argument("tool", required=False)
def command(tool: str | None) -> None:
    """Write a tauglich.yaml here or, for TOOL, a starter trial from its schema.

    No file is ever overwritten.
    """
    if tool is None:
        _write_configuration()
    else:
        _write_trial(tool)


def _write_configuration() -> None:
    from tauglich.engine.config.settings import CONFIG_NAME
    from tauglich.engine.project.starter import starter_configuration

    _create(Path(CONFIG_NAME), starter_configuration())
    say(f"Wrote {CONFIG_NAME}. Name your models and tools in it, then run: tauglich doctor")


def _write_trial(tool: str) -> None:
    import asyncio
    import os
    import shlex

    from tauglich.engine.config.load import load_config
    from tauglich.engine.project.starter import starter_trial
    from tauglich.engine.tools.catalog import ToolCatalog
    from tauglich.engine.tools.python_tool import usual_trial_file
    from tauglich.engine.trials.format.schema import TO_FILL_IN

    config = load_config()
    for warning in config.warnings:
        warn(str(warning))
    ready = asyncio.run(ToolCatalog(config).ready(tool))
    reading = [name for name, hints in ready.tool.annotations.items() if hints.get("readOnlyHint")]
    entry = config.tools.get(tool)
    usual = usual_trial_file(tool, config.folder)
    named = [config.folder / file for file in entry.trial_files] if entry else []
    missing = next((file for file in named if not file.exists()), None)
    path = Path(os.path.relpath(missing or usual))
    _create(path, starter_trial(tool, ready.functions, reading))
    say(f"Wrote {path}. Replace each {TO_FILL_IN} in it, then run:")
    say(f"  tauglich check --strict {shlex.quote(str(path))}")
    if entry is None or (named and missing is None):
        say(
            f"To run it with the tool's other trials, name it in tauglich.yaml: tools.{tool}.trials"
        )


def _create(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise InputError(f"{path} exists already. Edit it, or move it away first.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
