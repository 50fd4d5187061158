"""The dashboard on a pty, and how long it takes to answer a key."""

import fcntl
import os
import re
import select
import struct
import subprocess
import termios
import time
from pathlib import Path


class Terminal:
    """`tauglich` on a pty whose output is read as fast as it comes."""

    def __init__(self, command, columns, rows, env=os.environ, cwd=None):
        self._pty, child = os.openpty()
        fcntl.ioctl(child, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
        env = {**env, "TERM": "xterm-256color", "COLORTERM": "truecolor"}
        self.started = time.perf_counter()
        self._process = subprocess.Popen(
            command,
            stdin=child,
            stdout=child,
            stderr=child,
            env=env,
            cwd=cwd,
            start_new_session=True,
        )
        os.close(child)
        self._unread = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        os.close(self._pty)

    def _read(self, seconds):
        ready = select.select([self._pty], [], [], max(0, seconds))[0]
        return os.read(self._pty, 1 << 20) if ready else b""

    def wait_for(self, pattern):
        """The time at which the pattern is written."""
        deadline = time.perf_counter() + 60
        while not (found := re.search(pattern.encode(), self._unread)):
            assert time.perf_counter() < deadline, f"{pattern!r} never came"
            self._unread = self._unread[-200:] + self._read(1)
        self.found = found
        return time.perf_counter()

    def watch(self, seconds):
        """How many bytes are written in that time."""
        written, end = 0, time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            written += len(self._read(left))
        return written

    def answer_ms(self, key, pattern):
        """How long the answer took, by the clock and in CPU time."""
        self._unread = b""
        pressed, cpu = time.perf_counter(), self.cpu_seconds()
        os.write(self._pty, key.encode())
        return (self.wait_for(pattern) - pressed) * 1000, (self.cpu_seconds() - cpu) * 1000

    def cpu_seconds(self):
        """Of the UI's thread, which a busy machine hardly changes. NaN without Linux's /proc."""
        try:
            return int(Path(f"/proc/{self._process.pid}/schedstat").read_text().split()[0]) / 1e9
        except OSError:
            return float("nan")
