"""The processes that run the Python code of one project, and which attempt gets which.

The loader imports the user's modules once. Each attempt then has a fork of the loader to itself,
so that it can be killed alone, and hands it on to the next attempt if it is still in order.

A thread or a connection does not survive a fork. Code that holds one once it is loaded is kept
apart: a few new interpreters each load it for themselves.
"""

import asyncio
import contextlib
import resource
import sys
import threading
import weakref
from collections.abc import AsyncIterator, Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from tauglich.engine.limits import MAX_PRINTED_CHARS, MAX_PYTHON_PROCESSES, MAX_UNFORKED_PROCESSES
from tauglich.engine.secrets import Secrets
from tauglich.engine.text import printable
from tauglich.engine.tools import user_code
from tauglich.engine.tools.deadlines import within
from tauglich.engine.tools.hosted.messages import Code
from tauglich.engine.tools.hosted.process import Process
from tauglich.engine.tools.tool import Tool

# A tool's `timeout` is chosen for its calls, and an import may well take longer.
_LEAST_SECONDS_TO_LOAD = 20.0
# Three for its process, one for its request to the model, and room for all else.
_DESCRIPTORS_PER_ATTEMPT = 8


class _Output:
    """Passes on what the code prints, as standard error and with keys masked."""

    def __init__(self, keys: Callable[[], Iterable[str]]) -> None:
        self.room = MAX_PRINTED_CHARS
        self._keys = keys

    @cached_property
    def _secrets(self) -> Secrets:
        return Secrets(line for key in self._keys() for line in key.splitlines())

    def print(self, line: str) -> None:
        if self.room > 0:
            self.room -= len(line) + 1
            note = "" if self.room > 0 else "(Further output of your Python code is dropped.)\n"
            with contextlib.suppress(OSError, ValueError):
                sys.stderr.write(f"{printable(self._secrets.redact(line))}\n{note}")


@dataclass
class _Pool:
    room: int  # For so many attempts at once.
    busy: int = 0
    idle: list[Process] = field(default_factory=list)
    _waiting: list[asyncio.Future[None]] = field(default_factory=list)

    async def enter(self) -> None:
        while self.busy >= self.room:
            self._waiting.append(turn := asyncio.get_running_loop().create_future())
            await turn
        self.busy += 1

    def leave(self) -> None:
        self.busy -= 1
        while self._waiting:
            if not (turn := self._waiting.pop(0)).done():
                turn.set_result(None)

    def take_idle(self, codes: Collection[Code]) -> Process | None:
        """The last one used, of those that have the most of these modules."""
        modules = {code.module for code in codes}
        self.idle.sort(key=lambda process: len(modules & {c.module for c in process.loaded}))
        with contextlib.suppress(IndexError):
            while not (process := self.idle.pop()).is_ready:
                process.end()
            return process
        return None


class Host:
    """It starts nothing until it is used. Its processes end with it, or with this program."""

    def __init__(self, keys: Callable[[], Iterable[str]]) -> None:
        self._output = _Output(keys)
        self._lock = threading.RLock()  # Over the loader.
        self._all: list[Process] = []
        self._folder: Path | None = None
        self._search_path: list[str] = []  # With what the code has added to it.
        self._loader: Process | None = None
        self._modules_apart: set[str] = set()
        self._forks = _Pool(_room_for(MAX_PYTHON_PROCESSES))
        self._apart = _Pool(_room_for(MAX_UNFORKED_PROCESSES))
        self._shared = _Pool(1)  # Its process keeps the state of tools with `shared_state`.
        weakref.finalize(self, _end, self._all)

    def silence(self) -> None:
        self._output.room = 0

    def close(self) -> None:
        """Wait until no process is left. Any later use starts new ones."""
        _end(self._all)

    def ask(self, request: str, code: Code, seconds: float | None = None) -> Any:
        """`load` or `prepare` the code, outside any attempt. Blocks."""
        with self._lock:
            # They lack what is loaded now, and each would import it again.
            while stale := self._forks.take_idle([]):
                stale.end()
            if is_apart := code.module in self._modules_apart:
                process = self._apart.take_idle([code]) or self._start()
            elif self._loader is not None and self._loader.is_ready:
                process = self._loader
            else:
                process = self._loader = self._start()
            try:
                if seconds is None or code not in process.loaded:
                    seconds = _seconds_to_load(code)
                value, self._search_path = process.ask(seconds, request, code, self._search_path)
                user_code.further_folders.update(dict.fromkeys(_added(self._search_path)))
                process.loaded.add(code)
            finally:
                if process.is_ready and (is_apart or not process.ask(Tool.timeout, "can_fork")):
                    self._modules_apart.add(code.module)
                    self._apart.idle.append(process)
                    self._loader = self._loader if is_apart else None
            return value

    @contextlib.asynccontextmanager
    async def lend(self, codes: Collection[Code], shared: bool) -> AsyncIterator[Process]:
        """A process that has the code. One that is not ready afterwards is ended."""
        source = self._apart if self._is_apart(codes) else self._forks
        pool = self._shared if shared else source
        process = await self._take(pool, source, codes)
        try:
            yield process
        finally:
            try:
                if process.is_ready:
                    pool.idle.append(process)
                else:
                    process.end(at_once=process.is_interrupted)
                    await process.wait_async()  # Or it might write to a world that is gone.
            finally:
                pool.leave()

    async def prepare(self, process: Process, code: Code) -> None:
        if code not in process.loaded:
            request = "prepare", code, self._search_path
            reply = await within(_seconds_to_load(code), process.request, *request)
            if reply.error is not None:
                raise reply.error
            process.loaded.add(code)

    async def _take(self, pool: _Pool, source: _Pool, codes: Collection[Code]) -> Process:
        while True:
            await pool.enter()
            process = pool.take_idle(codes) or source.take_idle(codes)
            try:
                process = process or await within(None, self._new_process, codes)
                for code in codes:
                    await self.prepare(process, code)
                return process
            except BaseException as error:
                if process is not None:
                    process.end(at_once=True)
                pool.leave()
                has_others = pool is self._apart and (pool.busy or pool.idle)
                if not (has_others and isinstance(error, Exception)):
                    raise
                # It may need what only one process can have, such as a port or a locked file.
                pool.room = max(pool.busy, 1)

    def _is_apart(self, codes: Collection[Code]) -> bool:
        return any(code.module in self._modules_apart for code in codes)

    def _new_process(self, codes: Collection[Code]) -> Process:
        with self._lock:
            for code in codes:
                is_loaded = self._loader and self._loader.is_ready and code in self._loader.loaded
                if not is_loaded and not self._is_apart(codes):
                    self.ask("prepare", code)  # Other code has taken the first loader with it.
            if self._loader is None or self._is_apart(codes):
                return self._start()
            return self._noted(self._loader.fork())

    def _start(self) -> Process:
        self._folder = self._folder or user_code.working_folder.get() or Path.cwd()
        return self._noted(Process.started(self._output.print, self._folder))

    def _noted(self, process: Process) -> Process:
        self._all[:] = [*(other for other in self._all if not other.has_ended), process]
        return process


def _room_for(processes: int) -> int:
    """With few descriptors, attempts take turns, where otherwise they would all fail."""
    descriptors, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    if descriptors == resource.RLIM_INFINITY:
        return processes
    return max(min(processes, descriptors // _DESCRIPTORS_PER_ATTEMPT), 1)


def _added(search_path: list[str]) -> list[Path]:
    return [Path(folder) for folder in search_path if folder not in sys.path]


def _seconds_to_load(code: Code) -> float:
    return max(code.timeout or Tool.timeout, _LEAST_SECONDS_TO_LOAD)


def _end(processes: list[Process]) -> None:
    """The forks first, since they would be killed with their loader."""
    for are_forks in (True, False):
        ending = [process for process in processes if process.is_fork == are_forks]
        for process in ending:
            process.end()
        for process in ending:
            process.wait()
    processes.clear()
