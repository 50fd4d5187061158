"""The dashboard in a real pty, watching many streams over a large history.

python -m tests.bench.dashboard [--attempts N] [--streams N] [--size 200x60] [--home FOLDER]
"""

import argparse
import os
import statistics
import tempfile
from pathlib import Path

from tauglich.engine.runs import control
from tauglich.engine.runs.orders import Limits, NewRun
from tests.bench.peers.terminal import Terminal
from tests.support.cli import COMMAND
from tests.support.histories import write_large_history
from tests.support.server import Say, Server

MODELS = 4
WATCH_SECONDS = 10
KEY_PRESSES = 60
STARTS = 5
FILTER = "database"
WORDS = "the quick brown fox jumps over a lazy dog while nobody looks at the schema".split()  # noqa: SIM905


def stream(seen):
    """Some 50 words a second, for 4 to 12 seconds."""
    pieces = 40 + seen.number * 7 % 80
    text = " ".join(WORDS[(seen.number + n * n) % len(WORDS)] for n in range(pieces * 5))
    return Say(text, pieces=pieces, pace=0.1, cost=0.0002)


def measure_start(size):
    frames, filled, cpu = [], [], []
    for _ in range(STARTS):
        with Terminal(COMMAND, *size) as terminal:
            frames.append(terminal.wait_for("Quit") - terminal.started)
            cpu.append(terminal.cpu_seconds())
            filled.append(terminal.wait_for("stream-1") - terminal.started)
    median = statistics.median
    print(f"first frame        {median(frames):.2f} s ({median(cpu):.2f} s of CPU; target 1 s)")
    print(f"matrix filled in   {median(filled):.2f} s")


def measure_watching(size):
    # The cursor's row is in bold. Rows are ranked, so their names may come in any order.
    in_bold = r"\x1b\[1;[\d;]*m[\w/]*stream-"
    with Terminal(COMMAND, *size) as terminal:
        terminal.wait_for(rf"{in_bold}(\d)")
        terminal.watch(4)  # The spare worker gets ready meanwhile.
        cpu = terminal.cpu_seconds()
        rate = terminal.watch(WATCH_SECONDS) / WATCH_SECONDS / 1000
        share = (terminal.cpu_seconds() - cpu) / WATCH_SECONDS
        print(f"written            {rate:.1f} kB/s (target 20), the UI at {share:.0%} of a core")
        moves, opens, backs = [], [], []
        for press in range(KEY_PRESSES):
            left = terminal.found[1].decode()
            moves.append(terminal.answer_ms("jk"[press % 2], rf"{in_bold}([^{left}])"))
            terminal.watch(0.13)
        for _ in range(KEY_PRESSES // 3):
            opens.append(terminal.answer_ms("\r", "Back"))
            terminal.watch(0.4)
            backs.append(terminal.answer_ms("\x1b", "In flight"))
            terminal.watch(0.4)
        report({"cursor key": moves, "Enter on a cell": opens, "Esc": backs})


def measure_history(size):
    with Terminal(COMMAND, *size) as terminal:
        terminal.wait_for("stream-1")
        terminal.answer_ms("4tG", r"(\d[\d,]+) of \1 ")
        terminal.watch(2)
        pages, letters = [], []
        for _ in range(KEY_PRESSES // 3):
            pages.append(terminal.answer_ms("\x15", r"\d of \d"))
            terminal.watch(0.2)
        for _ in range(3):
            terminal.answer_ms("/", "/")
            for length in range(1, len(FILTER) + 1):
                terminal.watch(0.2)
                letters.append(terminal.answer_ms(FILTER[length - 1], f"/{FILTER[:length]}"))
            terminal.answer_ms("\x1b", "Filter")
            terminal.watch(0.5)
        report({"page up in History": pages, "filter key": letters})


def report(answers_by_key):
    for name, answers in answers_by_key.items():
        times, cpu = zip(*answers, strict=True)
        slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
        clock = f"{statistics.median(times):.0f} ms, p95 {slow:.0f} ms"
        print(f"{name:<19}{clock} ({statistics.median(cpu):.0f} ms of CPU; target 50)")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--attempts", type=int, default=100_000)
    parser.add_argument("--streams", type=int, default=32)
    parser.add_argument("--size", default="200x60")
    parser.add_argument("--home", type=Path, help="keep the history here, and reuse it")
    options = parser.parse_args()
    size = tuple(map(int, options.size.split("x")))
    with tempfile.TemporaryDirectory() as scratch, Server(stream) as server:
        home = (options.home or Path(scratch) / "home").absolute()
        if not home.exists():
            write_large_history(home, options.attempts)
        os.chdir(scratch)
        os.environ.update(server.env, TAUGLICH_HOME=str(home))
        models = [f"openai/stream-{n}" for n in range(MODELS)]
        order = NewRun(models=models, repeats=20, limits=Limits(concurrency=options.streams))
        run_id = control.submit(order, home).run_id
        try:
            server.wait_for(options.streams)
            print(f"{options.attempts:,} attempts, {options.streams} streams, {options.size}")
            measure_start(size)
            measure_watching(size)
            measure_history(size)
        finally:
            control.request_stop(home, run_id)
            control.request_stop(home, run_id)
            control.wait_until_ended(home, run_id, 30)


if __name__ == "__main__":
    main()
