"""The worker process: reads one order, answers it, and then does the run on its own."""

import asyncio
import contextlib
import gc
import io
import os
import shutil
import signal
import sys
from collections.abc import Callable
from pathlib import Path

import msgspec

from tauglich.engine import paths
from tauglich.engine.errors import InputError, TauglichError
from tauglich.engine.records import AnyRecord, Notice, Transcript
from tauglich.engine.runs.live import LOG_FILE, LiveWriter, live_folder
from tauglich.engine.runs.orders import Accepted, AnyOrder, Refused
from tauglich.engine.runs.planning import Planner
from tauglich.engine.runs.scheduler import Scheduler, run
from tauglich.engine.secrets import Secrets
from tauglich.engine.store.journal import JournalWriter
from tauglich.engine.store.layout import run_folder
from tauglich.engine.text import printable

_SECONDS_BETWEEN_LIVE_FILES = 0.25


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


async def _serve(planner: Planner, home: Path, accept: Callable[[Accepted], None]) -> None:
    plan = await planner.plan()
    accepted, folder = plan.acceptance(), run_folder(home, plan.run_id)
    if planner.order.dry_run:
        accept(accepted)
        return

    async def watch(scheduler: Scheduler) -> None:
        loop = asyncio.get_running_loop()
        for number in (signal.SIGTERM, signal.SIGINT):
            loop.add_signal_handler(number, scheduler.stop, "it was asked to stop")
        loop.add_signal_handler(signal.SIGHUP, lambda: None)
        accept(accepted)
        # The plan lives as long as the process, so the collector need not walk it again.
        gc.freeze()
        gc.enable()
        live = LiveWriter(folder, scheduler, plan.secrets)
        try:
            while True:
                live.write()
                await asyncio.sleep(_SECONDS_BETWEEN_LIVE_FILES)
        finally:
            shutil.rmtree(live_folder(folder), ignore_errors=True)

    with contextlib.closing(_LoggingJournal(folder, plan.secrets)) as journal:
        if journal.offset > (plan.earlier.offset if plan.earlier else 0):
            raise InputError(f"Another worker has just added to {plan.run_id}. Try again.")
        accepted.run_id, accepted.journal_offset = plan.run_id, journal.offset
        shutil.rmtree(live_folder(folder), ignore_errors=True)
        with (folder / LOG_FILE).open("ab") as log:
            os.dup2(log.fileno(), sys.stderr.fileno(), inheritable=False)
        ended = await run(plan, journal, watch)
        print(printable(f"{ended.state} {ended.reason}".strip()))


def main() -> None:
    gc.disable()
    os.umask(0o077)
    # A user's tool may print while it is imported, which must not garble the answer.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    home, secrets = paths.home(), Secrets()
    # What Python prints is redacted. What other programs print cannot be, so it is dropped.
    sys.stdout = sys.stderr = _RedactedOutput(os.dup(sys.stderr.fileno()), secrets)
    with Path(os.devnull).open("wb") as nowhere:
        for descriptor in (1, 2):
            os.dup2(nowhere.fileno(), descriptor)

    def answer(message: Accepted | Refused) -> None:
        # If whoever asked has hung up since, the run goes on all the same.
        with contextlib.suppress(BrokenPipeError), answers:
            answers.write(secrets.encode(message) + b"\n")

    if not (order := sys.stdin.buffer.read()):
        return
    try:
        planner = Planner(msgspec.json.decode(order, type=AnyOrder), home, Path(), secrets)
        os.chdir(planner.folder)  # Users' Python tools get the working folder that the run had.
        asyncio.run(_serve(planner, home, answer))
    except (TauglichError, OSError) as error:
        advice = "Free some space, or point TAUGLICH_HOME at a folder that you can write."
        if answers.closed:
            print(printable(f"stopped {error}"))
        elif isinstance(error, OSError):
            answer(Refused(message=f"Cannot start a run in {home}: {error}. {advice}"))
        else:
            answer(Refused(message=str(error)))


if __name__ == "__main__":
    main()
