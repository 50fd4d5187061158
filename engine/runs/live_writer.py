"""Writes what a run is doing into its live files, for whoever is watching."""

import asyncio
import contextlib
import shutil
from pathlib import Path

from msgspec.structs import replace

from tauglich.engine import paths
from tauglich.engine.records import Entry, now
from tauglich.engine.runs.jobs import RunningJob
from tauglich.engine.runs.live import STATUS_FILE, InFlight, Status, live_folder
from tauglich.engine.runs.scheduler import Scheduler
from tauglich.engine.secrets import Secrets

_SECONDS_BETWEEN_LIVE_FILES = 0.25
_WORTH_WATCHING_SECONDS = 0.5  # A quicker attempt is in the journal before anyone could look.
_LIVE_CHARACTERS = 32_000


class LiveWriter:
    def __init__(self, run_folder: Path, scheduler: Scheduler, secrets: Secrets) -> None:
        self._folder = live_folder(run_folder)
        self._scheduler = scheduler
        self._secrets = secrets
        self._shown: dict[RunningJob, tuple[int, ...]] = {}

    async def keep_writing(self) -> None:
        """Until cancelled, and then remove the files."""
        shutil.rmtree(self._folder, ignore_errors=True)
        try:
            while True:
                self._write_all()
                await asyncio.sleep(_SECONDS_BETWEEN_LIVE_FILES)
        finally:
            shutil.rmtree(self._folder, ignore_errors=True)

    def _write_all(self) -> None:
        jobs = {job: shown for job in self._scheduler.running if (shown := job.job.in_flight(job))}
        # These files are a courtesy: a full disk must not end the run through them.
        with contextlib.suppress(OSError):
            paths.private_folder(self._folder)
            self._write(STATUS_FILE, self._status(list(jobs.values())))
            self._write_transcripts([job for job in jobs if jobs[job].attempt_id == job.id])

    def _status(self, in_flight: list[InFlight]) -> Status:
        run = self._scheduler
        lanes = run.lanes.values()
        return Status(
            at=now(),
            done=run.done,
            total=run.total,
            seconds_left=max(filter(None, (lane.seconds_left() for lane in lanes)), default=None),
            spent_usd=run.budget.spent,
            budget_usd=run.budget.cap,
            stopping=run.stop_reason is not None,
            in_flight=in_flight,
            endpoints=[lane.status() for lane in lanes],
        )

    def _write_transcripts(self, jobs: list[RunningJob]) -> None:
        for ended in self._shown.keys() - jobs:
            del self._shown[ended]
            (self._folder / f"{ended.id}.json").unlink(missing_ok=True)
        old_enough = now() - _WORTH_WATCHING_SECONDS
        for job in jobs:
            recorder, draft = job.recorder, job.recorder.draft
            extent = len(recorder.entries), len(draft.text), len(draft.reasoning), len(draft.calls)
            if job.started_at <= old_enough and self._shown.get(job) != extent:
                self._shown[job] = extent
                self._write(f"{job.id}.json", [self._clipped(each) for each in recorder.so_far()])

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
