"""Writes the live files a few times a second, for whoever is watching."""

import asyncio
import contextlib
import shutil
from pathlib import Path

from msgspec.structs import replace

from tauglich.engine.paths import private_folder
from tauglich.engine.records import Entry, now
from tauglich.engine.runs.jobs import AttemptJob, Flight
from tauglich.engine.runs.live import STATUS_FILE, EndpointStatus, InFlight, Status, live_folder
from tauglich.engine.runs.plan import JudgeJob
from tauglich.engine.runs.scheduler import Scheduler
from tauglich.engine.secrets import Secrets

_TICK_SECONDS = 0.25
_WORTH_WATCHING_SECONDS = 0.5  # A quicker attempt is in the journal before anyone could look.
_LIVE_CHARACTERS = 32_000


class Broadcast:
    def __init__(self, run_folder: Path, scheduler: Scheduler, secrets: Secrets) -> None:
        self._folder = live_folder(run_folder)
        self._scheduler = scheduler
        self._secrets = secrets
        self._shown: dict[Flight, tuple[int, ...]] = {}

    async def run(self) -> None:
        """Publish until cancelled, and then remove the files."""
        shutil.rmtree(self._folder, ignore_errors=True)
        try:
            while True:
                # These files are a courtesy: a full disk must not end the run through them.
                with contextlib.suppress(OSError):
                    private_folder(self._folder)
                    self._write(STATUS_FILE, self._status())
                    self._write_transcripts()
                await asyncio.sleep(_TICK_SECONDS)
        finally:
            shutil.rmtree(self._folder, ignore_errors=True)

    def _status(self) -> Status:
        run = self._scheduler
        lanes = run.lanes.values()
        times = [lane.seconds_left(run.answers_to_come * lane.judges()) for lane in lanes]
        return Status(
            at=now(),
            done=run.done,
            total=run.total,
            seconds_left=max((time for time in times if time), default=None),
            spent_usd=run.budget.spent,
            budget_usd=run.budget.cap,
            stopping=run.stop_reason is not None,
            in_flight=[_in_flight(flight) for flight in run.flights],
            endpoints=[
                EndpointStatus(
                    name=lane.name, slots=lane.slots.limit, busy=lane.open, reason=lane.slots.reason
                )
                for lane in lanes
            ],
        )

    def _write_transcripts(self) -> None:
        flights = self._scheduler.flights
        for landed in [flight for flight in self._shown if flight not in flights]:
            del self._shown[landed]
            (self._folder / f"{landed.attempt_id}.json").unlink(missing_ok=True)
        old_enough = now() - _WORTH_WATCHING_SECONDS
        for flight in flights:
            if not isinstance(flight.job, AttemptJob) or flight.started_at > old_enough:
                continue
            recorder, draft = flight.recorder, flight.recorder.draft
            extent = len(recorder.entries), len(draft.text), len(draft.reasoning), len(draft.calls)
            if self._shown.get(flight) != extent:
                self._shown[flight] = extent
                entries = [self._clipped(entry) for entry in recorder.so_far()]
                self._write(f"{flight.attempt_id}.json", entries)

    def _clipped(self, entry: Entry) -> Entry:
        if max(len(entry.text), len(entry.reasoning), len(entry.arguments)) <= _LIVE_CHARACTERS:
            return entry
        return replace(
            entry,
            text=self._end_of(entry.text),
            reasoning=self._end_of(entry.reasoning),
            arguments=self._end_of(entry.arguments),
        )

    def _end_of(self, text: str) -> str:
        if len(text) <= _LIVE_CHARACTERS:
            return text
        return "…" + self._secrets.redact(text)[-_LIVE_CHARACTERS:]

    def _write(self, name: str, value: object) -> None:
        draft = self._folder / "next"
        draft.write_bytes(self._secrets.encode(value))
        draft.replace(self._folder / name)


def _in_flight(flight: Flight) -> InFlight:
    job, info = flight.job, flight.job.case.info
    return InFlight(
        attempt_id=flight.attempt_id,
        model=job.attempt.model if isinstance(job, JudgeJob) else job.spec.name,
        kind=info.kind,
        suite=info.suite,
        case_id=info.case_id,
        variant=info.variant,
        repeat=job.attempt.repeat if isinstance(job, JudgeJob) else job.repeat,
        step=flight.recorder.steps + 1,
        started_at=flight.started_at,
        waiting=flight.recorder.draft.waiting,
        judge=job.spec.name if isinstance(job, JudgeJob) else None,
    )
