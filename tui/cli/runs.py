import click

from tauglich.engine import paths
from tauglich.tui.cli.options import json_option
from tauglich.tui.cli.output import note, print_json, show, warn

_MOST = 10**12


@click.command("runs")
@click.option("--limit", type=click.IntRange(1, _MOST), metavar="N", help="Only the newest N.")
@json_option
def command(limit: int | None, as_json: bool) -> None:
    """List runs, the newest first."""
    from tauglich.engine.store.history import History
    from tauglich.tui.display.runs import run_lines

    with History(paths.home(), shipped=None) as history:
        runs = history.runs(limit)
        for warning in history.warnings:
            warn(warning)
    if as_json:
        print_json(runs)
    elif runs:
        show(*run_lines(runs))
    else:
        note("There are no runs yet. Start one with `tauglich run -m MODEL`.")
