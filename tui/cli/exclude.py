import click

from tauglich.engine import paths
from tauglich.engine.store.layout import find_run, set_excluded
from tauglich.tui.cli import completion
from tauglich.tui.cli.output import say


@click.command("exclude")
@click.argument("run", shell_complete=completion.runs)
@click.option("--undo", is_flag=True, help="Count the run again.")
def command(run: str, undo: bool) -> None:
    """Keep a misconfigured run in the history, but out of the matrix and the standings."""
    home = paths.home()
    run_id = find_run(home, run)
    set_excluded(home, run_id, not undo)
    if undo:
        say(f"The run {run_id} counts again.")
    else:
        say(f"The run {run_id} no longer counts. Undo this with: tauglich exclude {run_id} --undo")
