"""tauglich, inspect-ai, promptfoo and a bare httpx loop, on the same work and the same server.

    uv run python tests/bench/peers/compare.py [ROW]... [--only CONTESTANT...] [--times N]

It needs Linux, uv and micromamba. It installs the peers, and then measures inside a
network namespace that has only loopback, so that nothing can phone home.
"""

import argparse
import fcntl
import os
import socket
import statistics
import struct
import subprocess
import sys
from functools import cache
from pathlib import Path

from measuring import Box, median

HERE = Path(__file__).absolute().parent
INSPECT_AI, PROMPTFOO = "inspect-ai==0.3.298", "promptfoo@0.126.0"
REPLIES, TRIALS, SLOTS, LATENCY = 2000, 500, 64, 200
SERVERS, SERVER_SLOTS = 40, 4
SECONDS_TO_READ = 3  # Before the first key. The spare worker gets ready meanwhile.
SLOW_SERVER = "tools: {slow: {mcp: {command: [python, slow_server.py]}}}"
PRICED = "models: {echo: {id: openai/echo, price: {input: %d, output: 0}}}"
TOOLS = ["tauglich", "inspect-ai", "promptfoo", "httpx"]


def install(peers):
    def call(*command):
        subprocess.run(command, cwd=peers, env={**os.environ, "PATH": path(peers)}, check=True)

    peers.mkdir(parents=True, exist_ok=True)
    if not (peers / "insp/bin/mcp").exists():
        call("uv", "venv", "--clear", "insp", "--python", sys.executable)
        wanted = INSPECT_AI, "openai", "mcp"
        call("uv", "pip", "install", "--compile-bytecode", "-p", "insp", *wanted)
    if not (peers / "node/bin/node").exists():
        call("micromamba", "create", "-y", "-p", peers / "node", "-c", "conda-forge", "nodejs=24")
    if not (peers / "pf/node_modules/.bin/promptfoo").exists():
        call("npm", "install", "--prefix", "pf", "--ignore-scripts", "--no-audit", PROMPTFOO)


def path(peers):
    folders = [Path(sys.executable).parent, peers / "node/bin", peers / "pf/node_modules/.bin"]
    return ":".join(map(str, [*folders, peers / "insp/bin", os.environ["PATH"]]))


def isolate():
    """Start again with no network but loopback."""
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        os.execvp("unshare", ["unshare", "--map-root-user", "--net", sys.executable, *sys.argv])
    set_flags, up = 0x8914, 0x1
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_flags, struct.pack("16sH22x", b"lo", up))


def tauglich(model, selector, n, slots=SLOTS):
    return ["tauglich", "run", "-m", model, selector, "--repeats", n, "--concurrency", slots]


def inspect(model, task, n, slots=SLOTS):
    options = ["--max-connections", slots, "--display", "plain", "-T", f"n={n}"]
    model = f"openai-api/mock/{model}"
    return ["inspect", "eval", f"inspect_tasks.py@{task}", "--model", model, *options]


def replies(tool, n):
    quiet = ["--no-cache", "--no-table", "--no-progress-bar", "--no-share"]
    return {
        "tauglich": tauglich("openai/echo", "replies.yaml", n),
        "inspect-ai": inspect("echo", "replies", n),
        "promptfoo": ["promptfoo", "eval", "-c", "promptfoo.yaml", "-j", SLOTS, *quiet],
        "httpx": [sys.executable, "bare_httpx.py", n],
    }[tool]


class Comparison:
    """A row gives its lines: a title, and how to get a contestant's figure, if it has one."""

    def __init__(self, port, peers, times, scale):
        self._port, self._path, self._times = port, path(peers), times
        self._replies, self._trials, self._servers = (
            max(1, round(n * scale)) for n in (REPLIES, TRIALS, SERVERS)
        )
        self._rerun = cache(self._rerun)  # Two rows share it.

    def _box(self, samples=1, latency=0, config=None):
        box = Box(self._port, self._path, samples, latency)
        if config:
            (box.folder / "tauglich.yaml").write_text(config)
        return box

    def _fresh(self, command, requests, latency=0, config=None):
        boxes = (self._box(requests, latency, config) for _ in range(self._times))
        return median(box.run(command, requests) for box in boxes)

    def _warm(self, box, command, requests):
        box.run(command, requests)
        return median(box.run(command, requests) for _ in range(self._times + 2))

    def reply_cpu(self):
        n = self._replies
        title = f"CPU per attempt, {n:,} single replies (ms)"
        yield title, lambda tool: self._fresh(replies(tool, n), n).cpu / n * 1000

    def trial_cpu(self):
        n = self._trials
        commands = {
            "tauglich": tauglich("openai/careful", "database:look-up-schema", n),
            "inspect-ai": inspect("careful", "schema_trial", n),
        }

        def figure(tool):
            return tool in commands and self._fresh(commands[tool], 3 * n).cpu / n * 1000

        yield f"CPU per three-step database trial, {n} of them (ms)", figure

    def wall(self):
        n = self._replies
        title = f"Wall time for the {n:,} at {LATENCY} ms, ideal {-(-n // SLOTS) * LATENCY / 1000}"
        yield f"{title} (s)", lambda tool: self._fresh(replies(tool, n), n, LATENCY).wall

    def help(self):
        def figure(tool):
            command = [replies(tool, 1)[0], "--help"]
            return tool != "httpx" and self._warm(self._box(), command, 0).wall

        yield "`--help` (s)", figure

    def rerun(self):
        yield "Re-running one trial on an instant model (s)", self._rerun

    def _rerun(self, tool):
        box, command = self._box(), replies(tool, 1)
        if tool == "tauglich":
            box.run(command, 1)
            [attempt] = [line.split()[1] for line in box.output.splitlines() if line[:4] == "pass"]
            command = ["tauglich", "rerun", attempt]
        return tool != "httpx" and self._warm(box, command, 1).wall

    def r_key(self):
        """The peers have no such key, so theirs is the command."""
        title = "`r` in the dashboard, to the verdict of an instant model (s)"
        yield title, lambda tool: self._r_key(0) if tool == "tauglich" else self._rerun(tool)
        title = "The same with a price: `r` to the question, and `y` to the verdict (s)"
        yield title, lambda tool: tool == "tauglich" and self._r_key(1)

    def _r_key(self, price):
        box, times = self._box(config=PRICED % price), []
        box.run(tauglich("echo", "replies.yaml", 1), 1)
        steps = [("r", "Cancel"), ("y", "pooled")] if price else [("r", "pooled")]
        with box.dashboard() as terminal:
            terminal.wait_for("1/1")
            terminal.watch(SECONDS_TO_READ)
            terminal.answer_ms("\r", "say-ok")
            for _ in range(self._times + 2):
                terminal.watch(1)
                times.append(sum(terminal.answer_ms(*step)[0] for step in steps) / 1000)
                terminal.watch(0.5)
                terminal.answer_ms("\x1b", "Trials ")
        assert box.count()[0] == len(times)
        return statistics.median(times)

    def slow_server(self):
        n = self._servers
        ideal = -(-n // SERVER_SLOTS)
        title = f"{n} attempts on a stdio server that starts in 1 s, model's time {ideal} s"
        # promptfoo keeps one server for all its tests, which is other work.
        commands = {
            "tauglich": tauglich("openai/echo", "slow.yaml", n, SERVER_SLOTS),
            "inspect-ai": inspect("echo", "slow_server", n, SERVER_SLOTS),
        }
        usage = cache(lambda tool: self._fresh(commands[tool], n, 1000, SLOW_SERVER))
        title += ": first request to last reply (s)"
        yield title, lambda tool: tool in commands and usage(tool).asking
        yield "The whole command (s)", lambda tool: tool in commands and usage(tool).wall

    def worker(self):
        for n in (self._replies, 10 * self._replies):
            usage = cache(lambda n=n: self._fresh([*replies("tauglich", n), "--detach"], n))
            title = f"Peak memory of the worker, {n:,} attempts (MB)"
            yield title, lambda tool, usage=usage: tool == "tauglich" and usage().orphan_mb
            yield "Its time (s)", lambda tool, usage=usage: tool == "tauglich" and usage().wall


TABLE = ["reply-cpu", "trial-cpu", "wall", "help", "rerun", "r-key", "slow-server", "worker"]
# These have no peers, and are programs of their own.
PROGRAMS = {"redraw": "tests.bench.matrix_redraw", "keys": "tests.bench.dashboard"}


def report(comparison, rows, tools):
    print(f"| Work | {' | '.join(tools)} |\n|{'---|' * (len(tools) + 1)}", flush=True)
    for row in rows:
        for title, measure in getattr(comparison, row.replace("-", "_"))():
            figures = (f"{value:.3g}" if (value := measure(tool)) else "" for tool in tools)
            print(f"| {title} | {' | '.join(figures)} |", flush=True)


def read_options():
    known = [*TABLE, *PROGRAMS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of {', '.join(known)}")
    parser.add_argument("--only", nargs="+", choices=TOOLS, default=TOOLS, help="the contestants")
    parser.add_argument("--times", type=int, default=3, help="report the median of this many")
    parser.add_argument("--scale", type=float, default=1, help="this share of the attempts")
    parser.add_argument("--peers", type=Path, default=Path.home() / ".cache/tauglich-peers")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(known):
        parser.error(f"there is no row {min(unknown)!r}. Choose from: {', '.join(known)}")
    if options.times < 1 or not options.scale > 0:
        parser.error("--times and --scale must be above 0")
    options.rows = options.rows or known
    return options


def main():
    options = read_options()
    peers, rows = options.peers.absolute(), [row for row in options.rows if row in TABLE]
    if rows and {"inspect-ai", "promptfoo"} & set(options.only):
        install(peers)
    isolate()
    with subprocess.Popen([sys.executable, HERE / "server.py"], stdout=subprocess.PIPE) as server:
        try:
            port = int(server.stdout.readline())
            if rows:
                report(Comparison(port, peers, options.times, options.scale), rows, options.only)
        finally:
            server.terminate()
    for row in filter(PROGRAMS.get, options.rows):
        subprocess.run([sys.executable, "-m", PROGRAMS[row]], cwd=HERE.parents[2], check=True)


if __name__ == "__main__":
    main()
