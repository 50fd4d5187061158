"""Starts jobs as slots, shared tools and the budget allow, until all are done or the run stops."""

import asyncio
import sys
import traceback
from collections import deque
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Literal, Protocol

from tauglich.engine.errors import StorageError
from tauglich.engine.models.client.pool import ModelPool
from tauglich.engine.records import SETTLED, AnyRecord, Notice, RunEnded, Spent, Transcript, now
from tauglich.engine.runs.fail_fast import FailFast
from tauglich.engine.runs.head_starts import HeadStarts
from tauglich.engine.runs.jobs import Forecast, Job, Result, RunningJob
from tauglich.engine.runs.lanes import Lane, Queue
from tauglich.engine.runs.plan import Plan
from tauglich.engine.tools import world_folders

# Replies that are about to arrive are paid for already, so a stop waits this long for them.
GRACE_SECONDS = 3.0
# Jobs that start in one turn of the event loop stay in step, and then each waits for all the rest.
_STARTS_PER_TURN = 4

Watcher = Callable[["Scheduler"], Coroutine[None, None, None]]


class Sink(Protocol):
    """Where a run's records go, such as a `JournalWriter`. Redacting them is its task."""

    trouble: str | None  # Once set, the run starts nothing more.

    async def append(self, *records: AnyRecord, transcript: Transcript | None = None) -> None: ...


class NoticeSink:
    """For a run that stores nothing. It keeps the warnings, which are not yet redacted."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.trouble: str | None = None

    async def append(self, *records: AnyRecord, transcript: Transcript | None = None) -> None:
        self.texts += [record.text for record in records if isinstance(record, Notice)]


async def run(plan: Plan, sink: Sink, watcher: Watcher | None = None) -> RunEnded:
    """Do the plan in this process. Cancelling stops it at once, and keeps every result.

    The watcher begins once the sink has the opening records, and is cancelled at the end.
    """
    plan.acceptance()
    world_folders.remove_abandoned()
    scheduler = Scheduler(plan, sink)
    await sink.append(*plan.opening_records())
    watching = asyncio.create_task(watcher(scheduler) if watcher else asyncio.sleep(0))
    working = asyncio.create_task(scheduler.run())
    try:
        return await asyncio.shield(working)
    finally:
        if not working.done():
            scheduler.stop("it was cancelled", grace=False)
            await asyncio.wait([working])
        watching.cancel()
        await asyncio.wait([watching])


class Scheduler:
    def __init__(self, plan: Plan, sink: Sink) -> None:
        self.budget = plan.budget()
        self.lanes: dict[object, Lane] = {}
        self.running: dict[RunningJob, asyncio.Task[None]] = {}
        self.done = self.total = 0
        self.stop_reason: str | None = None
        self._plan = plan
        self._sink = sink
        limits = plan.limits
        self._pool = ModelPool(
            limits.timeout, limits.retries, limits.concurrency, plan.secrets, notify=self._warn
        )
        # Whoever asks for one at a time may have a server whose start disturbs another.
        ahead = limits.concurrency != 1 and any(work.starts_early for work in plan.work)
        self._head_starts = HeadStarts(self._pool, ahead)
        self._wake = asyncio.Event()
        self._queues: dict[str, Queue] = {}
        self._warned: set[str] = set()
        self._warnings: list[Notice] = []
        self._state_in_use: set[str] = set()
        self._out_of_money = False
        self._fail_fast = plan.fail_fast
        self._dropped = 0
        for job in plan.jobs():
            self._add(job)

    async def run(self) -> RunEnded:
        async with self._pool, self._head_starts:
            while True:
                self._wake.clear()
                await self._record_warnings()
                self._dispatch()
                if not self.running and not self._warnings:
                    break
                await self._wake.wait()
        ended = RunEnded(
            run_id=self._plan.run_id, at=now(), state="finished", budget_used_usd=self.budget.used
        )
        if self.done < self.total:
            ended.state = "stopped"
            ended.reason = self._why_stopped()
        await self._sink.append(ended)
        return ended

    def _why_stopped(self) -> str:
        if self.done + self._dropped == self.total:
            return SETTLED
        return self.stop_reason or f"the budget of ${self.budget.cap:g} would not cover more"

    def stop(self, reason: str, grace: bool = True) -> None:
        """Start nothing more, and soon cancel what is in flight. A second call does so at once."""
        if grace and self.stop_reason is None:
            asyncio.get_running_loop().call_later(GRACE_SECONDS, self._recall)
        else:
            self._recall()
        self.stop_reason = self.stop_reason or reason
        self._wake.set()

    def _recall(self) -> None:
        for running, task in self.running.items():
            if not running.saving and not running.recalled:
                running.recalled = True
                # Deferred, since a task that is cancelled before its first step never cleans up.
                task.get_loop().call_soon(_cancel, running, task)

    def _add(self, job: Job) -> None:
        self._queue(job.forecast).jobs.append(job)
        self.total += 1
        self._expect(job, 1)

    def _expect(self, job: Job, change: int) -> None:
        for forecast in job.may_follow:
            self._queue(forecast).expected += change
            self.total += change

    def _queue(self, forecast: Forecast) -> Queue:
        if forecast.payer not in self._queues:
            endpoint = forecast.agent.lane(self._pool)
            endpoint.slots.on_change = self._wake.set
            lane = self.lanes.setdefault(endpoint, Lane(endpoint))
            self._queues[forecast.payer] = lane.new_queue(forecast.judging)
        return self._queues[forecast.payer]

    def _dispatch(self) -> None:
        self.stop_reason = self.stop_reason or self._sink.trouble
        if self.stop_reason is not None:
            return
        self._start_jobs(in_order=True)
        if not self.running:
            # What the rest was waiting for is beyond the budget, and will never come.
            self._start_jobs(in_order=False)
        if self.running:
            self._head_starts.look_ahead(self.lanes.values())

    def _start_jobs(self, in_order: bool) -> None:
        for lane in self.lanes.values():
            for _ in range(_STARTS_PER_TURN):
                if not any(self._try(lane, queue) for queue in lane.candidates(in_order)):
                    break
            else:
                asyncio.get_running_loop().call_soon(self._wake.set)

    def _try(self, lane: Lane, queue: Queue) -> bool:
        if self._fail_fast and queue.open >= self._fail_fast.seats(queue):
            return False
        job, budget = queue.jobs[0], self.budget
        asked = () if budget.cap is None else (job.forecast, *job.also_asks)
        estimate = sum(forecast.usd or 0.0 for forecast in asked)
        if not self._state_in_use.isdisjoint(job.shared_state) or (estimate and self._out_of_money):
            return False
        reservation = budget.reserve(job.forecast.payer, estimate)
        if reservation is None:
            return False
        self._state_in_use |= job.shared_state
        running = RunningJob(
            lane.take(queue), self._plan.run_id, self._pool, budget, reservation, self._warn
        )
        running.head_start = self._head_starts.claim(job)
        self.running[running] = asyncio.create_task(self._do(running, lane, queue))
        return True

    async def _do(self, running: RunningJob, lane: Lane, queue: Queue) -> None:
        try:
            if (result := await self._perform(running)) is not None:
                self.done += 1
                for job in result.next_jobs:
                    self._add(job)
                if self._fail_fast:
                    self._heed(self._fail_fast, running, result, queue)
            else:
                self._dropped += running.dropped
        except StorageError as error:
            self.stop(str(error))
        except Exception as error:
            # Our own bug. The other results are worth saving, and the run can be resumed.
            print(self._plan.secrets.redact(traceback.format_exc()), file=sys.stderr)
            self.stop(f"tauglich itself failed ({error!r}); the run's worker.log has the details")
        finally:
            del self.running[running]
            lane.finish(queue)
            self._expect(running.job, -1)
            self.budget.release(running.reservation)
            self._state_in_use -= running.job.shared_state
            self._out_of_money |= running.cut_short and not (running.recalled or running.dropped)
            self._wake.set()

    def _heed(self, fail_fast: FailFast, ended: RunningJob, result: Result, own: Queue) -> None:
        """Drop all that is left of a model which this result, or an earlier one, has refused."""
        if news := fail_fast.hear(ended.job, result, own):
            self._warn(news, "info")
        if not (news or (ended.dropped and result.next_jobs)):
            return
        for running in self.running:
            running.dropped = fail_fast.drops(running.job)
        for queue in self._queues.values():
            for job in filter(fail_fast.drops, queue.jobs):
                self._dropped += 1
                self._expect(job, -1)
            queue.jobs = deque(job for job in queue.jobs if not fail_fast.drops(job))

    async def _perform(self, running: RunningJob) -> Result | None:
        """The result is stored before anyone hears of it."""
        try:
            result = await running.job.perform(running)
        except asyncio.CancelledError:
            if not running.absorb_recall():
                raise
            result = None
        finally:
            running.saving = True
            if running.head_start:
                await self._head_starts.give_back(running.head_start)
        if result is not None:
            await self._sink.append(*result.records, transcript=result.transcript)
        elif costs := [pair for pair in running.costs.items() if pair[1] != 0]:
            spent = partial(Spent, run_id=running.run_id, at=now())
            await self._sink.append(*(spent(model=model, cost_usd=cost) for model, cost in costs))
        return result

    def _warn(self, text: str, level: Literal["info", "warning"] = "warning") -> None:
        if text not in self._warned:
            self._warned.add(text)
            notice = Notice(run_id=self._plan.run_id, at=now(), level=level, text=text)
            self._warnings.append(notice)
            self._wake.set()

    async def _record_warnings(self) -> None:
        if warnings := self._warnings:
            self._warnings = []
            try:
                await self._sink.append(*warnings)
            except StorageError as error:
                self.stop(str(error))


def _cancel(running: RunningJob, task: asyncio.Task[None]) -> None:
    if not running.saving:
        task.cancel()
