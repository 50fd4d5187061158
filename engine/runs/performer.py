"""Does one job, and makes its result durable before anyone hears of it."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from tauglich.engine.agents.model_loop import ModelLoop
from tauglich.engine.agents.scripts import Script
from tauglich.engine.models.client.pool import ModelPool
from tauglich.engine.records import (
    NOT_TRIED,
    AnyRecord,
    Attempt,
    Judgement,
    Notice,
    Outcome,
    Spent,
    Transcript,
    now,
)
from tauglich.engine.runs.budget import Budget, Reservation
from tauglich.engine.runs.jobs import (
    AttemptJob,
    Flight,
    attempt_record,
    deviation_notice,
)
from tauglich.engine.runs.log import log
from tauglich.engine.runs.metering import MeteredModel
from tauglich.engine.runs.plan import JudgeJob
from tauglich.engine.store.journal import JournalWriter

if TYPE_CHECKING:
    from tauglich.engine.packs.judge import Judge


class Performer:
    def __init__(
        self,
        run_id: str,
        journal: JournalWriter,
        pool: ModelPool,
        budget: Budget,
        warn: Callable[[str], None],
    ) -> None:
        self._run_id = run_id
        self._journal = journal
        self._pool = pool
        self._budget = budget
        self._warn = warn
        self._judges: dict[str, Judge] = {}
        self._stopped_judges: set[str] = set()

    async def perform(self, flight: Flight, reservation: Reservation) -> Attempt | Judgement | None:
        """Return the stored result, or None if the run cut the job short and it is still owed."""
        job = flight.job
        result: Attempt | Judgement | None
        try:
            if isinstance(job, JudgeJob):
                result = await self._judge(job, flight, reservation)
            else:
                result = await self._attempt(job, flight, reservation)
        except asyncio.CancelledError:
            task = asyncio.current_task()
            if task is None or not flight.recalled:
                raise
            task.uncancel()
            result = None
        flight.saving = True
        if result is None:
            if flight.cost_usd != 0:
                spent = Spent(
                    run_id=self._run_id, at=now(), model=job.spec.name, cost_usd=flight.cost_usd
                )
                await self.record(spent)
            return None
        transcript = None
        if isinstance(result, Attempt):
            transcript = Transcript(attempt_id=result.attempt_id, entries=flight.recorder.entries)
        notice = deviation_notice(result, job)
        await self.record(result, *([notice] if notice else []), transcript=transcript)
        return result

    async def record(self, *records: AnyRecord, transcript: Transcript | None = None) -> None:
        await self._journal.append(*records, transcript=transcript)
        for record in records:
            if isinstance(record, Notice) and record.level != "info":
                log(f"WARNING {record.text}")

    async def _attempt(
        self, job: AttemptJob, flight: Flight, reservation: Reservation
    ) -> Attempt | None:
        if job.spec.scripted is not None:
            outcome = await job.case.attempt(Script(job.spec.model), job.repeat, flight.recorder)
        elif (reason := self._pool.given_up(job.spec)) is not None:
            outcome = Outcome(verdict="error", reason=f"not tried: {reason}", cause=NOT_TRIED)
        else:
            model = MeteredModel(self._pool.model(job.spec), flight, self._budget, reservation)
            outcome = await job.case.attempt(ModelLoop(model), job.repeat, flight.recorder)
        if flight.cut_short and outcome.verdict == "error":
            return None
        return attempt_record(self._run_id, job, flight, outcome)

    async def _judge(
        self, job: JudgeJob, flight: Flight, reservation: Reservation
    ) -> Judgement | None:
        from tauglich.engine.packs.cases import PromptCase
        from tauglich.engine.packs.judge import Judge

        assert isinstance(job.case, PromptCase)
        judge = self._judges.setdefault(job.spec.name, Judge(job.spec.name))
        model = MeteredModel(self._pool.model(job.spec), flight, self._budget, reservation)
        judgement = await judge.grade(model, job.case, job.attempt, flight.recorder)
        if judge.stopped is not None and job.spec.name not in self._stopped_judges:
            self._stopped_judges.add(job.spec.name)
            self._warn(judge.stopped)
        if flight.cut_short and judgement.score is None:
            return None
        judgement.judge_fingerprint = job.spec.fingerprint
        return judgement
