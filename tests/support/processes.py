"""Finds the processes that a test has caused, by the history in their environment."""

import contextlib
import os
import sys
from pathlib import Path

import pytest

needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


def processes():
    """Zombies have no environment, and so do not count."""
    mark, found = f"TAUGLICH_HOME={os.environ['TAUGLICH_HOME']}".encode(), []
    for file in Path("/proc").glob("[0-9]*/environ"):
        with contextlib.suppress(OSError):
            if mark in file.read_bytes().split(b"\0"):
                found.append(int(file.parent.name))
    return found
