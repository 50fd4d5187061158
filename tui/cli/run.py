import re
from pathlib import Path

import click
from msgspec.structs import replace

from tauglich.engine.errors import InputError
from tauglich.engine.runs.orders import Limits, NewRun
from tauglich.tui.cli import completion
from tauglich.tui.cli.options import (
    Manner,
    fail_fast_option,
    fresh_option,
    judge_option,
    label_option,
    limit_options,
    manner_options,
    under_option,
)
from tauglich.tui.cli.ordering import failure_shares, place_order


@click.command("run")
@click.option(
    "-m",
    "--model",
    "models",
    multiple=True,
    metavar="MODEL",
    shell_complete=completion.models,
    help="PROVIDER/NAME, or a name from tauglich.yaml. Repeatable.",
)
@click.option(
    "--agent",
    metavar="NAME",
    shell_complete=completion.agents,
    help="An agent from tauglich.yaml, with its system prompt, all its tools and its program. "
    "It runs on its own model, or on each -m.",
)
@click.argument("selectors", nargs=-1, metavar="[SELECTOR]...", shell_complete=completion.selectors)
@judge_option
@click.option(
    "--variant",
    "variants",
    multiple=True,
    metavar="ID",
    help="A pack's or a tool's variant; `none` is the plain one. Repeatable.",
)
@click.option(
    "--tag",
    "tags",
    multiple=True,
    metavar="NAME",
    help="Only trials with this tag, such as `hard`. `default` is all but those. Repeatable.",
)
@click.option(
    "--sample",
    type=click.IntRange(1, 10**9),
    metavar="N",
    help="Only N of the selected trials and prompts: the same for every model and run.",
)
@under_option
@click.option(
    "--repeats",
    type=click.IntRange(1, 10**9),
    default=1,
    metavar="N",
    help="How often to run each trial and prompt, each time with other values. Default: 1.",
)
@fresh_option
@fail_fast_option
@label_option
@limit_options
@manner_options
def command(
    models: tuple[str, ...],
    agent: str | None,
    selectors: tuple[str, ...],
    judges: tuple[str, ...],
    variants: tuple[str, ...],
    tags: tuple[str, ...],
    under: tuple[str, ...],
    sample: int | None,
    repeats: int,
    fresh: bool,
    fail_fast: bool,
    label: str | None,
    limits: Limits,
    manner: Manner,
) -> None:
    """Measure models on trials and packs.

    A selector is a tool (database), a trial (database:look-up-schema), a pack (buero), a prompt
    (buero:D1) or the path of a YAML file, and may be a glob ("database:look-*"). Without one, the
    trials of every tool run; with --agent, those of the agent's tools. Trials tagged `hard` run
    only by name or with --tag.

    Exit code 0: all passed. 1: something did not. 2: bad input. 3: something is not measured.

    \b
    tauglich run -m ollama/qwen3 -m ollama/gemma3 database filerw
    tauglich run -m ollama/qwen3 taskboard --under all
    tauglich run --agent support -m ollama/qwen3 -m ollama/gemma3
    tauglich run -m ollama/qwen3 buero --judge openai/gpt-5-mini --budget 1
    """
    if not models and agent is None:
        raise click.UsageError("Missing option '-m' / '--model', or '--agent'.")
    if variants and agent is not None:
        raise click.UsageError("An agent is a variant of its own, so leave --variant out.")
    _refuse_lists(models, selectors)
    order = NewRun(
        models=list(models),
        agent=agent,
        selectors=list(selectors),
        judges=list(judges),
        variants=list(variants),
        tags=list(tags),
        under=list(under),
        sample=sample,
        repeats=repeats,
        fresh=fresh,
        user_label=label,
        limits=limits,
    )
    place_order(lambda: replace(order, fail_fast=failure_shares()) if fail_fast else order, manner)


def _refuse_lists(models: tuple[str, ...], selectors: tuple[str, ...]) -> None:
    """`-m a/b,a/c` would ask for one odd model, and `-m a/b a/c` for a file."""
    joined = [name for name in models if re.search(r", ?\w+/", name) and ".gguf" not in name]
    loose = [
        word
        for word in selectors
        if re.match(r"\w+/", word)
        and not re.search(r"\.ya?ml", word)
        and not Path(word.partition("/")[0]).exists()
    ]
    if joined:
        raise InputError(f"{joined[0]!r} is a list. Give each model its own -m.")
    if loose:
        raise InputError(f"There is no file {loose[0]!r}. If it is a model, give it its own -m.")
