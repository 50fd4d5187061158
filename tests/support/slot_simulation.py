"""The slot rule against a server that allows six requests at once, on a simulated clock."""

import heapq
import random

from tauglich.engine.models.client.slots import Slots

ATTEMPTS, ALLOWED = 500, 6
_SECONDS_TO_REFUSE = 0.002


def share_of_best_throughput(latency, pause, seed=0):
    """As in a run, jobs are opened while there are seats, and sent while there are slots."""
    slots, luck, events = Slots(), random.Random(seed), []
    clock = work = started = done = ready = served = 0
    while done < ATTEMPTS:
        while started < ATTEMPTS and started - done < slots.seats:
            started, ready = started + 1, ready + 1
        while ready and slots.busy < slots.limit:
            ready -= 1
            slots.take()
            if served < ALLOWED:
                seconds = latency * luck.uniform(0.8, 1.2)
                served, work = served + 1, work + seconds
                heapq.heappush(events, (clock + seconds, "replied"))
            else:
                heapq.heappush(events, (clock + _SECONDS_TO_REFUSE, "refused"))
        clock, event = heapq.heappop(events)
        if event == "replied":
            slots.saw_clean_reply()
            slots.give_back()
            served, done = served - 1, done + 1
        elif event == "refused":
            slots.saw_rate_limit()
            slots.give_back()
            slots.sitting_out += 1
            heapq.heappush(events, (clock + pause, "waited"))
        else:
            slots.sitting_out -= 1
            ready += 1
    return work / ALLOWED / clock
