"""The program in which users' code runs. It does one request at a time, and forks on request.

Usage: serving PARENT_PID REQUESTS QUESTIONS SEARCH_PATH..., where the middle two are descriptors.
"""

import asyncio
import atexit
import contextlib
import faulthandler
import gc
import io
import os
import selectors
import socket
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from tauglich.engine.tools import supervisor
from tauglich.engine.tools.deadlines import within
from tauglich.engine.tools.hosted import leftovers, lent_world, loading
from tauglich.engine.tools.hosted.lent_world import LentWorld
from tauglich.engine.tools.hosted.messages import (
    CHUNK_BYTES,
    Channel,
    Code,
    Reply,
    pack_plain,
    portable,
)
from tauglich.engine.tools.tool import as_result

_ON_THE_WORLD = frozenset({"enter", "call", "check", "leave"})


class _Server:
    def __init__(self, requests: int, questions: int) -> None:
        self._pid = os.getpid()
        self._requests = Channel(socket.socket(fileno=requests))
        self._questions = lent_world.questions = Channel(socket.socket(fileno=questions))
        for descriptor in (requests, questions):
            os.set_inheritable(descriptor, False)
        # Unlike epoll, poll keeps nothing in the kernel that a fork would share.
        self._loop = asyncio.SelectorEventLoop(selectors.PollSelector())
        asyncio.set_event_loop(self._loop)
        self._loop.add_reader(requests, self._read)
        self._executor: ThreadPoolExecutor | None = None
        self._renew_executor()
        self._inbox: asyncio.Queue[tuple[Any, ...]] = asyncio.Queue()
        self._ends: list[int] = []  # For the next fork.
        self._forks: list[int] = []
        self._at_work: asyncio.Task[Any] | None = None  # Set while a reply is owed.
        self._failure: BaseException | None = None  # Of a session, between two requests.
        self._world: LentWorld | None = None
        self._own_descriptors = leftovers.descriptors()

    def serve(self) -> "_Server":
        """Returns only in a fork, with the server for that."""
        while True:
            self._loop.run_until_complete(self._serve_until("fork"))
            self._forks = [pid for pid in self._forks if not _is_reaped(pid)]
            requests, questions, output = ends = self._ends[:]
            self._ends.clear()
            gc.freeze()  # Or each fork's collector would write to, and so copy, every page.
            try:
                pid = os.fork()
            except OSError as error:
                self._reply(error=error)
            else:
                if pid == 0:
                    self._become_fork(requests, output)
                    return _Server(requests, questions)
                self._forks.append(pid)
                self._reply()
            for end in ends:
                os.close(end)

    def _become_fork(self, requests: int, output: int) -> None:
        self._loop.close()
        self._requests.socket.close()
        self._questions.socket.close()
        for descriptor in (1, 2):
            os.dup2(output, descriptor)
        os.close(output)
        atexit._clear()  # What an import has set up is cleared away by the process that did it.
        os.setsid()  # Its supervisor must not be killed with our group.
        supervisor.continue_supervised(self._pid, requests)

    def _read(self) -> None:
        self._end_stray_fork()
        try:
            data, ends, _, _ = socket.recv_fds(self._requests.socket, CHUNK_BYTES, 3)
            self._requests.feed(data)
        except (EOFError, OSError):
            self._exit()
        self._ends += ends
        while (request := self._requests.take()) is not None:
            if request[0] != "interrupt":
                self._inbox.put_nowait(request)
            elif self._at_work is not None:
                self._at_work.cancel()

    async def _serve_until(self, last: str) -> None:
        """All in one task, as a session and the calls within it expect."""
        while True:
            name, *arguments = await self._inbox.get()
            self._at_work = task = asyncio.current_task()
            assert task is not None
            parts = arguments.pop() if name in _ON_THE_WORLD else None
            try:
                if parts and self._world:
                    self._world.take_changes(parts)
                if name == last:
                    return
                if self._failure is not None and name != "close":
                    raise self._failure
                value = await getattr(self, f"_{name}")(*arguments)
            except BaseException as error:
                task.uncancel()
                if self._at_work is None:
                    self._failure = error
                else:
                    self._reply(error=error)
            else:
                self._reply(value)

    def _reply(self, value: object = None, error: BaseException | None = None) -> None:
        self._end_stray_fork()
        self._at_work = None
        try:
            parts = self._world.changed_parts() if self._world else {}
            failure = None if error is None else portable(error)
            message = pack_plain(Reply(self._pid, value, failure, parts))
        except Exception as unsendable:
            message = pack_plain(Reply(self._pid, None, portable(unsendable), {}))
        try:
            self._requests.send(message)
        except OSError:
            self._exit()

    def _end_stray_fork(self) -> None:
        """A tool may fork, and let both halves return."""
        if os.getpid() != self._pid:
            os._exit(0)

    def _exit(self) -> NoReturn:
        """Python's own exit would wait for every thread."""
        try:
            atexit._run_exitfuncs()
            if not leftovers.descriptors() <= self._own_descriptors:
                leftovers.flush_files()
        finally:
            os._exit(0)

    def _renew_executor(self) -> None:
        """The idle threads of `asyncio.to_thread` would count as left behind."""
        if self._executor is not None:
            self._executor.shutdown(wait=False)
        self._executor = ThreadPoolExecutor()
        self._loop.set_default_executor(self._executor)

    async def _load(self, code: Code, folders: list[str]) -> tuple[object, list[str]]:
        """It also gives the search path, which is how other code finds this code's neighbours."""
        sys.path += [folder for folder in folders if folder not in sys.path]
        loading.defined(code)
        return code.tool and loading.settings(code), list(map(str, sys.path))

    async def _prepare(self, code: Code, folders: list[str]) -> tuple[object, list[str]]:
        """Load it, and ask a tool what it offers."""
        _, folders = await self._load(code, folders)
        if code.tool is None:
            return None, folders
        functions, identity = await loading.functions(code), loading.tool(code).identity()
        return (functions, identity, loading.settings(code)), folders

    async def _ping(self) -> None:
        pass

    async def _can_fork(self) -> bool:
        self._renew_executor()
        return not (
            leftovers.has_more_running({threading.main_thread()})
            or leftovers.descriptors() - self._own_descriptors
            or leftovers.has_native_threads()
            or leftovers.uses_apple_frameworks()
        )

    async def _open(self, visit: int, seed: int) -> None:
        self._world = LentWorld(visit, seed)
        self._before = leftovers.running(), leftovers.has_children(), Path.cwd()

    async def _enter(self, code: Code) -> None:
        """Its own reply goes out once the session has begun. The one at its end is for `leave`."""
        assert self._world is not None
        async with loading.tool(code).session(self._world):
            self._reply()
            await self._serve_until("leave")

    async def _call(self, code: Code, function: str, arguments: dict[str, Any]) -> str:
        call = loading.tool(code).call
        return as_result(await within(None, call, self._world, function, arguments))

    async def _check(self, code: Code, episode: Any) -> object:
        return await within(None, loading.defined(code), replace(episode, world=self._world))

    async def _close(self) -> bool:
        """Tell whether the next attempt would find the process as this one did."""
        assert self._world is not None
        running, had_children, folder = self._before
        failure, self._failure = self._failure, None
        self._world.expire()
        self._world = None
        os.chdir(folder)
        self._renew_executor()
        has_children = not had_children and leftovers.has_children()
        return not (failure or has_children or leftovers.has_more_running(running))


def _is_reaped(pid: int) -> bool:
    with contextlib.suppress(ChildProcessError):
        return os.waitpid(pid, os.WNOHANG)[0] != 0
    return True


def main() -> None:
    _, parent, requests, questions, *sys.path[:] = sys.argv
    del sys.argv[1:]
    for stream in (sys.stdout, sys.stderr):
        assert isinstance(stream, io.TextIOWrapper)
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    faulthandler.enable()
    try:
        supervisor.continue_supervised(int(parent), int(requests))
        server = _Server(int(requests), int(questions))
        while True:
            server = server.serve()
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


if __name__ == "__main__":
    main()
