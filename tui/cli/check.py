import asyncio
import sys
from collections.abc import AsyncIterator

import click

from tauglich.engine.project.check import ROWS_PLAYED, Checked, check_files, config_for
from tauglich.engine.project.survivors import grouped
from tauglich.engine.runs.orders import Limits
from tauglich.engine.text import counted
from tauglich.engine.trials.case import TrialCase
from tauglich.tui.cli import completion
from tauglich.tui.cli.options import json_option, limit_options, under_option
from tauglich.tui.cli.output import ExitCode, note, print_json, say, warn


@click.command("check")
@click.argument("targets", nargs=-1, metavar="[FILE]...", shell_complete=completion.selectors)
@click.option("--strict", is_flag=True, help="Exit with 1 on any warning, such as a survivor.")
@click.option(
    "--judge",
    "judges",
    multiple=True,
    metavar="MODEL",
    shell_complete=completion.models,
    help="Ask this model about the examples' `judge:` checks, which are otherwise skipped.",
)
@click.option(
    "--sample",
    type=click.IntRange(1, 10**9),
    default=ROWS_PLAYED,
    metavar="N",
    help=f"Play the examples of N rows of each table. Default: {ROWS_PLAYED}.",
)
@under_option
@limit_options
@json_option
def command(
    targets: tuple[str, ...],
    strict: bool,
    judges: tuple[str, ...],
    sample: int,
    under: tuple[str, ...],
    limits: Limits,
    as_json: bool,
) -> None:
    """Validate trials, packs and the configuration, and play every example.

    It calls no model, unless --judge names one.

    Each example must get its stated verdict, and no trial may pass an agent that does nothing,
    only claims, or stops after its first call. Mutants of the passing examples, each with one
    mistake, are played too. One that still passes is a survivor, and gets a warning.

    A selector works in place of a file. With neither, it checks tauglich.yaml and every tool and
    pack.

    Exit code 2: a file is invalid. 1: a trial grades wrongly, or --strict met a warning.
    3: the judge gave no verdict.
    """
    results = asyncio.run(_check(_results(targets, judges, under, sample, limits), quiet=as_json))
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
    if not has_failed and any(result.unjudged for result in results):
        sys.exit(ExitCode.UNMEASURED)
    sys.exit(ExitCode.FAILED if has_failed else ExitCode.PASSED)


async def _results(
    targets: tuple[str, ...],
    judges: tuple[str, ...],
    under: tuple[str, ...],
    rows: int,
    limits: Limits,
) -> AsyncIterator[Checked]:
    plays, is_valid = None, True
    if judges:
        from tauglich.engine.runs.judged_plays import JudgedPlays

        plays = JudgedPlays(judges, config_for(targets), limits)
    judged: list[TrialCase] = []
    async for result in check_files(targets, judged, under, rows):
        is_valid &= not result.invalid
        yield result
    if judged and (plays is None or not is_valid):
        fix = "Mend the invalid files first." if plays else "Play them with --judge MODEL."
        note(f"The `judge:` checks of {counted(len(judged), 'trial')} were skipped. {fix}")
    elif judged and plays is not None:
        from tauglich.tui.display.doctor import about
        from tauglich.tui.display.figures import money

        for case in judged:
            await plays.add(case)
        plan = plays.plan
        cost = about(plan.acceptance().cost_usd)
        note(f"Asking {', '.join(judges)} about {counted(len(plan.other_jobs), 'play')}, {cost}.")
        for result in await plays.run():
            yield result
        note(f"Cost {money(plays.cost_usd)}.")


async def _check(found: AsyncIterator[Checked], quiet: bool) -> list[Checked]:
    results = []
    async for result in found:
        if result in results:  # As in `check *.yaml`, where tauglich.yaml names the other files.
            continue
        results.append(result)
        if result.subject and not quiet:
            state = "invalid" if result.invalid else "wrong" if result.wrong else "ok"
            state = state if result.played else "skipped"
            state = "unknown" if result.unjudged and not result.wrong else state
            say(f"{state:<8}{result.subject}  {result.summary}".rstrip())
        for problem in (*result.invalid, *result.wrong, *result.unjudged):
            note(problem)
        for warning in result.warnings:
            warn(warning)
    return results
