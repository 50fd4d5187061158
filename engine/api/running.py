"""A run from Python. A worker does it, as for the command, so the caller never holds its lock."""

import asyncio
import logging
import math
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, TypedDict, Unpack

import msgspec
from msgspec import Meta

from tauglich.engine import paths
from tauglich.engine.errors import InputError, suggest
from tauglich.engine.runs.control import Worker, end_run, exit_code, wait_until_ended
from tauglich.engine.runs.orders import Accepted, Limits, NewRun
from tauglich.engine.store.layout import is_running, run_folder
from tauglich.engine.store.rows import AttemptFilter, AttemptRow, Cell, Scorecard
from tauglich.engine.text import printable

Selectors = str | Path | Sequence[str | Path]

_SECONDS_BETWEEN_LOOKS = 0.05
_LISTS = ("selectors", "models", "judges", "tags", "under")


class Options(TypedDict, total=False):
    """Those of `tauglich run`."""

    models: Sequence[str]
    agent: str | None
    judges: Sequence[str]
    tags: Sequence[str]
    under: Sequence[str]
    repeats: Annotated[int, Meta(ge=1, le=10**9)]
    budget: Annotated[float, Meta(ge=0, le=sys.float_info.max)] | None
    fresh: bool


class _Arguments(Options, total=False):
    selectors: Sequence[str]


@dataclass(frozen=True)
class Results:
    """What `tauglich run --json` prints under these names."""

    run_id: str
    exit_code: int
    attempts: list[AttemptRow] = field(repr=False)
    matrix: list[Cell] = field(repr=False)
    scorecards: list[Scorecard] = field(repr=False)


def run(selectors: Selectors = (), **options: Unpack[Options]) -> Results:
    """Do what `tauglich run` does, and wait for the end. An interrupt stops the run.

    The options are models, agent, judges, tags, under, repeats, budget and fresh.
    Raises `InputError`, with nothing spent.
    """
    home = paths.home()
    return _results(home, carry_out(new_order(selectors, options), home, _log_warnings))


async def run_async(selectors: Selectors = (), **options: Unpack[Options]) -> Results:
    """`run`, without holding up the loop. A cancellation stops the run."""
    order, home, thread = new_order(selectors, options), paths.home(), ThreadPoolExecutor(1)
    submitted = None
    try:
        with Worker(home) as worker:
            submitted = thread.submit(worker.submit, order)
            accepted = await asyncio.wrap_future(submitted)
        assert accepted.run_id is not None
        _log_warnings(accepted)
        while is_running(run_folder(home, accepted.run_id)):
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        return await asyncio.wrap_future(thread.submit(_results, home, accepted.run_id))
    except (asyncio.CancelledError, KeyboardInterrupt):
        # In the same thread, so that an order which is just being accepted is not missed.
        await asyncio.shield(asyncio.wrap_future(thread.submit(_stop_if_begun, home, submitted)))
        raise
    finally:
        thread.shutdown(wait=False)


def new_order(selectors: Selectors, options: Mapping[str, object]) -> NewRun:
    known = Options.__annotations__
    for name in (name for name in options if name not in known):
        raise InputError(f"A run has no option {name!r}. {suggest(name, known)}")
    given = {"selectors": selectors, **options}
    given |= {name: _listed(given[name]) for name in _LISTS if name in given}
    try:
        checked: dict[str, Any] = dict(msgspec.convert(given, _Arguments))
    except msgspec.ValidationError as error:
        raise InputError(f"An argument is wrong. {str(error).replace('$.', '')}.") from None
    limits = Limits(budget_usd=checked.pop("budget", None))
    return NewRun(**{"models": [], **checked}, limits=limits)


def _listed(value: object) -> object:
    """One name is a list of one, and not of its letters."""
    values = [value] if isinstance(value, str | os.PathLike) else value
    if not isinstance(values, list | tuple):
        return value
    return [os.fspath(each) if isinstance(each, os.PathLike) else each for each in values]


def carry_out(order: NewRun, home: Path, on_start: Callable[[Accepted], None]) -> str:
    """Gives the id of the run, once that has ended. Whatever ends the wait stops the run."""
    run_id = None
    try:
        with Worker(home) as worker:
            accepted = worker.submit(order)
            run_id = accepted.run_id
        assert run_id is not None
        on_start(accepted)
        wait_until_ended(home, run_id, math.inf)
    except BaseException:
        if run_id is not None:
            _stop(home, run_id)
        raise
    return run_id


def _stop_if_begun(home: Path, submitted: Future[Accepted] | None) -> None:
    if submitted is None or submitted.cancelled() or submitted.exception():
        return
    if run_id := submitted.result().run_id:
        _stop(home, run_id)


def _stop(home: Path, run_id: str) -> None:
    if end_run(home, run_id) != "not running":
        warn(f"The run is stopped, and its results are kept. Finish it: tauglich resume {run_id}")


def _results(home: Path, run_id: str) -> Results:
    from tauglich.engine.store.history import History

    with History(home) as history:
        row, cells = history.run(run_id), history.matrix(run_id)
        cards = history.scorecards(run_id) if row.answered or not cells else []
        attempts = history.attempts(AttemptFilter(run_id=run_id), limit=None)
        for warning in history.warnings:
            warn(warning)
    if row.state != "finished":
        why = f" because {row.reason}" if row.reason else ""
        warn(f"The run {row.state}{why}. Finish it: tauglich resume {run_id}")
    return Results(run_id, int(exit_code(row, cards)), attempts[::-1], cells, cards)


def _log_warnings(accepted: Accepted) -> None:
    for warning in accepted.warnings:
        warn(warning)


def warn(text: str) -> None:
    logging.getLogger("tauglich").warning(printable(text))
