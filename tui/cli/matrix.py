import asyncio

import click

from tauglich.engine import paths
from tauglich.engine.analysis.profile import profiles
from tauglich.engine.project.staleness import open_history
from tauglich.engine.store.layout import find_run
from tauglich.tui.cli import completion
from tauglich.tui.cli.options import json_option, run_argument
from tauglich.tui.cli.output import note, print_json, show, warn
from tauglich.tui.display.matrix import matrix_table
from tauglich.tui.display.profile import profile_lines
from tauglich.tui.display.suspects import suspect_lines
from tauglich.tui.display.tags import tag_lines


@click.command("matrix")
@run_argument
@click.option(
    "--run", "named", metavar="RUN", shell_complete=completion.runs, help="The same as RUN."
)
@click.option("--local", is_flag=True, help="Leave out the measurements that tauglich ships.")
@click.option("--by-tag", is_flag=True, help="Show the results for every tag instead.")
@json_option
def command(run: str | None, named: str | None, local: bool, by_tag: bool, as_json: bool) -> None:
    """Show which model is fit for which tool: trials passed, steps, cost and what failed.

    With RUN, only the cells that this run touched, as they stand today.
    """
    run = run if named is None else named
    run_id = None if run is None else find_run(paths.home(), run)
    with asyncio.run(open_history(paths.home())) as history:
        cells = [cell for cell in history.matrix(run_id) if cell.source == "local" or not local]
        tagged = [row for row in history.tag_results(run_id) if row.source == "local" or not local]
        suspects = [] if as_json else suspect_lines(history, run_id)
        stressed = [] if as_json else profile_lines(profiles(history, run_id))
        for warning in history.warnings:
            warn(warning)
    if as_json:
        print_json(tagged if by_tag else cells)
    elif by_tag and tagged:
        show(*tag_lines(tagged, whole=True)[1:])
    elif by_tag:
        note("None of these trials has a tag. Give them `tags`, and run them again.")
    elif cells:
        show(matrix_table(cells), *suspects, *tag_lines(tagged), *stressed)
    if run is None and not any(cell.source == "local" for cell in cells):
        note("No trial has run here yet. Try `tauglich demo`, or `tauglich run -m MODEL`.")
