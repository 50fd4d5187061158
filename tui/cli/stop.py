import click

from tauglich.engine import paths
from tauglich.engine.runs.control import end_run
from tauglich.engine.store.layout import find_run
from tauglich.tui.cli.options import run_argument
from tauglich.tui.cli.output import note, say


@click.command("stop")
@run_argument
def command(run: str | None) -> None:
    """Stop a run, by default the latest live one. Its results are kept, and it can be resumed.

    A worker that has not stopped after 18 s is killed.
    """
    home = paths.home()
    run_id = find_run(home, run, or_calibration=True, running_first=True)
    resume = f"Finish it with: tauglich resume {run_id}"
    match end_run(home, run_id):
        case "not running":
            note(f"The run {run_id} is not running.")
        case "finished":
            say(f"The run {run_id} finished before it could be stopped.")
        case "stopped":
            say(f"Stopped {run_id}. {resume}")
        case "died":
            lost = "Its stored results are kept, and the attempts in flight are lost."
            say(f"The worker of {run_id} did not stop, and was killed. {lost} {resume}")
