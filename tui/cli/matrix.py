import asyncio

import click

from tauglich.engine import paths
from tauglich.engine.analysis.profile import profiles
from tauglich.engine.analysis.ranking import ORDERS, read_ranking
from tauglich.engine.errors import InputError
from tauglich.engine.project.staleness import open_history
from tauglich.engine.records import PLAIN_VARIANT
from tauglich.engine.store.history import History
from tauglich.engine.store.layout import find_run
from tauglich.engine.store.rows import Cell
from tauglich.tui.cli import completion
from tauglich.tui.cli.options import json_option, run_argument
from tauglich.tui.cli.output import note, print_json, say, show, warn
from tauglich.tui.display.matrix import MatrixTable
from tauglich.tui.display.profile import profile_lines
from tauglich.tui.display.recommendation import ranking_lines
from tauglich.tui.display.suspects import suspect_lines
from tauglich.tui.display.tags import tag_lines


@click.command("matrix")
@run_argument
@click.option(
    "--run", "named", metavar="RUN", shell_complete=completion.runs, help="The same as RUN."
)
@click.option("--local", is_flag=True, help="Leave out the measurements that tauglich ships.")
@click.option("--by-tag", is_flag=True, help="Show the results for every tag instead.")
@click.option(
    "-m",
    "--model",
    metavar="MODEL",
    shell_complete=completion.models,
    help="Show this model's weaknesses instead, with the advice.",
)
@click.option(
    "--best", is_flag=True, help="Show only which model to take. With --json, also the totals."
)
@click.option(
    "--sort",
    type=click.Choice(list(ORDERS)),
    default="passed",
    help="The order of the rows. Default: by trials passed, then by cost.",
)
@json_option
def command(
    run: str | None,
    named: str | None,
    local: bool,
    by_tag: bool,
    model: str | None,
    best: bool,
    sort: str,
    as_json: bool,
) -> None:
    """Show which model is fit for which tool, the best first, and name the cheapest that passed.

    With RUN, only the cells that this run touched, as they stand today.
    """
    if by_tag + best + (model is not None) > 1:
        raise InputError("--by-tag, --model and --best each show something else. Give only one.")
    run = run if named is None else named
    run_id = None if run is None else find_run(paths.home(), run)
    with asyncio.run(open_history(paths.home())) as history:
        cells = [cell for cell in history.matrix(run_id) if cell.source == "local" or not local]
        if model is not None:
            _show_model(history, cells, model, run_id, as_json)
            return
        ranking = read_ranking(history, run_id, local=local).ordered(ORDERS[sort])
        tagged = [row for row in history.tag_results(run_id) if row.source == "local" or not local]
        suspects = [] if as_json else suspect_lines(history, run_id)
        stressed = [] if as_json else profile_lines(profiles(history, run_id))
        for warning in history.warnings:
            warn(warning)
    if as_json:
        print_json(ranking if best else tagged if by_tag else cells)
    elif best and (answer := ranking_lines(ranking)):
        show(*answer)
    elif best:
        note("No real model has been measured.")
    elif by_tag and tagged:
        show(*tag_lines(tagged, whole=True)[1:])
    elif by_tag:
        note("None of these trials has a tag. Give them `tags`, and run them again.")
    elif cells:
        show(MatrixTable(cells, ranking), *suspects, *tag_lines(tagged), *stressed)
    if run is None and not any(cell.source == "local" for cell in cells):
        note("No trial has run here yet. Try `tauglich demo`, or `tauglich run -m MODEL`.")


def _show_model(
    history: History, cells: list[Cell], name: str, run_id: str | None, as_json: bool
) -> None:
    """A page for each of its rows: plain, with a variant, and as an agent."""
    from tauglich.engine.analysis.weaknesses import model_report
    from tauglich.engine.project.selection import complete_id
    from tauglich.tui.display.weaknesses import report_lines

    model = complete_id(name, {cell.model for cell in cells}, "model in the matrix named")
    variants = {cell.variant for cell in cells if cell.model == model}
    in_order = sorted(variants, key=lambda variant: (variant != PLAIN_VARIANT, variant))
    reports = [found for v in in_order if (found := model_report(history, model, v, run_id))]
    for warning in history.warnings:
        warn(warning)
    if as_json:
        print_json(reports)
        return
    for report in reports:
        show(*report_lines(report))
        say()
    if any(report.weaknesses for report in reports):
        note("See the evidence with: tauglich show ATTEMPT")
