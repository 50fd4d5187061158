"""One process with users' code, as tauglich sees it: requests, its output and its end."""

import asyncio
import contextlib
import os
import pickle
import re
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from tauglich.engine.tools.deadlines import Described, Overdue
from tauglich.engine.tools.hosted.messages import Channel, Code, Reply
from tauglich.engine.tools.source_files import is_installed

_SECONDS_TO_FORK = 60.0
_SECONDS_TO_END = 3.0
_LONGEST_LINE_BYTES = 20_000
# The supervisor writes the first, and Python's fault handler the second.
_EXIT_CODE = re.compile(r"\(exit code (-?\d+)\)$")
_FRAME = re.compile(r'  File "(.+\.py)", line (\d+) in ')
_LIBRARIES = Path(os.__file__).parent, Path(__file__).parents[2]

Printer = Callable[[str], None]
# It is given the other ends of the requests, the questions and the output.
Starter = Callable[[list[int]], "subprocess.Popen[bytes] | None"]


class Process:
    """A request raises `Described` if the process dies."""

    def __init__(self, printer: Printer, start: Starter) -> None:
        self.loaded: set[Code] = set()
        self.is_interrupted = False  # A request was given up, so it may still be at work.
        self.is_spent = False  # An attempt has left something behind in it.
        self._owed = 0  # Replies.
        self._printer = printer
        self._pid: int | None = None
        self._exit_code: int | None = None
        self._place: str | None = None  # Where it crashed. Empty while that is being sought.
        with contextlib.ExitStack() as theirs, contextlib.ExitStack() as on_failure:
            ours, descriptors = [], []
            for _ in range(2):
                near, far = socket.socketpair()
                ours.append(on_failure.enter_context(near))
                descriptors.append(theirs.enter_context(far).fileno())
                near.setblocking(False)
            # A pipe, since a socket cannot be opened as /dev/stdout.
            output, written = os.pipe()
            on_failure.callback(os.close, output)
            theirs.callback(os.close, written)
            self._child = start([*descriptors, written])
            self._reader = threading.Thread(target=self._read, args=[output], daemon=True)
            self._reader.start()
            on_failure.pop_all()
        self._requests, self.questions = map(Channel, ours)

    @classmethod
    def started(cls, printer: Printer, folder: Path) -> "Process":
        """A new interpreter."""

        def start(ends: list[int]) -> "subprocess.Popen[bytes]":
            module = "tauglich.engine.tools.hosted.serving"
            arguments = map(str, [os.getpid(), *ends[:2], *sys.path])
            return subprocess.Popen(
                [sys.executable, "-P", "-u", "-m", module, *arguments],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=ends[2],
                stderr=ends[2],
                pass_fds=ends[:2],
                start_new_session=True,
            )

        return cls(printer, start)

    def fork(self) -> "Process":
        copy = Process(self._printer, lambda ends: self.ask(_SECONDS_TO_FORK, "fork", ends=ends))
        copy.loaded = set(self.loaded)
        return copy

    @property
    def is_fork(self) -> bool:
        return self._child is None

    @property
    def is_ready(self) -> bool:
        """Between requests it says nothing, so all there can be to read is its end."""
        if self.is_interrupted or self.is_spent or self._requests.socket.fileno() < 0:
            return False
        waiting = select.poll()
        waiting.register(self._requests.socket, select.POLLIN)
        return not waiting.poll(0)

    def ask(self, seconds: float, *request: object, ends: list[int] | None = None) -> Any:
        """Blocks. Raises `Overdue`, and ends the process, if that takes too long."""
        self._requests.socket.settimeout(seconds)
        try:
            self._requests.send(pickle.dumps(request), ends)
            reply: Reply = self._requests.receive()
        except TimeoutError:
            self.end(at_once=True)
            raise Overdue(f"it took longer than {seconds:g} s") from None
        except (EOFError, OSError):
            self.end()
            self.wait()
            raise self._death() from None
        except BaseException:
            self.end(at_once=True)
            raise
        self._requests.socket.setblocking(False)
        self._pid = reply.pid
        if reply.error is not None:
            raise reply.error
        return reply.value

    async def request(self, *request: object) -> Reply:
        """After a request that was cancelled, this one interrupts it."""
        message = pickle.dumps(request)
        was_interrupted, self.is_interrupted = self.is_interrupted, True
        try:
            if self._owed:
                await self._requests.send_async(pickle.dumps(("interrupt",)))
            self._owed += 1
            await self._requests.send_async(message)
            while self._owed:
                reply: Reply = await self._requests.receive_async()
                self._owed -= 1
        except (EOFError, OSError):
            self._pid = None
            await self.wait_async()
            raise self._death() from None
        self.is_interrupted, self._pid = was_interrupted, reply.pid
        return reply

    @property
    def has_ended(self) -> bool:
        return not self._reader.is_alive()

    def end(self, *, at_once: bool = False) -> None:
        """Its supervisor takes the hang-up as the sign to end it, and all that it started."""
        if at_once and self._pid is not None and self._exit_code is None and not self.has_ended:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._pid, signal.SIGKILL)
        self._pid = None
        self._requests.socket.close()
        self.questions.socket.close()

    def wait(self) -> None:
        if self._reader is not threading.current_thread():  # A finalizer runs in any thread.
            self._reader.join(_SECONDS_TO_END)

    async def wait_async(self) -> None:
        deadline = time.monotonic() + _SECONDS_TO_END
        while not self.has_ended and time.monotonic() < deadline:
            await asyncio.sleep(0.005)

    def _death(self) -> Described:
        code = self._exit_code
        if code is None:
            return Described("its process ended")
        if code >= 0:
            return Described(f"its process ended with exit code {code}")
        return Described(f"its process died: {signal.strsignal(-code)}{self._place or ''}")

    def _read(self, output: int) -> None:
        for line in _lines(output):
            if ended := _EXIT_CODE.search(line):
                self._exit_code = int(ended[1])
                if not (line := line[: ended.start()]):
                    continue
            elif line.startswith("Current thread 0x"):
                self._place = ""
            elif self._place == "" and (frame := _FRAME.match(line)):
                file = Path(frame[1])
                if not is_installed(file) and not any(map(file.is_relative_to, _LIBRARIES)):
                    self._place = f" ({file.name}:{frame[2]})"
            self._printer(line)
        if self._child is not None:
            self._child.wait()


def _lines(descriptor: int) -> Iterator[str]:
    """Whole, or cut off for good: a key that was split in two would escape its mask."""
    with os.fdopen(descriptor, "rb") as output:
        while line := output.readline(_LONGEST_LINE_BYTES):
            text = line.decode(errors="replace").removesuffix("\n")
            yield text if len(line) < _LONGEST_LINE_BYTES else f"{text}…"
            while line and not line.endswith(b"\n"):
                line = output.readline(_LONGEST_LINE_BYTES)
