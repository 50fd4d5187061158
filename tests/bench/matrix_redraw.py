"""How fast the matrix is over a large history.

python -m tests.bench.matrix_redraw [--attempts N] [--repeats N] [--home FOLDER]
"""

import argparse
import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from tauglich.engine.records import RunStarted, now
from tauglich.engine.secrets import Secrets
from tauglich.engine.store import layout
from tauglich.engine.store.history import History
from tauglich.engine.store.journal import JournalWriter
from tests.support.histories import attempt, planned, write_large_history

ROUNDS = 15
FIRST_MATRIX = """
import pathlib, sys
from tauglich.engine.store.history import History
assert History(pathlib.Path(sys.argv[1]), shipped=None).matrix()
"""


def milliseconds(action):
    """Wall time, and the CPU time of this process and its children."""
    wall, cpu = time.perf_counter(), cpu_seconds()
    action()
    return (time.perf_counter() - wall) * 1000, (cpu_seconds() - cpu) * 1000


def cpu_seconds():
    children = os.times()
    return time.process_time() + children.children_user + children.children_system


def report(work, times):
    wall, cpu = (statistics.median(column) for column in zip(*times, strict=True))
    print(f"{work:<56} median {wall:9.1f} ms wall, {cpu:9.1f} ms CPU")


async def redraws_during_a_run(home, history):
    run_id, times = layout.new_id(), []
    plan = planned(run_id, "lab/model-0", "database", "trial-0", repeats=ROUNDS * 20)
    with closing(JournalWriter(layout.run_folder(home, run_id), Secrets())) as journal:
        await journal.append(RunStarted(run_id=run_id, at=now(), pid=0, label="live"), plan)
        for _ in range(ROUNDS):
            await journal.append(*(attempt(plan) for _ in range(20)))
            times.append(milliseconds(lambda: history.refresh() and history.matrix()))
    return times


def measure(home, attempts, repeats):
    if not layout.run_ids(home):
        write_large_history(home, attempts, repeats=repeats, fold=False)
    print(f"{attempts:,} attempts in {len(layout.run_ids(home)):,} runs")
    with History(home, shipped=None) as history:
        report(
            "The first matrix, building the index if there is none", [milliseconds(history.matrix)]
        )
        command = [sys.executable, "-c", FIRST_MATRIX, str(home)]
        starts = [milliseconds(lambda: subprocess.run(command, check=True)) for _ in range(3)]
        report("From starting Python to the first matrix", starts)
        report("Redrawing, unchanged", [milliseconds(history.matrix) for _ in range(ROUNDS)])
        report("Redrawing after new results", asyncio.run(redraws_during_a_run(home, history)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--attempts", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=10, help="Fewer repeats make more runs.")
    parser.add_argument("--home", type=Path, help="Keep the history here, and use it again.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(options.home or Path(scratch), options.attempts, options.repeats)


if __name__ == "__main__":
    main()
