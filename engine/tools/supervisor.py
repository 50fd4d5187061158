"""Runs a server, and sees to it that nothing it started outlives the attempt.

This is a program of its own, between tauglich and the server, so it still acts after tauglich
was killed. The server inherits the pipes directly. Usage: supervisor.py PARENT_PID COMMAND...
"""

import contextlib
import os
import select
import signal
import sys
import time

_TICK = 0.02
_SECONDS_TO_LEAVE = 1.0  # After its input has ended.
_SECONDS_TO_TERMINATE = 0.5
_PR_SET_CHILD_SUBREAPER = 36


def main(parent: int, command: list[str]) -> None:
    _adopt_orphans()
    signals: list[int] = []
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda number, _: signals.append(number))
    try:
        server = os.posix_spawnp(
            command[0], command, os.environ, setpgroup=0, setsigdef=[signal.SIGPIPE]
        )
    except OSError as error:
        sys.exit(f"{command[0]}: {error.strerror}")
    # Asking for no event reports only the hang-up, and leaves the input to the server.
    hang_up = select.poll()
    hang_up.register(0, 0)
    try:
        while (code := _exit_code(server)) is None:
            if hang_up.poll(_TICK * 1000) or signals or os.getppid() != parent:
                _wind_down(server)
                return
        print(f"(exit code {code})", file=sys.stderr, flush=True)
    finally:
        _signal_group(server, signal.SIGKILL)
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


def _wind_down(server: int) -> None:
    if not _ends_within(server, _SECONDS_TO_LEAVE):
        _signal_group(server, signal.SIGTERM)
        _ends_within(server, _SECONDS_TO_TERMINATE)


def _ends_within(pid: int, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while _exit_code(pid) is None:
        if time.monotonic() > deadline:
            return False
        time.sleep(_TICK / 4)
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
