"""Hands an order to a worker, for every command that starts one."""

import sys
from collections.abc import Callable
from typing import NoReturn

from msgspec.structs import replace

from tauglich.engine import paths
from tauglich.engine.runs.control import Worker
from tauglich.engine.runs.orders import Accepted, AnyOrder, Rejudge, Rerun
from tauglich.engine.text import counted
from tauglich.tui.cli.options import Manner
from tauglich.tui.cli.output import ExitCode, note, print_json, say, warn
from tauglich.tui.cli.watching import load_ahead, watch
from tauglich.tui.display.figures import money

_PUBLIC_FIELDS = ("run_id", "attempts", "estimates", "cost_usd", "warnings")


def place_order(make_order: Callable[[], AnyOrder], manner: Manner) -> NoReturn:
    """The order is made once the worker is starting, so that a look-up for it costs no time."""
    with Worker(paths.home()) as worker:
        order = make_order()
        if not (manner.detach or manner.dry_run):
            load_ahead()
        accepted = worker.submit(replace(order, dry_run=manner.dry_run))
    for warning in accepted.warnings:
        warn(warning)
    if accepted.regradable and isinstance(order, Rerun):
        runs = " or ".join(f"`tauglich regrade {run}`" for run in set(order.attempts.values()))
        note(f"The task is as it was. {runs} applies changed checks to stored attempts for free.")
    run_id = accepted.run_id
    if run_id is not None and not manner.detach:
        note(f"Run {run_id}: {_workload(accepted)}.")
        judges = [line.model for line in accepted.estimates if isinstance(order, Rejudge)]
        sys.exit(watch(run_id, manner, accepted.journal_offset, own=True, judges=judges))
    if manner.as_json:
        print_json({name: getattr(accepted, name) for name in _PUBLIC_FIELDS})
    elif run_id is None:
        _say_estimate(accepted)
    else:
        say(run_id)
        note(f"Started {_workload(accepted)}. Watch: tauglich attach {run_id}")
    sys.exit(ExitCode.PASSED)


def failure_shares() -> dict[str, float]:
    """For --fail-fast. The shipped measurements count, since they only give the order."""
    from tauglich.engine.store.history import History

    with History(paths.home()) as history:
        return history.failure_shares()


def _workload(accepted: Accepted) -> str:
    judgements = sum(line.attempts for line in accepted.estimates if line.judge)
    parts = [
        counted(n, noun)
        for n, noun in ((accepted.attempts, "attempt"), (judgements, "judgement"))
        if n
    ]
    return " and ".join(parts) or "nothing is left to do"


def _say_estimate(accepted: Accepted) -> None:
    for line in accepted.estimates:
        work = counted(line.attempts, "judgement" if line.judge else "attempt")
        tokens = f"about {line.input_tokens:,} tokens in and {line.output_tokens:,} out"
        say(f"{line.model}: {work}, {tokens}, cost {money(line.cost_usd)}")
    say(f"{_workload(accepted)}, estimated cost {money(accepted.cost_usd)}")
    note("This was a dry run: nothing was sent. Long reasoning can cost several times as much.")
