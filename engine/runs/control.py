"""All that a front end needs to make a run happen: start it, stop it, and tell how it ended."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

import msgspec

from tauglich.engine.errors import ExitCode, InputError, TauglichError
from tauglich.engine.records import RunEnded, RunStarted
from tauglich.engine.runs.orders import Accepted, AnyOrder, Refused
from tauglich.engine.store.journal import JournalTail
from tauglich.engine.store.layout import LOCK, is_running, run_folder

if TYPE_CHECKING:
    from tauglich.engine.store.rows import RunRow, Scorecard

# Seconds to wait after asking a worker to stop, after asking again, and after killing it.
_PATIENCE = (15.0, 3.0, 10.0)


def _launch(home: Path, streams: Sequence[int], *options: str) -> "subprocess.Popen[bytes]":
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "tauglich.engine.runs.worker_start", *options],
        env={**os.environ, "TAUGLICH_HOME": str(home)},
        stdin=streams[0],
        stdout=streams[1],
        stderr=streams[2],
        start_new_session=True,
    )
    # A long-lived dashboard would otherwise collect a zombie per run.
    threading.Thread(target=process.wait, daemon=True).start()
    return process


class Spare:
    """The front end's hold on a spare worker (see `spare.py`). Threads may share it."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self._requests: socket.socket | None = None
        self._turn = threading.RLock()

    def start(self) -> None:
        """It only saves time, so if it cannot start, each order gets a worker of its own."""
        with self._turn, contextlib.suppress(OSError):
            self.close()
            self._inherited = _inheritance()
            ours, theirs = socket.socketpair()
            with ours, theirs:
                streams = theirs.fileno(), subprocess.DEVNULL, subprocess.DEVNULL
                self._process = _launch(self._home, streams, "--spare")
                self._requests = ours.dup()

    def fork(self, streams: Sequence[int]) -> bool:
        """Have a worker start on these standard streams, and tell whether one will."""
        with self._turn:
            if self._requests is None:
                return False
            if self._inherited == _inheritance():
                with contextlib.suppress(OSError):
                    return bool(socket.send_fds(self._requests, [b"."], streams))
            self.start()  # For the next order.
            return False

    def close(self) -> None:
        with self._turn:
            if self._requests is not None:
                self._requests.close()
                self._process.terminate()
            self._requests = None


def _inheritance() -> tuple[dict[str, str], int]:
    """What a new process would get from this one now: its variables and its working folder."""
    return dict(os.environ), Path().stat().st_ino


class Worker:
    """A worker process that waits for its order.

    It plans in its own interpreter, so it always sees the files as they are now, and it has its
    own session, so it outlives the terminal. Start it early: it loads while the caller prepares.
    """

    def __init__(self, home: Path, spare: Spare | None = None) -> None:
        self._complaints = tempfile.TemporaryFile()  # noqa: SIM115 (closed on exit)
        (its_input, orders), (answers, its_output) = os.pipe(), os.pipe()
        self._orders, self._answers = os.fdopen(orders, "wb"), os.fdopen(answers, "rb")
        streams = its_input, its_output, self._complaints.fileno()
        try:
            self._process = None if spare and spare.fork(streams) else _launch(home, streams)
        finally:
            os.close(its_input)
            os.close(its_output)
        self._at_work = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Unless it is at work on a run, it ends."""
        if self._process and not self._at_work:
            self._process.terminate()
        for stream in (self._orders, self._answers, self._complaints):
            with contextlib.suppress(BrokenPipeError):
                stream.close()

    def submit(self, order: AnyOrder) -> Accepted:
        """Hand the order over. Raises `InputError` if it is refused, with nothing spent."""
        try:
            return self._ask(msgspec.json.encode(order))
        except UnicodeEncodeError:
            raise InputError("An argument is not valid text. Check its spelling.") from None

    def go_ahead(self) -> Accepted:
        """After a dry run, do the very plan that it has estimated."""
        return self._ask(b"go")

    def _ask(self, request: bytes) -> Accepted:
        # If it has died already, its complaint is the better message.
        with contextlib.suppress(BrokenPipeError):
            self._orders.write(request + b"\n")
            self._orders.flush()
        line = self._answers.readline()
        if not line:
            self._complaints.seek(0)
            last_words = self._complaints.read().decode(errors="replace").strip().splitlines()[-1:]
            raise TauglichError(" ".join(["The worker ended before the run began.", *last_words]))
        answer: Accepted | Refused = msgspec.json.decode(line, type=Accepted | Refused)
        if isinstance(answer, Refused):
            raise InputError(answer.message)
        self._at_work = True
        return answer


def submit(order: AnyOrder, home: Path, spare: Spare | None = None) -> Accepted:
    with Worker(home, spare) as worker:
        return worker.submit(order)


def request_stop(home: Path, run_id: str) -> bool:
    """Ask the run's worker to stop, and tell whether there was one. Asking twice hurries it."""
    return _signal_worker(run_folder(home, run_id), signal.SIGTERM)


def end_run(
    home: Path, run_id: str, patience: Sequence[float] = _PATIENCE
) -> Literal["not running", "finished", "stopped", "died"]:
    """Ask, ask again, and then kill. Raises `TauglichError` if the run still goes on."""
    folder = run_folder(home, run_id)
    if not is_running(folder):
        return "not running"
    signals = signal.SIGTERM, signal.SIGTERM, signal.SIGKILL
    for number, seconds in zip(signals, patience, strict=True):
        _signal_worker(folder, number)
        if wait_until_ended(home, run_id, seconds):
            marks = [
                each for each in JournalTail(folder) if isinstance(each, RunStarted | RunEnded)
            ]
            return marks[-1].state if marks and isinstance(marks[-1], RunEnded) else "died"
    raise TauglichError(
        f"The run {run_id} is still running, and its worker cannot be ended from here. "
        "Stop it on the machine, and as the user, that started it."
    )


def _signal_worker(folder: Path, number: int) -> bool:
    starts = [record for record in JournalTail(folder) if isinstance(record, RunStarted)]
    if not starts or not is_running(folder) or not _may_hold(starts[-1].pid, folder / LOCK):
        return False
    try:
        os.kill(starts[-1].pid, number)
    except (ProcessLookupError, PermissionError):
        return False
    return True


def _may_hold(pid: int, lock: Path) -> bool:
    """The id of a worker in a container, or on another machine, is some other process here."""
    if not Path("/proc/self/fd").is_dir():
        return True
    with contextlib.suppress(OSError):
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            with contextlib.suppress(OSError):
                if descriptor.samefile(lock):
                    return True
    return False


def wait_until_ended(home: Path, run_id: str, seconds: float) -> bool:
    deadline, pause = time.monotonic() + seconds, 0.002
    while is_running(run_folder(home, run_id)):
        if time.monotonic() > deadline:
            return False
        time.sleep(pause := min(pause * 1.2, 0.05))
    return True


def exit_code(run: "RunRow", cards: list["Scorecard"], judges: Collection[str] = ()) -> ExitCode:
    """Of what the run was asked for: one prompt can pass though its pack is not whole."""
    cards = [card for card in cards if not judges or card.judge in judges]
    if run.partial or run.failed or run.deviated or any(c.ko == "knocked_out" for c in cards):
        return ExitCode.FAILED
    cardless = set(judges) - {card.judge for card in cards}
    if run.unmeasured or cardless or any(card.unjudged for card in cards):
        return ExitCode.UNMEASURED
    return ExitCode.PASSED
