"""What users' code holds in this process beside memory: threads, tasks, files and children."""

import asyncio
import contextlib
import gc
import io
import os
import stat
import sys
import threading
import time
from collections.abc import Set
from pathlib import Path

_SECONDS_TO_FINISH = 0.25  # A thread that has just given its result is still alive.


def running() -> set[object]:
    return {*threading.enumerate(), *asyncio.all_tasks()} - {asyncio.current_task()}


def has_more_running(before: Set[object]) -> bool:
    deadline = time.monotonic() + _SECONDS_TO_FINISH
    for thread in set(threading.enumerate()) - before:
        with contextlib.suppress(RuntimeError, AssertionError):  # Python did not start it.
            thread.join(max(deadline - time.monotonic(), 0))
    return not running() <= before


def has_native_threads() -> bool:
    """Those of a compiled library, which only Linux lists."""
    deadline, threads = time.monotonic() + _SECONDS_TO_FINISH, Path("/proc/self/task")
    while len(list(threads.glob("*"))) > 1:
        if time.monotonic() > deadline:
            return True
        time.sleep(0.001)
    return False


def has_children() -> bool:
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


def descriptors() -> set[int]:
    """Without devices and log files, which any number of processes can share."""
    found = set()
    for descriptor in map(int, os.listdir("/dev/fd")):  # noqa: PTH208
        with contextlib.suppress(OSError):
            if not stat.S_ISCHR(os.fstat(descriptor).st_mode):
                found.add(descriptor)
    for handler in getattr(sys.modules.get("logging"), "_handlerList", ()):
        with contextlib.suppress(AttributeError, OSError, ValueError):
            found.discard(handler().stream.fileno())
    return found


def uses_apple_frameworks() -> bool:
    """They crash in a fork. `_scproxy` comes with urllib, and so with most HTTP clients."""
    return "_scproxy" in sys.modules or "objc" in sys.modules


def flush_files() -> None:
    gc.unfreeze()
    for each in gc.get_objects():
        if issubclass(type(each), io.TextIOWrapper | io.BufferedWriter | io.BufferedRandom):
            with contextlib.suppress(OSError, ValueError):
                each.flush()
