import asyncio
from collections.abc import Sequence
from dataclasses import replace

import click
from msgspec.structs import asdict

from tauglich.engine import paths
from tauglich.engine.errors import InputError
from tauglich.engine.store.layout import find_run
from tauglich.tui.cli import completion
from tauglich.tui.cli.options import json_option
from tauglich.tui.cli.output import note, on_terminal, print_json, say, show, warn

_DAYS = 30
_MOST_DAYS = 36_500


@click.command("prune")
@click.argument("runs", metavar="[RUN]...", nargs=-1, shell_complete=completion.runs)
@click.option(
    "--older-than",
    "days",
    type=click.IntRange(0, _MOST_DAYS),
    metavar="DAYS",
    help=f"Only runs to which nothing was added for this long. Default: {_DAYS}, or 0 with a RUN.",
)
@click.option("--transcripts", is_flag=True, help="Remove only the transcripts, and keep the runs.")
@click.option("--dry-run", is_flag=True, help="Only show what would go.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@json_option
def command(
    runs: Sequence[str],
    days: int | None,
    transcripts: bool,
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Remove old runs of all your projects, after showing what would go.

    It keeps whatever a current cell, the standings, an approval or a person's grade rests on.
    """
    from tauglich.engine.pruning.prune import Selection, finish_earlier_prune, preview, prune
    from tauglich.tui.display.figures import size
    from tauglich.tui.display.pruning import amount, pruning_lines

    if as_json and not (yes or dry_run):
        raise InputError("--json cannot ask. Add --dry-run to look, or --yes to remove.")
    home = paths.home()
    named = {find_run(home, run) for run in runs} or None
    selection = Selection((0 if named else _DAYS) if days is None else days, named, transcripts)
    acts_at_once = yes and not dry_run
    pruning = asyncio.run((prune if acts_at_once else preview)(home, selection))
    for warning in pruning.warnings:
        warn(warning)
    if as_json:
        print_json({"dry_run": dry_run, "transcripts_only": transcripts} | asdict(pruning))
        return
    title = ("Removed" if acts_at_once else "To remove") + ": the transcripts of" * transcripts
    if lines := pruning_lines(pruning, title, every_run=dry_run):
        show(*lines)
        say()
    if not (yes or dry_run):
        finish_earlier_prune(home)
        if going := {each.run_id for each in pruning.removed}:
            if not _agrees(f"Remove {amount(pruning.removed, transcripts)} for good?"):
                say("Nothing was removed.")
                return
            pruning = asyncio.run(prune(home, replace(selection, runs=going)))
            for each in pruning.kept:
                note(f"{each.run_id} stays after all, since {each.reason}.")
    if not pruning.removed:
        recent = any(each.why == "recent" for each in pruning.kept)
        hint = f" It looks at runs older than {selection.days:,} days: see --older-than." * recent
        say(f"There is nothing to remove.{hint}")
        return
    freed = pruning.index_bytes_freed
    index = f" The index is {size(freed)} smaller." if freed else ""
    say(
        f"{'Would remove' if dry_run else 'Removed'} {amount(pruning.removed, transcripts)}.{index}"
    )


def _agrees(question: str) -> bool:
    if not on_terminal():
        raise InputError("Nothing was removed, since there is no terminal to ask on. Add --yes.")
    try:
        return click.confirm(question)
    except click.Abort:
        say()
        return False
