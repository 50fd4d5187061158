import sys

import click

from tauglich.engine import paths
from tauglich.engine.errors import InputError
from tauglich.engine.runs.orders import Limits, Rerun
from tauglich.engine.store.layout import find_run
from tauglich.tui.cli.options import (
    Manner,
    fresh_option,
    judge_option,
    limit_options,
    manner_options,
)
from tauglich.tui.cli.ordering import place_order
from tauglich.tui.cli.output import ExitCode, note, print_json
from tauglich.tui.cli.watching import local_history


@click.command("rerun")
@click.argument("target", required=False, metavar="ATTEMPT | --failed [RUN]")
@click.option("--failed", is_flag=True, help="Every failed attempt of a run. Default: the latest.")
@click.option("--variant", metavar="ID", help="Run under this variant; `none` is the plain one.")
@judge_option
@fresh_option
@limit_options
@manner_options
def command(
    target: str | None,
    failed: bool,
    variant: str | None,
    judges: tuple[str, ...],
    fresh: bool,
    limits: Limits,
    manner: Manner,
) -> None:
    """Run an attempt again on the files as they are now, with the same seeded values.

    If the trial or the tool has changed, the new result replaces the old one in the matrix. If not,
    both count, so that luck cannot hide a failure. Afterwards, `tauglich diff RUN` with the new
    run's id shows what was fixed.
    """
    if target is None and not failed:
        raise click.UsageError("Name an attempt, or use --failed.")

    def order() -> Rerun:
        attempts = _failed(target, manner) if failed or target is None else _one(target)
        return Rerun(
            attempts=attempts, judges=list(judges), fresh=fresh, variant=variant, limits=limits
        )

    place_order(order, manner)


def _one(prefix: str) -> dict[str, str]:
    from tauglich.engine.store.history import History

    try:
        attempt = local_history(paths.home()).attempt(prefix).attempt
    except InputError:
        with History(paths.home()) as with_shipped:
            attempt = with_shipped.attempt(prefix).attempt
    return {attempt.attempt_id: attempt.run_id}


def _failed(run: str | None, manner: Manner) -> dict[str, str]:
    run_id, history = find_run(paths.home(), run), local_history(paths.home())
    if failures := history.failed_attempts(run_id):
        return {attempt.attempt_id: run_id for attempt in failures}
    unmeasured = history.run(run_id).unmeasured
    note(f"Nothing failed in the run {run_id}.")
    if unmeasured:
        note(f"But not all of it is measured. Finish it with: tauglich resume {run_id}")
    if manner.as_json:
        print_json({"run_id": None})
    sys.exit(ExitCode.UNMEASURED if unmeasured else ExitCode.PASSED)
