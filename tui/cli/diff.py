from collections.abc import Sequence

import click

from tauglich.engine import paths
from tauglich.engine.errors import InputError
from tauglich.tui.cli import completion
from tauglich.tui.cli.options import json_option
from tauglich.tui.cli.output import print_json, say, show, warn


@click.command("diff")
@click.argument("before", metavar="SIDE", shell_complete=completion.runs)
@click.argument("after", metavar="[SIDE]", required=False, shell_complete=completion.runs)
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
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "markdown"]),
    default="text",
    help="markdown is a comment for a pull request.",
)
@json_option
def command(
    before: str,
    after: str | None,
    models: Sequence[str],
    variants: Sequence[str],
    form: str,
    as_json: bool,
) -> None:
    """Show what was fixed and what regressed from the first side to the second.

    A side is a run, a branch, a commit or a label. With one, compare two of its variants or models.
    A run of just one variant is compared with the plain tool, and a re-run with what it ran again.
    """
    import asyncio

    from msgspec.structs import replace
    from rich.text import Text

    from tauglich.engine.analysis.default_sides import own_sides
    from tauglich.engine.analysis.diff import Side, compare, sides_within
    from tauglich.engine.gate.approvals import Approvals
    from tauglich.engine.gate.sides import SideFinder
    from tauglich.engine.project.staleness import open_history
    from tauglich.tui.display.diff import diff_lines, side_lines

    home = paths.home()
    if as_json and form != "text":
        raise click.UsageError("Give either --json or --format.")
    narrowed = zip(_one_each(models, "--model"), _one_each(variants, "--variant"), strict=True)
    with asyncio.run(open_history(home, shipped=None)) as history:
        finder = SideFinder(history, home, approvals := Approvals(home))
        first = finder.find(before)
        whole = first, first if after is None else finder.find(after)
        old, new = (
            replace(side, model=model, variant=variant)
            for side, (model, variant) in zip(whole, narrowed, strict=True)
        )
        if after is None and old == new:
            parts: Sequence[Side] = sides_within(history, old)
            if len(parts) == 1 and old.run_id:
                parts = own_sides(history, old.run_id) or parts
            if len(parts) != 2:
                raise InputError(
                    "Name a second run, or choose what to compare within this one: "
                    "give --variant or --model twice."
                )
            old, new = parts
        diff = compare(history, old, new)
        heads = side_lines(history, diff)
        for warning in (*history.warnings, *approvals.warnings):
            warn(warning)
    if as_json:
        print_json(diff)
    elif form == "markdown":
        from tauglich.tui.display.markdown_diff import markdown_diff

        say(markdown_diff(diff, heads).removesuffix("\n"))
    else:
        show(*heads, Text(), *diff_lines(diff))


def _one_each(given: Sequence[str], option: str) -> tuple[str | None, str | None]:
    if len(given) > 2:
        raise InputError(f"A comparison has two sides. Give {option} at most twice.")
    return (given[0], given[-1]) if given else (None, None)
