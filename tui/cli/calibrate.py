"""`tauglich calibrate`: measures a judge on labelled answers."""

import sys
from pathlib import Path

import click

from tauglich.engine import paths
from tauglich.engine.runs.control import Worker
from tauglich.engine.runs.orders import Calibrate, Limits
from tauglich.engine.text import counted
from tauglich.tui.cli import completion
from tauglich.tui.cli.options import json_option, limit_options
from tauglich.tui.cli.output import note, print_json, warn
from tauglich.tui.display.figures import money


@click.command("calibrate")
@click.argument(
    "selectors",
    nargs=-1,
    required=True,
    metavar="PACK[:PROMPT]...",
    shell_complete=completion.selectors,
)
@click.option(
    "--judge",
    required=True,
    metavar="MODEL",
    shell_complete=completion.models,
    help="The judge to measure.",
)
@click.option(
    "--labels",
    multiple=True,
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="Use only these labelled answers. Repeatable. Default: all, and your grades.",
)
@click.option("--dry-run", is_flag=True, help="Only count the answers and estimate the cost.")
@json_option
@limit_options
def command(
    selectors: tuple[str, ...],
    judge: str,
    labels: tuple[Path, ...],
    dry_run: bool,
    as_json: bool,
    limits: Limits,
) -> None:
    """Test a judge on answers whose right grade is known. PACK is an id or a file.

    With prompts, as in buero:A4 buero:'E[12]', it takes only the answers to those.

    Exit code 1: it missed a red flag, raised a false one or was swayed. 3: an answer got no grade.
    """
    from tauglich.engine.config.load import load_config
    from tauglich.engine.runs.calibration import Calibration
    from tauglich.tui.cli.calibration_report import about, watch_calibration

    files = [str(path) for path in labels]
    order = Calibrate(
        selectors=list(selectors), judge=judge, labels=files, limits=limits, dry_run=dry_run
    )
    with Worker(paths.home()) as worker:
        # Read here too, so that an edit while the judge works does not cost the report.
        calibration = Calibration.of(order, load_config(), Path.cwd(), paths.home())
        accepted = worker.submit(order)
    for warning in accepted.warnings:
        warn(warning)
    [line] = accepted.estimates
    note(
        f"{counted(line.attempts, 'labelled answer')} of {calibration.pack_id} for {judge}: "
        f"about {line.input_tokens:,} tokens in and {line.output_tokens:,} out, "
        f"estimated cost {money(line.cost_usd)}."
    )
    if accepted.run_id is not None:
        note(f"Run {accepted.run_id}")
        sys.exit(watch_calibration(accepted.run_id, 0, True, as_json, calibration, line.cost_usd))
    if as_json:
        print_json(about(calibration, judge, line.cost_usd))
