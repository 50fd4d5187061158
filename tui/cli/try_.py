import sys

import click
import msgspec

from tauglich.engine import paths
from tauglich.engine.runs.control import Worker
from tauglich.engine.runs.orders import Limits
from tauglich.tui.cli import completion
from tauglich.tui.cli.following import Follower
from tauglich.tui.cli.options import Manner, json_option, limit_options
from tauglich.tui.cli.ordering import place_order
from tauglich.tui.cli.output import ExitCode, note, print_json, say, show, warn


@click.command("try")
@click.argument("tool", shell_complete=completion.selectors)
@click.argument("task")
@click.option(
    "-m",
    "--model",
    required=True,
    metavar="MODEL",
    shell_complete=completion.models,
    help="PROVIDER/NAME, or a name from tauglich.yaml.",
)
@click.option("--world", metavar="TRIAL", help="Start in this trial's world, not an empty one.")
@click.option("--dry-run", is_flag=True, help="Only estimate the cost.")
@limit_options
@json_option
def command(
    tool: str,
    task: str,
    model: str,
    world: str | None,
    dry_run: bool,
    limits: Limits,
    as_json: bool,
) -> None:
    """Give a model one task with a tool, and show what it does.

    It needs no trial, and enters no matrix. `tauglich keep` makes a trial of it.

    Exit code 0: the model had its turn. 2: bad input. 3: it could not be measured.

    \b
    tauglich try memory -m ollama/qwen3 "Remember that Ines works in Graz."
    """
    with Worker(paths.home()) as worker:
        from tauglich.engine.authoring.tries import try_order
        from tauglich.engine.config.load import load_config

        order, warnings = try_order(load_config(), tool, model, task, world, limits)
        for warning in warnings:
            warn(warning)
        accepted = None if dry_run else worker.submit(order)
    if accepted is None or accepted.run_id is None:
        place_order(lambda: order, Manner(as_json=as_json, dry_run=True))
    for warning in accepted.warnings:
        warn(warning)
    follower = Follower(paths.home(), accepted.run_id, accepted.journal_offset, quiet=True)
    with follower.stopping_on_signals(own=True):
        follower.follow()
    code = _show(accepted.run_id, as_json)
    sys.exit(ExitCode.INTERRUPTED if follower.interrupted else code)


def _show(run_id: str, as_json: bool) -> ExitCode:
    from tauglich.engine.store.history import History
    from tauglich.engine.store.rows import AttemptFilter
    from tauglich.tui.display.attempt import change_lines, paragraphs, section, summary_lines
    from tauglich.tui.display.kept import UNGRADED
    from tauglich.tui.display.transcript import transcript_lines

    with History(paths.home(), shipped=None) as history:
        rows = history.attempts(AttemptFilter(run_id=run_id))
        if not rows:
            note(f"The try has no result: {history.run(run_id).reason or 'its worker died'}.")
            return ExitCode.UNMEASURED
        detail = history.attempt(rows[0].attempt_id)
    attempt = detail.attempt
    if as_json:
        print_json(msgspec.to_builtins(rows[0]) | {"transcript": detail.transcript})
    else:
        changes = section("Changes", change_lines(attempt))
        show(*paragraphs(transcript_lines(detail.transcript), changes, summary_lines(detail)))
        if attempt.verdict != "error":
            say(f"\n{UNGRADED}")
            say(f"If it did right, make it a trial: tauglich keep {attempt.attempt_id}")
            say(f"If not: tauglich keep --wrong {attempt.attempt_id}")
    return ExitCode.UNMEASURED if attempt.verdict == "error" else ExitCode.PASSED
