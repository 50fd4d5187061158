"""How near the slot rule gets to the best throughput of a server that allows six at once.

python -m tests.bench.slot_throughput
"""

import asyncio
import time

from tauglich.engine.models.client.pool import ModelPool
from tauglich.engine.models.conversation import Draft
from tests.support.server import Fail, Say, Server
from tests.support.wire import question, spec_at

ATTEMPTS, ALLOWED, LATENCY = 500, 6, 0.2


async def seconds_for_all(server):
    """Like a run, keep only as many attempts open as there are slots."""
    spec, started = spec_at(server.url), time.monotonic()
    async with ModelPool() as pool:
        model, slots = pool.model(spec), pool.endpoint(spec).slots
        running, left = set(), ATTEMPTS
        while left or running:
            while left and len(running) < slots.seats:
                running.add(asyncio.create_task(model.complete(question(), Draft())))
                left -= 1
            done, running = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
            await asyncio.gather(*done)
    return time.monotonic() - started


def measure(headers):
    refusal, reply = Fail(429, headers=headers), Say("ok", delay=LATENCY)
    with Server(lambda seen: refusal if seen.active > ALLOWED else reply) as server:
        share = ATTEMPTS * LATENCY / ALLOWED / asyncio.run(seconds_for_all(server))
    refused = len(server.requests) - ATTEMPTS
    print(f"429 with headers {headers}: {share:.0%} of the best throughput, {refused} refused")


if __name__ == "__main__":
    measure({})
    measure({"retry-after": "1"})
