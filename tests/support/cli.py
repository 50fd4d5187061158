"""Runs the real command line in a subprocess."""

import json
import os
import subprocess
import sys
import time

from tests.support import warm_start

COMMAND = [sys.executable, "-P", "-m", "tauglich.tui.cli"]
_READ_AT_START = ("PYTHON", "TZ", "LC_", "LANG")


def tauglich(*args, env=None, input="", timeout=150):
    args, whole = [*map(str, args)], {**os.environ, **(env or {})}
    needs_a_start = any(name.startswith(_READ_AT_START) for name in env or ())
    if needs_a_start or not warm_start.in_use.acquire(blocking=False):
        done = subprocess.run(
            [*COMMAND, *args],
            env=whole,
            input=input,
            capture_output=True,
            text=True,
            timeout=timeout,
        )
    else:
        try:
            done = warm_start.run(args, whole, input, timeout)
        finally:
            warm_start.in_use.release()
    assert "Traceback" not in done.stderr, done.stderr
    return done


def start(*args, env=None):
    return subprocess.Popen(
        [*COMMAND, *map(str, args)],
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def sql(query):
    done = tauglich("sql", query, "--format", "json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def wait_for(condition, seconds=90):
    """Return the condition's first true value. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return value
