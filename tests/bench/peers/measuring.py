"""Runs a command in a scratch folder, and counts every process that it leaves behind."""

import ctypes
import os
import shutil
import statistics
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import NamedTuple

from terminal import Terminal

WORK = Path(__file__).with_name("work")
PR_SET_CHILD_SUBREAPER = 36
PROMPTFOO_SWITCHES = ("TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION")


class Usage(NamedTuple):
    wall: float
    cpu: float
    orphan_mb: float  # The peak memory of a process that outlived the command.
    asking: float  # The seconds from its first request to its last reply.


class Box:
    """An empty home with the work in it."""

    def __init__(self, port, path, samples=1, latency=0):
        self._scratch = tempfile.TemporaryDirectory()
        self.folder = Path(shutil.copytree(WORK, Path(self._scratch.name) / "work"))
        (self.folder / "samples.csv").write_text("\n".join(map(str, ["number", *range(samples)])))
        self._server = f"http://127.0.0.1:{port}"
        url = f"{self._server}/{latency}/v1"
        self._env = {
            "PATH": path,
            "HOME": str(self.folder),
            "LANG": "C.UTF-8",
            "OPENAI_BASE_URL": url,
            "OPENAI_API_KEY": "mock",
            "MOCK_BASE_URL": url,
            "MOCK_API_KEY": "mock",
            **{f"PROMPTFOO_DISABLE_{name}": "1" for name in PROMPTFOO_SWITCHES},
        }
        self.output = ""

    def run(self, command, requests):
        # A detached worker becomes our child when its parent ends, so its CPU time is counted.
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
        before = _children()
        with tempfile.TemporaryFile("w+") as log:
            started = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, command)),
                cwd=self.folder,
                env=self._env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
            _, process.returncode, own = os.wait4(process.pid, 0)
            orphans = [os.wait4(pid, 0)[2] for pid in _children() - before]
            wall = time.perf_counter() - started
            log.seek(0)
            self.output = log.read()
        made, asking = self.count()
        if process.returncode or made != requests:
            raise SystemExit(
                f"{command} made {made} of {requests} requests:\n{self.output[-2000:]}"
            )
        cpu = sum(usage.ru_utime + usage.ru_stime for usage in [own, *orphans])
        orphan_mb = max((usage.ru_maxrss / 1024 for usage in orphans), default=0)
        return Usage(wall, cpu, orphan_mb, asking)

    def count(self):
        """The replies since this was last asked, and the seconds that they spanned."""
        with urllib.request.urlopen(f"{self._server}/count") as count:
            made, seconds = count.read().split()
        return int(made), float(seconds)

    def dashboard(self):
        return Terminal(["tauglich"], 120, 40, self._env, self.folder)


def _children():
    return set(map(int, Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()))


def median(usages):
    return Usage(*map(statistics.median, zip(*usages, strict=True)))
