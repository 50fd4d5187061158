import asyncio
import sys

import click

from tauglich.engine.project.check import Checked, check_files
from tauglich.engine.project.survivors import grouped
from tauglich.tui.cli import completion
from tauglich.tui.cli.options import json_option
from tauglich.tui.cli.output import ExitCode, note, print_json, say, warn


@click.command("check")
@click.argument("targets", nargs=-1, metavar="[FILE]...", shell_complete=completion.selectors)
@click.option("--strict", is_flag=True, help="Exit with 1 on any warning, such as a survivor.")
@json_option
def command(targets: tuple[str, ...], strict: bool, as_json: bool) -> None:
    """Validate trials, packs and the configuration, and play every example. Calls no model.

    Each example must get its stated verdict, and no trial may pass an agent that does nothing,
    only claims, or stops after its first call. Mutants of the passing examples, each with one
    mistake, are played too. One that still passes is a survivor, and gets a warning.

    A selector works in place of a file. With neither, it checks tauglich.yaml and every tool and
    pack.

    Exit code 2: a file is invalid. 1: a trial grades wrongly, or --strict met a warning.
    """
    results = asyncio.run(_check(targets, quiet=as_json))
    survivors = list(grouped([survivor for result in results for survivor in result.survivors]))
    for warning in survivors:
        warn(warning)
    if survivors:
        note("Where one is no mistake, say why in its trial: accept: {NAME: REASON}")
    if as_json:
        print_json(results)
    if any(result.invalid for result in results):
        sys.exit(ExitCode.BAD_INPUT)
    has_warned = bool(survivors) or any(result.warnings for result in results)
    has_failed = any(result.wrong for result in results) or (strict and has_warned)
    sys.exit(ExitCode.FAILED if has_failed else ExitCode.PASSED)


async def _check(targets: tuple[str, ...], quiet: bool) -> list[Checked]:
    results = []
    async for result in check_files(targets):
        if result in results:  # As in `check *.yaml`, where tauglich.yaml names the other files.
            continue
        results.append(result)
        if result.subject and not quiet:
            state = "invalid" if result.invalid else "wrong" if result.wrong else "ok"
            state = state if result.played else "skipped"
            say(f"{state:<8}{result.subject}  {result.summary}".rstrip())
        for problem in (*result.invalid, *result.wrong):
            note(problem)
        for warning in result.warnings:
            warn(warning)
    return results
