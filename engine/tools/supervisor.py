"""Runs a server or users' Python code, and sees to it that nothing it started outlives it.

This is a process of its own, between tauglich and that code, so it still acts after tauglich
was killed. A server inherits the pipes directly. Usage: supervisor.py PARENT_PID COMMAND...
"""

import contextlib
import os
import select
import signal
import sys
import time

_SECONDS_BETWEEN_LOOKS = 0.25  # For whether the parent is there. All else wakes it.
_TICK = 0.005
_SECONDS_TO_LEAVE = 1.0  # After its input has ended.
_SECONDS_TO_TERMINATE = 0.5
_PR_SET_CHILD_SUBREAPER = 36


def main(parent: int, command: list[str]) -> None:
    _adopt_orphans()
    signals = _hear_signals()
    try:
        server = os.posix_spawnp(
            command[0], command, os.environ, setpgroup=0, setsigdef=[signal.SIGPIPE]
        )
    except OSError as error:
        sys.exit(f"{command[0]}: {error.strerror}")
    sys.exit(_supervise(server, parent, 0, signals) != 0)


def continue_supervised(parent: int, requests: int) -> None:
    """Return in a fork. This process stays behind as its supervisor."""
    _adopt_orphans()
    if (child := os.fork()) == 0:
        os.setpgid(0, 0)
        return
    try:
        _supervise(child, parent, requests, _hear_signals())
    finally:
        os._exit(0)


def _hear_signals() -> int:
    """A descriptor from which the number of each signal can be read."""
    heard, written = os.pipe()
    os.set_blocking(written, False)
    signal.set_wakeup_fd(written)
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGCHLD):
        signal.signal(number, lambda *_: None)
    return heard


def _supervise(child: int, parent: int, its_input: int, signals: int) -> int | None:
    """Gives its exit code, unless it had to be ended."""
    events = select.poll()
    events.register(its_input, 0)  # That reports only the hang-up, and leaves the input alone.
    events.register(signals, select.POLLIN)
    try:
        while (code := _exit_code(child)) is None:
            ready = dict(events.poll(_SECONDS_BETWEEN_LOOKS * 1000))
            heard = set(os.read(signals, 1024)) if signals in ready else set()
            if its_input in ready or heard - {signal.SIGCHLD} or os.getppid() != parent:
                _wind_down(child)
                return None
        os.write(2, f"(exit code {code})\n".encode())
        return code
    finally:
        _signal_group(child, signal.SIGKILL)
        _kill_adopted()


def _adopt_orphans() -> None:
    """On Linux, even a descendant that leaves the process group comes back to us."""
    if sys.platform == "linux":
        with contextlib.suppress(ImportError, OSError):
            import ctypes

            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _exit_code(pid: int) -> int | None:
    ended, status = os.waitpid(pid, os.WNOHANG)
    return os.waitstatus_to_exitcode(status) if ended else None


def _wind_down(child: int) -> None:
    if not _ends_within(child, _SECONDS_TO_LEAVE):
        _signal_group(child, signal.SIGTERM)
        _ends_within(child, _SECONDS_TO_TERMINATE)


def _ends_within(pid: int, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while _exit_code(pid) is None:
        if time.monotonic() > deadline:
            return False
        time.sleep(_TICK)
    return True


def _signal_group(leader: int, number: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, number)


def _kill_adopted() -> None:
    """Each child that dies hands its own children to us, so go on until none is left."""
    with contextlib.suppress(ChildProcessError, PermissionError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                for child in _children():
                    os.kill(child, signal.SIGKILL)
                os.wait()


def _children() -> list[int]:
    children = []
    # Not pathlib: importing it would double the time that this program takes to start.
    for name in os.listdir("/proc") if sys.platform == "linux" else []:  # noqa: PTH208
        with contextlib.suppress(OSError, ValueError), open(f"/proc/{name}/stat", "rb") as stat:  # noqa: PTH123
            if int(stat.read().rpartition(b")")[2].split()[1]) == os.getpid():
                children.append(int(name))
    return children


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
