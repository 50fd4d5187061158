"""Starts the servers of the next attempts while the model is still at work on others.

Such a job stays in its queue, so it has no slot and no share of the budget before its turn.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from itertools import chain, islice
from typing import TYPE_CHECKING

from tauglich.engine.models.client.pool import ModelPool
from tauglich.engine.trials.environment import Environment

if TYPE_CHECKING:
    from tauglich.engine.runs.jobs import Job
    from tauglich.engine.runs.lanes import Lane

MOST_WAITING = 16
_PER_SLOT = 2


class HeadStart:
    """The world of one job, with its servers starting."""

    def __init__(self, job: "Job", on_failure: Callable[[], Awaitable[None]]) -> None:
        self.job = job
        self._environment = job.new_environment()
        self._on_failure = on_failure
        self._starting = asyncio.create_task(self._environment.start_early())

    async def environment(self) -> Environment | None:
        """None if it did not start, and the job has to begin afresh."""
        await asyncio.wait([self._starting])
        if self._starting.exception() is None:
            return self._environment
        await self.clear_away()
        await self._on_failure()
        return None

    async def clear_away(self) -> None:
        self._starting.cancel()
        await asyncio.gather(self._starting, return_exceptions=True)
        await self._environment.discard()


class HeadStarts:
    def __init__(self, pool: ModelPool, wanted: bool) -> None:
        self._pool = pool
        self._wanted = wanted
        self._waiting: dict[int, HeadStart] = {}  # By the job's identity.
        self._clearing: set[asyncio.Task[None]] = set()

    async def __aenter__(self) -> None:
        pass

    async def __aexit__(self, *_: object) -> None:
        await self.end()

    def claim(self, job: "Job") -> HeadStart | None:
        """For a job whose turn has come. The caller gives it back."""
        if id(job) in self._waiting:
            return self._waiting.pop(id(job))
        return HeadStart(job, self.end) if self._is_worth_it(job) else None

    async def give_back(self, used: HeadStart) -> None:
        """The next attempt need not wait for these servers to exit, unless many have yet to."""
        self._clear_away(used)
        if len(self._clearing) > MOST_WAITING or not self._wanted:
            await asyncio.wait(self._clearing)

    def _is_worth_it(self, job: "Job") -> bool:
        if not (self._wanted and job.starts_early):
            return False
        return not any(each.agent.given_up(self._pool) for each in (job.forecast, *job.also_asks))

    def look_ahead(self, lanes: Collection["Lane"]) -> None:
        if not self._wanted:
            return
        soon = {id(job) for lane in lanes for job in lane.upcoming(MOST_WAITING)}
        self._drop(self._waiting.keys() - soon)
        most = max(1, MOST_WAITING // len(lanes))
        nexts = (
            islice(lane.upcoming(most), min(most, _PER_SLOT * lane.endpoint.slots.seats))
            for lane in lanes
        )
        for job in chain.from_iterable(nexts):
            has_room = len(self._waiting) < MOST_WAITING
            if has_room and id(job) not in self._waiting and self._is_worth_it(job):
                self._waiting[id(job)] = HeadStart(job, self.end)

    async def end(self) -> None:
        """Also after a start that failed: that server may want a port or a file to itself."""
        self._wanted = False
        self._drop(list(self._waiting))
        if self._clearing:
            await asyncio.wait(self._clearing)

    def _drop(self, keys: Collection[int]) -> None:
        for key in keys:
            self._clear_away(self._waiting.pop(key))

    def _clear_away(self, head_start: HeadStart) -> None:
        self._clearing.add(task := asyncio.create_task(head_start.clear_away()))
        task.add_done_callback(self._clearing.discard)
