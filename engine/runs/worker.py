"""The worker process: reads one order, answers it, and then does the run on its own."""

import asyncio
import contextlib
import gc
import io
import os
import signal
import sys
from functools import partial
from pathlib import Path

import msgspec

from tauglich.engine import paths
from tauglich.engine.errors import InputError, TauglichError
from tauglich.engine.records import AnyRecord, Notice, Transcript
from tauglich.engine.runs.live import LOG_FILE
from tauglich.engine.runs.live_writer import LiveWriter
from tauglich.engine.runs.orders import Accepted, AnyOrder, Refused, Regrade
from tauglich.engine.runs.planning import Planner
from tauglich.engine.runs.scheduler import Scheduler, run
from tauglich.engine.secrets import Secrets
from tauglich.engine.store.journal import JournalWriter
from tauglich.engine.store.layout import is_try, run_folder, set_excluded
from tauglich.engine.text import printable

_ALLOCATIONS_PER_COLLECTION = 5_000  # Fewer would find most attempts still at work.


class _RedactedOutput(io.TextIOWrapper):
    def __init__(self, descriptor: int, secrets: Secrets) -> None:
        file = os.fdopen(descriptor, "wb", buffering=0)
        super().__init__(file, "utf-8", "backslashreplace", write_through=True)
        self._secrets = secrets

    def write(self, text: str) -> int:
        # The journal has all that matters, so a full disk may swallow this.
        with contextlib.suppress(OSError):
            super().write(self._secrets.redact(text))
        return len(text)


class _LoggingJournal(JournalWriter):
    async def append(self, *records: AnyRecord, transcript: Transcript | None = None) -> None:
        await super().append(*records, transcript=transcript)
        for record in records:
            if isinstance(record, Notice) and record.level != "info":
                print(printable(f"WARNING {record.text}"))


class _FrontEnd:
    """Whoever has started this worker. Nothing else may read its orders or garble the answers."""

    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self._orders = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
        self._answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")

    @property
    def is_answered(self) -> bool:
        return self._answers.closed

    def listen(self) -> bytes:
        """Nothing, if it has hung up."""
        return self._orders.readline()

    def confirms(self, estimate: Accepted) -> bool:
        with contextlib.suppress(BrokenPipeError):
            self._send(estimate)
        return bool(self.listen())

    def answer(self, message: Accepted | Refused) -> None:
        # If it has hung up since, the run goes on all the same.
        with contextlib.suppress(BrokenPipeError), self._orders, self._answers:
            self._send(message)

    def _send(self, message: Accepted | Refused) -> None:
        self._answers.write(self._secrets.encode(message) + b"\n")
        self._answers.flush()


async def _serve(planner: Planner, home: Path, front_end: _FrontEnd) -> None:
    if isinstance(planner.order, Regrade):
        # Ctrl+C ends the replay, but not the moment in which its results are written.
        finish_anyway = partial(signal.signal, signal.SIGTERM, signal.SIG_IGN)
        front_end.answer(await planner.regrade(planner.order, finish_anyway))
        return
    plan = await planner.plan()
    accepted, folder = plan.acceptance(), run_folder(home, plan.run_id)
    if planner.order.dry_run and not front_end.confirms(accepted):
        return

    async def watch(scheduler: Scheduler) -> None:
        loop = asyncio.get_running_loop()
        for number in (signal.SIGTERM, signal.SIGINT):
            loop.add_signal_handler(number, scheduler.stop, "it was asked to stop")
        loop.add_signal_handler(signal.SIGHUP, lambda: None)
        front_end.answer(accepted)
        # The plan lives as long as the process, so the collector need not walk it again.
        gc.freeze()
        gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
        gc.enable()
        await LiveWriter(folder, scheduler, plan.secrets).keep_writing()

    # Users' code has ended by the time that the run's lock is free.
    journal = _LoggingJournal(folder, plan.secrets)
    with contextlib.closing(journal), contextlib.closing(planner):
        if journal.offset > (plan.earlier.offset if plan.earlier else 0):
            raise InputError(f"Another worker has just added to {plan.run_id}. Try again.")
        if plan.work and all(is_try(home, each.case.info.file) for each in plan.work):
            set_excluded(home, plan.run_id, True)
        accepted.run_id, accepted.journal_offset = plan.run_id, journal.offset
        with (folder / LOG_FILE).open("ab") as log:
            os.dup2(log.fileno(), sys.stderr.fileno(), inheritable=False)
        ended = await run(plan, journal, watch)
        print(printable(f"{ended.state} {ended.reason}".strip()))


def main() -> None:
    os.umask(0o077)
    home, secrets = paths.home(), Secrets()
    front_end = _FrontEnd(secrets)
    # What goes through Python's streams is redacted, as users' output does. The rest is dropped.
    sys.stdout = sys.stderr = _RedactedOutput(os.dup(sys.stderr.fileno()), secrets)
    with Path(os.devnull).open("r+b") as nowhere:
        for descriptor in (0, 1, 2):
            os.dup2(nowhere.fileno(), descriptor)
    if not (order := front_end.listen()):
        return
    try:
        planner = Planner(msgspec.json.decode(order, type=AnyOrder), home, Path(), secrets)
        os.chdir(planner.folder)  # The working folder that the run had.
        asyncio.run(_serve(planner, home, front_end))
    except (TauglichError, OSError) as error:
        advice = "Free some space, or point TAUGLICH_HOME at a folder that you can write."
        if front_end.is_answered:
            print(printable(f"stopped {error}"))
        elif isinstance(error, OSError):
            front_end.answer(Refused(message=f"Cannot start a run in {home}: {error}. {advice}"))
        else:
            front_end.answer(Refused(message=str(error)))
