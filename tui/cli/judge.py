import click

from tauglich.engine import paths
from tauglich.engine.runs.orders import Limits, Rejudge
from tauglich.engine.store.layout import find_run
from tauglich.tui.cli.options import (
    Manner,
    judge_option,
    limit_options,
    manner_options,
    run_argument,
)
from tauglich.tui.cli.ordering import place_order


@click.command("judge")
@run_argument
@judge_option
@limit_options
@manner_options
def command(run: str | None, judges: tuple[str, ...], limits: Limits, manner: Manner) -> None:
    """Judge a run's stored answers again, without generating them again. Default: the latest run.

    To grade only the answers that are still unjudged, use `resume`.
    """
    place_order(
        lambda: Rejudge(run_id=find_run(paths.home(), run), judges=list(judges), limits=limits),
        manner,
    )
