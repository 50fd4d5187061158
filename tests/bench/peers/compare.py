"""tauglich, inspect-ai, promptfoo and a bare httpx loop, on the same work and the same server.

    uv run python tests/bench/peers/compare.py [--peers FOLDER] [--times N] [--only tauglich]

It needs Linux, uv and micromamba. It installs the peers into FOLDER, and then measures inside a
network namespace that has only loopback, so that nothing can phone home.
"""

import argparse
import fcntl
import os
import socket
import struct
import subprocess
import sys
from pathlib import Path

from measuring import Box, median

HERE = Path(__file__).absolute().parent
INSPECT_AI, PROMPTFOO = "inspect-ai==0.3.298", "promptfoo@0.126.0"
REPLIES, TRIALS, SLOTS, LATENCY = 2000, 500, 64, 200
TOOLS = ["tauglich", "inspect-ai", "promptfoo", "httpx"]


def install(peers):
    def call(*command):
        subprocess.run(command, cwd=peers, env={**os.environ, "PATH": path(peers)}, check=True)

    peers.mkdir(parents=True, exist_ok=True)
    if not (peers / "insp/bin/inspect").exists():
        call("uv", "venv", "--clear", "insp", "--python", sys.executable)
        call("uv", "pip", "install", "--compile-bytecode", "-p", "insp", INSPECT_AI, "openai")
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


def tauglich(model, selector, n):
    return ["tauglich", "run", "-m", model, selector, "--repeats", n, "--concurrency", SLOTS]


def inspect(model, task, n):
    options = ["--max-connections", SLOTS, "--display", "plain", "-T", f"n={n}"]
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
    def __init__(self, port, peers, times):
        self._port, self._path, self._times = port, path(peers), times

    def box(self, samples=1, latency=0):
        return Box(self._port, self._path, samples, latency)

    def fresh(self, command, requests, latency=0):
        return median(
            self.box(requests, latency).run(command, requests) for _ in range(self._times)
        )

    def warm(self, box, command, requests):
        box.run(command, requests)
        return median(box.run(command, requests) for _ in range(self._times + 2))

    def reply_cpu(self, tool):
        return self.fresh(replies(tool, REPLIES), REPLIES).cpu / REPLIES * 1000

    def trial_cpu(self, tool):
        command = {
            "tauglich": tauglich("openai/careful", "database:look-up-schema", TRIALS),
            "inspect-ai": inspect("careful", "schema_trial", TRIALS),
        }.get(tool)
        return command and self.fresh(command, 3 * TRIALS).cpu / TRIALS * 1000

    def wall(self, tool):
        return self.fresh(replies(tool, REPLIES), REPLIES, LATENCY).wall

    def help(self, tool):
        command = [replies(tool, 1)[0], "--help"]
        return None if tool == "httpx" else self.warm(self.box(), command, 0).wall

    def rerun(self, tool):
        box, command = self.box(), replies(tool, 1)
        if tool == "tauglich":
            box.run(command, 1)
            [attempt] = [line.split()[1] for line in box.output.splitlines() if line[:4] == "pass"]
            command = ["tauglich", "rerun", attempt]
        return None if tool == "httpx" else self.warm(box, command, 1).wall

    def worker(self, n):
        return self.fresh([*replies("tauglich", n), "--detach"], n)


def report(comparison, tools):
    ideal = -(-REPLIES // SLOTS) * LATENCY / 1000
    rows = {
        f"CPU per attempt, {REPLIES:,} single replies (ms)": comparison.reply_cpu,
        f"CPU per three-step database trial, {TRIALS} of them (ms)": comparison.trial_cpu,
        f"Wall time for the {REPLIES:,} at {LATENCY} ms, ideal {ideal} (s)": comparison.wall,
        "`--help` (s)": comparison.help,
        "Re-running one trial on an instant model (s)": comparison.rerun,
    }
    print(f"| Work | {' | '.join(tools)} |\n|{'---|' * (len(tools) + 1)}", flush=True)
    for title, measure in rows.items():
        figures = (f"{value:.3g}" if (value := measure(tool)) else "" for tool in tools)
        print(f"| {title} | {' | '.join(figures)} |", flush=True)
    for n in (REPLIES, 10 * REPLIES):
        usage = comparison.worker(n)
        print(f"\nThe worker, {n:,} attempts: peak {usage.orphan_mb:.0f} MB, {usage.wall:.1f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=Path, default=Path.home() / ".cache/tauglich-peers")
    parser.add_argument("--times", type=int, default=3, help="report the median of this many")
    parser.add_argument("--only", nargs="+", choices=TOOLS, default=TOOLS)
    options = parser.parse_args()
    if {"inspect-ai", "promptfoo"} & set(options.only):
        install(options.peers.absolute())
    isolate()
    with subprocess.Popen([sys.executable, HERE / "server.py"], stdout=subprocess.PIPE) as server:
        try:
            port = int(server.stdout.readline())
            report(Comparison(port, options.peers.absolute(), options.times), options.only)
        finally:
            server.terminate()
    redraw = [sys.executable, "-m", "tests.bench.matrix_redraw"]
    subprocess.run(redraw, cwd=HERE.parents[2], check=True)


if __name__ == "__main__":
    main()
