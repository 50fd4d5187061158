"""Options and argument types that several commands share."""

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import click

from tauglich.engine.limits import MAX_LABEL_CHARS
from tauglich.tui.cli import completion

Command = Callable[..., None]


class _Amount(click.FloatRange):
    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a number.", param, ctx)
        return number


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
plain_option = click.option(
    "--plain", is_flag=True, help="Print a line per result instead of opening the dashboard."
)
fresh_option = click.option(
    "--fresh",
    is_flag=True,
    help="Do not pool with earlier results, because the model behind a name has changed.",
)
fail_fast_option = click.option(
    "--fail-fast",
    is_flag=True,
    help="Try the likeliest failures first, and run no more of a model once it is refused.",
)


def _label(ctx: click.Context, param: click.Parameter, text: str | None) -> str | None:
    if text is not None and not (
        text.strip() and text.isprintable() and len(text) <= MAX_LABEL_CHARS
    ):
        raise click.BadParameter(f"Give one line of 1 to {MAX_LABEL_CHARS} characters.")
    return text


label_option = click.option(
    "--label",
    metavar="TEXT",
    callback=_label,
    help="A name for these results, which `diff` takes as a side.",
)
judge_option = click.option(
    "--judge",
    "judges",
    multiple=True,
    metavar="MODEL",
    shell_complete=completion.models,
    help="A judge for packs and `judge:` checks. Repeatable. Default: `judge:` in tauglich.yaml.",
)
run_argument = click.argument("run", required=False, shell_complete=completion.runs)

_LIMIT_OPTIONS = [
    click.option(
        "--concurrency",
        type=click.IntRange(1, 1024),
        metavar="N",
        help="Requests at once per endpoint. Default: two, and more if it keeps up.",
    ),
    click.option(
        "--budget",
        type=_Amount(min=0),
        metavar="USD",
        help="Stop before it costs more than this in all. Every model and judge needs a price.",
    ),
    click.option(
        "--timeout",
        type=_Amount(min=0, min_open=True),
        metavar="SECONDS",
        help="The longest that one request may take. Default: 600.",
    ),
    click.option(
        "--retries",
        type=click.IntRange(0, 1000),
        metavar="N",
        help="How often to try a failed request again. Default: 2 to 9, by the kind of failure.",
    ),
]


def limit_options(command: Command) -> Command:
    """Add the four limits, and pass them on as one `limits` argument."""

    @functools.wraps(command)
    def with_limits(
        concurrency: int | None,
        budget: float | None,
        timeout: float | None,
        retries: int | None,
        **others: Any,
    ) -> None:
        from tauglich.engine.runs.orders import Limits

        limits = Limits(
            concurrency=concurrency, budget_usd=budget, timeout=timeout, retries=retries
        )
        command(limits=limits, **others)

    return _decorated(with_limits, _LIMIT_OPTIONS)


@dataclass(frozen=True)
class Manner:
    """How the user wants to follow a run."""

    plain: bool = False
    as_json: bool = False
    detach: bool = False
    dry_run: bool = False


_MANNER_OPTIONS = [
    click.option("--dry-run", is_flag=True, help="Only count the attempts and estimate the cost."),
    click.option("--detach", is_flag=True, help="Start it, print the run's id and return."),
    plain_option,
    json_option,
]


def manner_options(command: Command) -> Command:
    """Add the ways to follow a run, and pass them on as one `manner` argument."""

    @functools.wraps(command)
    def with_manner(plain: bool, as_json: bool, detach: bool, dry_run: bool, **others: Any) -> None:
        command(manner=Manner(plain, as_json, detach, dry_run), **others)

    return _decorated(with_manner, _MANNER_OPTIONS)


def _decorated(command: Command, options: Sequence[Callable[[Command], Command]]) -> Command:
    for option in reversed(options):
        command = option(command)
    return command


under_option = click.option(
    "--under",
    multiple=True,
    metavar="CONDITION",
    help="Each trial under this condition too: flaky, lost-reply, crowded, long-context, planted, "
    "one of your own, or all. Repeatable.",
)
