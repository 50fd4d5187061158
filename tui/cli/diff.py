from collections.abc import Sequence

import click

from tauglich.engine import paths
from tauglich.engine.errors import InputError
from tauglich.engine.store.layout import find_run
from tauglich.tui.cli import completion
from tauglich.tui.cli.options import json_option
from tauglich.tui.cli.output import print_json, show, warn


@click.command("diff")
@click.argument("before", metavar="RUN", shell_complete=completion.runs)
@click.argument("after", metavar="[RUN]", required=False, shell_complete=completion.runs)
@click.option(
    "-m",
    "--model",
    "models",
    multiple=True,
    metavar="MODEL",
    shell_complete=completion.models,
    help="Once: only this model. Twice: the first against the second.",
)
@click.option(
    "--variant",
    "variants",
    multiple=True,
    metavar="ID",
    help="Once: only this variant. Twice: the first against the second.",
)
@json_option
def command(
    before: str, after: str | None, models: Sequence[str], variants: Sequence[str], as_json: bool
) -> None:
    """Show what was fixed and what regressed from the first run to the second.

    With one run, compare two of its variants or models. A run of just one variant is compared
    with the plain tool, and a re-run with what it ran again.
    """
    from rich.text import Text

    from tauglich.engine.analysis.default_sides import own_sides
    from tauglich.engine.analysis.diff import Side, compare, sides_within
    from tauglich.engine.store.history import History
    from tauglich.tui.display.diff import diff_lines, side_lines

    home = paths.home()
    run_ids = [find_run(home, run) for run in (before, before if after is None else after)]
    old, new = map(Side, run_ids, _one_each(models, "--model"), _one_each(variants, "--variant"))
    with History(home, shipped=None) as history:
        if after is None and old == new:
            parts: Sequence[Side] = sides_within(history, old)
            if len(parts) == 1:
                parts = own_sides(history, run_ids[0]) or parts
            if len(parts) != 2:
                raise InputError(
                    "Name a second run, or choose what to compare within this one: "
                    "give --variant or --model twice."
                )
            old, new = parts
        diff = compare(history, old, new)
        heads = side_lines(history, diff)
        for warning in history.warnings:
            warn(warning)
    if as_json:
        print_json(diff)
    else:
        show(*heads, Text(), *diff_lines(diff))


def _one_each(given: Sequence[str], option: str) -> tuple[str | None, str | None]:
    if len(given) > 2:
        raise InputError(f"A comparison has two sides. Give {option} at most twice.")
    return (given[0], given[-1]) if given else (None, None)
