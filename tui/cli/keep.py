import asyncio
from contextlib import closing

import click

from tauglich.engine import paths
from tauglich.engine.authoring.keeping import keep
from tauglich.engine.config.load import load_config
from tauglich.engine.project.selection import Library
from tauglich.engine.store.history import History
from tauglich.tui.cli.options import json_option
from tauglich.tui.cli.output import print_json, show
from tauglich.tui.display.kept import kept_lines


@click.command("keep")
@click.argument("attempt")
@click.option("--wrong", is_flag=True, help="Keep it as an example that must fail.")
@click.option("--id", "name", metavar="ID", help="The new trial's id. Default: from its task.")
@click.option(
    "--on-real-data", is_flag=True, help="Repeat its writes on a tool without a throwaway world."
)
@json_option
def command(attempt: str, wrong: bool, name: str | None, on_real_data: bool, as_json: bool) -> None:
    """Turn a try into a trial, or add an attempt to its trial as an example.

    It plays the calls again, derives the checks, and writes the trial once the self-check has
    passed. It calls no model, and only ever adds to a file.
    """
    with History(paths.home()) as history:
        detail = history.attempt(attempt)
    library = Library(load_config())
    with closing(library.tools.host):
        written = asyncio.run(keep(detail, library, wrong, name, on_real_data))
    if as_json:
        print_json(written)
    else:
        show(*kept_lines(written))
