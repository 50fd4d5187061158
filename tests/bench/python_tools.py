"""What a user's Python tool costs in CPU time: a call, an attempt, and the start. Linux only.

python -m tests.bench.python_tools [CLONE]    (by default, the installed tauglich)
"""

import contextlib
import ctypes
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.bench.peers.measuring import PR_SET_CHILD_SUBREAPER
from tests.support.cli import COMMAND

TOOL = '''
from tauglich.engine import World

def stock(world: World, article: str) -> int:
    """Tell how many of an article are in stock."""
    return world.data[article]
'''
ATTEMPTS, CALLS, ROUNDS = 200, 20, 3


def cpu_seconds(attempts, calls, clone):
    """Of the command and of every process that comes from it."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        example = {"verdict": "pass", "calls": [{"article": "a"}] * calls, "answer": "7"}
        trial = {"id": "t", "task": "Look.", "setup": {"data": {"a": 7}}, "examples": [example]}
        trial |= {"expect": [{"no_errors": True}], "limits": {"steps": 30, "max_steps": 30}}
        (folder / "shop.py").write_text(TOOL)
        (folder / "tauglich.yaml").write_text("tools: {stock: {python: 'shop:stock'}}")
        (folder / "stock.trials.yaml").write_text(json.dumps({"tool": "stock", "trials": [trial]}))
        env = {**os.environ, "TAUGLICH_HOME": str(folder / "home")}
        if clone:
            (folder / "path").mkdir()
            (folder / "path" / "tauglich").symlink_to(clone)
            env["PYTHONPATH"] = str(folder / "path")
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        run = ["run", "-m", "reference/careful", "stock", "--repeats", str(attempts)]
        subprocess.run([*COMMAND, *run], cwd=folder, env=env, check=True, capture_output=True)
        with contextlib.suppress(ChildProcessError):
            while True:
                os.wait()
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main(clone):
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)  # The worker outlives its command.
    cpu_seconds(1, 1, clone)  # Writes the bytecode.
    sizes = (1, 1), (ATTEMPTS + 1, 1), (ATTEMPTS + 1, CALLS + 1)
    rounds = [[cpu_seconds(*size, clone) for size in sizes] for _ in range(ROUNDS)]
    start, attempts, calls = map(statistics.median, zip(*rounds, strict=True))
    print(f"A further call: {(calls - attempts) / CALLS / (ATTEMPTS + 1) * 1000:.2f} ms")
    print(f"A further attempt with one call: {(attempts - start) / ATTEMPTS * 1000:.1f} ms")
    print(f"A run of one attempt: {start:.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve() if sys.argv[1:] else None)
