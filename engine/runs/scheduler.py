"""Starts jobs as slots, shared tools and the budget allow, until all are done or the run stops."""

import asyncio
import traceback
from functools import partial

from tauglich.engine.errors import StorageError
from tauglich.engine.models.client.pool import ModelPool
from tauglich.engine.models.client.slots import Slots
from tauglich.engine.models.setup.prices import price_of
from tauglich.engine.models.setup.spec import ModelSpec
from tauglich.engine.records import Attempt, Notice, RunEnded, now
from tauglich.engine.runs.budget import Reservation
from tauglich.engine.runs.jobs import AttemptJob, Flight, Job
from tauglich.engine.runs.lanes import Lane, Queue
from tauglich.engine.runs.log import log
from tauglich.engine.runs.performer import Performer
from tauglich.engine.runs.plan import JudgeJob, Plan
from tauglich.engine.secrets import Secrets
from tauglich.engine.store.journal import JournalWriter

# Replies that are about to arrive are paid for already, so a stop waits this long for them.
GRACE_SECONDS = 3.0
# Jobs that start in one turn of the event loop stay in step, and then each waits for all the rest.
_STARTS_PER_TURN = 4
_SCRIPTED_SLOTS = 4


class Scheduler:
    def __init__(self, plan: Plan, journal: JournalWriter, secrets: Secrets) -> None:
        self.budget = plan.budget()
        self.lanes: dict[object, Lane] = {}
        self.flights: dict[Flight, asyncio.Task[None]] = {}
        self.done = 0
        self.total = plan.attempts + plan.answers * len(plan.judges) + len(plan.ungraded)
        self.answers_to_come = plan.answers
        self.stop_reason: str | None = None
        self._plan = plan
        self._journal = journal
        limits = plan.limits
        self._pool = ModelPool(
            timeout=limits.timeout,
            retries=limits.retries,
            concurrency=limits.concurrency,
            secrets=secrets,
            notify=self._warn,
        )
        self._performer = Performer(plan.run_id, journal, self._pool, self.budget, self._warn)
        self._wake = asyncio.Event()
        self._warnings: list[Notice] = []
        self._state_in_use: set[str] = set()
        self._out_of_money = False

    async def run(self) -> RunEnded:
        async with self._pool:
            self._fill_lanes()
            while True:
                self._wake.clear()
                await self._record_warnings()
                self._dispatch()
                if not self.flights and not self._warnings:
                    break
                await self._wake.wait()
        ended = partial(
            RunEnded, run_id=self._plan.run_id, at=now(), budget_used_usd=self.budget.used
        )
        if self.done >= self.total:
            return ended(state="finished")
        reason = self.stop_reason or f"the budget of ${self.budget.cap:g} would not cover more"
        return ended(state="stopped", reason=reason)

    def stop(self, reason: str) -> None:
        """Start nothing more, and soon cancel what is in flight. A second call does so at once."""
        if self.stop_reason is None:
            self.stop_reason = reason
            asyncio.get_running_loop().call_later(GRACE_SECONDS, self._recall_flights)
        else:
            self._recall_flights()
        self._wake.set()

    def _recall_flights(self) -> None:
        for flight, task in self.flights.items():
            if not flight.saving and not flight.recalled:
                flight.recalled = True
                # Deferred, since a task that is cancelled before its first step never cleans up.
                task.get_loop().call_soon(_cancel, flight, task)

    def _fill_lanes(self) -> None:
        for work in self._plan.work:
            lane = self._lane(work.model)
            for repeat in work.repeats:
                lane.add(AttemptJob(work, repeat))
        for judge in self._plan.judges:
            self._lane(judge).queue(judge.name, judging=True)
        for job in self._plan.ungraded:
            self._lane(job.spec).add(job)

    def _lane(self, spec: ModelSpec) -> Lane:
        endpoint = None if spec.scripted is not None else self._pool.endpoint(spec)
        if endpoint not in self.lanes:
            if endpoint is None:
                slots = Slots(fixed=_SCRIPTED_SLOTS)
                slots.reason = "scripted"
                self.lanes[endpoint] = Lane("reference", slots, False)
            else:
                endpoint.slots.on_change = self._wake.set
                self.lanes[endpoint] = Lane(endpoint.name, endpoint.slots, endpoint.local)
        return self.lanes[endpoint]

    def _dispatch(self) -> None:
        if self.stop_reason is None:
            self.stop_reason = self._journal.trouble
        if self.stop_reason is not None:
            return
        self._start_jobs(in_order=True)
        if not self.flights:
            # What the rest was waiting for is beyond the budget, and will never come.
            self._start_jobs(in_order=False)

    def _start_jobs(self, in_order: bool) -> None:
        to_come = self.answers_to_come > 0
        for lane in self.lanes.values():
            for _ in range(_STARTS_PER_TURN):
                if not any(self._try(lane, queue) for queue in lane.candidates(in_order, to_come)):
                    break
            else:
                asyncio.get_running_loop().call_soon(self._wake.set)

    def _try(self, lane: Lane, queue: Queue) -> bool:
        job = queue.jobs[0]
        if not self._state_in_use.isdisjoint(job.case.shared_state):
            return False
        estimate = self._estimate(job)
        if estimate and self._out_of_money:
            return False
        reservation = self.budget.reserve(job.payer, estimate)
        if reservation is None:
            return False
        self._state_in_use |= job.case.shared_state
        flight = Flight.of(lane.take(queue))
        self.flights[flight] = asyncio.create_task(self._fly(flight, lane, queue, reservation))
        return True

    def _estimate(self, job: Job) -> float:
        if self.budget.cap is None:
            return 0.0
        return price_of(job.spec, *job.tokens()) or 0.0

    async def _fly(
        self, flight: Flight, lane: Lane, queue: Queue, reservation: Reservation
    ) -> None:
        job, result = flight.job, None
        try:
            result = await self._performer.perform(flight, reservation)
        except StorageError as error:
            self.stop(str(error))
        except Exception as error:
            # Our own bug. The other results are worth saving, and the run can be resumed.
            log(traceback.format_exc())
            self.stop(f"tauglich itself failed ({error!r}); the run's worker.log has the details")
        finally:
            del self.flights[flight]
            lane.finish(queue)
            self.budget.release(reservation)
            self._state_in_use -= job.case.shared_state
            self._wake.set()
        self.done += result is not None
        self._out_of_money |= flight.cut_short and not flight.recalled
        if isinstance(job, AttemptJob) and job.case.info.kind == "prompt":
            self.answers_to_come -= 1
            if isinstance(result, Attempt):
                self._send_to_judges(job, result)

    def _send_to_judges(self, job: AttemptJob, attempt: Attempt) -> None:
        for judge in self._plan.judges:
            if attempt.verdict == "answered":
                self._lane(judge).add(JudgeJob(judge, job.case, attempt))
            else:
                self.total -= 1

    def _warn(self, text: str) -> None:
        self._warnings.append(
            Notice(run_id=self._plan.run_id, at=now(), level="warning", text=text)
        )
        self._wake.set()

    async def _record_warnings(self) -> None:
        if warnings := self._warnings:
            self._warnings = []
            try:
                await self._performer.record(*warnings)
            except StorageError as error:
                self.stop(str(error))


def _cancel(flight: Flight, task: asyncio.Task[None]) -> None:
    if not flight.saving:
        task.cancel()
