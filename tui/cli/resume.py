import click

from tauglich.engine import paths
from tauglich.engine.runs.orders import Limits, Resume
from tauglich.engine.store.layout import find_run
from tauglich.tui.cli.options import Manner, limit_options, manner_options, run_argument
from tauglich.tui.cli.ordering import place_order


@click.command("resume")
@run_argument
@limit_options
@manner_options
def command(run: str | None, limits: Limits, manner: Manner) -> None:
    """Finish what a run left unmeasured, within the same run. Default: the latest run.

    It keeps the run's limits unless you give new ones, and refuses if a definition has changed.
    """
    place_order(
        lambda: Resume(run_id=find_run(paths.home(), run, or_calibration=True), limits=limits),
        manner,
    )
