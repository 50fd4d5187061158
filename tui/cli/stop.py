import click

from tauglich.engine import paths
from tauglich.engine.runs.control import request_stop, wait_until_ended
from tauglich.engine.store.layout import find_run
from tauglich.tui.cli.options import run_argument
from tauglich.tui.cli.output import note, say

_PATIENCE_SECONDS = 30


@click.command("stop")
@run_argument
def command(run: str | None) -> None:
    """Stop a run, by default the latest live one. Its results are kept, and it can be resumed."""
    home = paths.home()
    run_id = find_run(home, run, or_calibration=True, running_first=True)
    if not request_stop(home, run_id):
        note(f"The run {run_id} is not running.")
    elif wait_until_ended(home, run_id, _PATIENCE_SECONDS):
        say(f"Stopped {run_id}. Finish it with: tauglich resume {run_id}")
    else:
        note(f"The run {run_id} starts nothing more, but a tool is still holding it up.")
