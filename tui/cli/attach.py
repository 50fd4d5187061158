import sys

import click

from tauglich.engine import paths
from tauglich.engine.store.layout import find_run
from tauglich.tui.cli.options import Manner, json_option, plain_option, run_argument
from tauglich.tui.cli.watching import watch


@click.command("attach")
@run_argument
@plain_option
@json_option
def command(run: str | None, plain: bool, as_json: bool) -> None:
    """Watch a run. Leaving does not stop it. Default: the latest run."""
    run_id = find_run(paths.home(), run, or_calibration=True)
    sys.exit(watch(run_id, Manner(plain=plain, as_json=as_json), offset=0, own=False))
