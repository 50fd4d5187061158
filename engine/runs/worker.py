"""The worker process: reads one order, answers it, and then does the run on its own."""

import asyncio
import contextlib
import gc
import os
import signal
import sys
from typing import BinaryIO

import msgspec

from tauglich.engine import paths
from tauglich.engine.errors import InputError, StorageError, TauglichError
from tauglich.engine.records import total
from tauglich.engine.runs.broadcast import Broadcast
from tauglich.engine.runs.estimates import estimate_plan, refuse_unkeepable_budget
from tauglich.engine.runs.live import LOG_FILE
from tauglich.engine.runs.log import log, send_output_to, take_over_output
from tauglich.engine.runs.orders import Accepted, AnyOrder, Refused
from tauglich.engine.runs.plan import Plan
from tauglich.engine.runs.planning import make_plan
from tauglich.engine.runs.scheduler import Scheduler
from tauglich.engine.secrets import Secrets
from tauglich.engine.store.journal import JournalWriter
from tauglich.engine.store.layout import run_folder


async def serve(order: AnyOrder, answers: BinaryIO, secrets: Secrets) -> None:
    home = paths.home()

    def answer(message: Accepted | Refused) -> None:
        # If whoever asked has hung up since, the run goes on all the same.
        with contextlib.suppress(BrokenPipeError), answers:
            answers.write(secrets.encode(message) + b"\n")

    with contextlib.ExitStack() as stack:
        try:
            plan = await make_plan(order, home, secrets)
            accepted = _acceptance(plan)
            if order.dry_run:
                answer(accepted)
                return
            folder = run_folder(home, plan.run_id)
            journal = stack.enter_context(contextlib.closing(JournalWriter(folder, secrets)))
            if journal.offset > plan.earlier_offset:
                raise InputError(f"Another worker has just added to {plan.run_id}. Try again.")
            scheduler = Scheduler(plan, journal, secrets)
            _stop_on_signals(scheduler)
            accepted.run_id, accepted.journal_offset = plan.run_id, journal.offset
            send_output_to(folder / LOG_FILE)
            await journal.append(*plan.opening_records())
        except TauglichError as error:
            answer(Refused(message=str(error)))
            return
        except OSError as error:
            advice = "Free some space, or point TAUGLICH_HOME at a folder that you can write."
            answer(Refused(message=f"Cannot start a run in {home}: {error}. {advice}"))
            return
        answer(accepted)
        # The plan lives as long as the process, so the collector need not walk it again.
        gc.freeze()
        gc.enable()
        await _carry_out(scheduler, journal, Broadcast(folder, scheduler, secrets))


async def _carry_out(scheduler: Scheduler, journal: JournalWriter, broadcast: Broadcast) -> None:
    publishing = asyncio.create_task(broadcast.run())
    try:
        ended = await scheduler.run()
        log(f"{ended.state} {ended.reason}".strip())
        await journal.append(ended)
    except StorageError as error:
        log(f"stopped {error}")
    finally:
        publishing.cancel()
        await asyncio.wait([publishing])


def _acceptance(plan: Plan) -> Accepted:
    estimates = estimate_plan(plan)
    refuse_unkeepable_budget(plan, estimates)
    return Accepted(
        run_id=None,
        attempts=plan.attempts,
        estimates=estimates,
        cost_usd=total(line.cost_usd for line in estimates),
        warnings=list(plan.warnings),
    )


def _stop_on_signals(scheduler: Scheduler) -> None:
    loop = asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, scheduler.stop, "it was asked to stop")
    loop.add_signal_handler(signal.SIGHUP, lambda: None)


def main() -> None:
    gc.disable()
    os.umask(0o077)
    # A user's tool may print while it is imported, which must not garble the answer.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    secrets = Secrets()
    take_over_output(secrets)
    if order := sys.stdin.buffer.read():
        asyncio.run(serve(msgspec.json.decode(order, type=AnyOrder), answers, secrets))


if __name__ == "__main__":
    main()
