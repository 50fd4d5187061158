"""What serving the tools and the relay add to a step, and whether 16 programs run at once.

python -m tests.bench.agent_programs
"""

import asyncio
import json
import os
import statistics
import tempfile
import threading
import time
from pathlib import Path

from tests.support.programs import LOOK, RELAY, careful, run_agent, unstreamed, write_project
from tests.support.server import Server

STEPS, AT_ONCE, REQUEST_BYTES = 200, 16, 8000
# Each step asks the model directly, and then through the relay with a call over MCP.
TIMED = f"""
import time
messages, tools, steps = [dict(role='user', content='x' * {REQUEST_BYTES})], listed(), []
relay = env['BASE']
for _ in range(int(task)):
    times = [time.perf_counter()]
    for env['BASE'] in (env['DIRECT'], relay):
        ask(messages, tools=tools)
        times.append(time.perf_counter())
    {LOOK}
    times.append(time.perf_counter())
    steps.append([after - before for before, after in zip(times, times[1:])])
json.dump(steps, open('steps.json', 'w'))
print(417)
"""


async def timed(server, steps):
    """The CPU time of tauglich's event loop, and the program's own wall times."""
    trial = {"task": str(steps), "limits": {"steps": 1000, "max_steps": 1000}}
    write_project(trial, play=TIMED, env=RELAY | {"DIRECT": server.url})
    before = time.thread_time()
    [attempt] = (await run_agent()).attempts
    assert (attempt.verdict, attempt.steps) == ("pass", steps), attempt.reason
    return time.thread_time() - before, json.loads(Path("steps.json").read_text())


async def at_once(server):
    """No program gets its first reply before all of them have asked."""
    everyone = threading.Barrier(AT_ONCE, timeout=120)

    def together(seen):
        if not seen.step:
            everyone.wait()
        return careful(seen)

    server.handler = unstreamed(together)
    write_project()
    wall, cpu = time.monotonic(), time.thread_time()
    results = await run_agent(repeats=AT_ONCE, limits={"concurrency": AT_ONCE, "retries": 0})
    passed = sum(attempt.verdict == "pass" for attempt in results.attempts)
    wall, cpu = time.monotonic() - wall, time.thread_time() - cpu
    print(
        f"{server.peak} programs at once: {passed} passed in {wall:.2f} s, with {cpu:.2f} s of CPU"
    )


async def main():
    with Server(unstreamed(careful)) as server:
        os.environ.update(server.env, TAUGLICH_HOME=str(Path("home").absolute()))
        await timed(server, 1)  # Imports all that is needed.
        (few, _), (many, steps) = await timed(server, 1), await timed(server, STEPS + 1)
        print(f"CPU time of a step: {(many - few) / STEPS * 1000:.2f} ms")
        added = [(relayed - direct + call) * 1000 for direct, relayed, call in steps]
        best, *_, worst = statistics.quantiles(added, n=20)
        spread = f"5th percentile {best:.2f} ms, 95th {worst:.2f} ms"
        print(f"Wall time added to a step: median {statistics.median(added):.2f} ms, {spread}")
        await at_once(server)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        asyncio.run(main())
