"""A lane per endpoint: which job goes next, and how many may be open at once."""

import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest

from tauglich.engine.models.client.server_state import Endpoint
from tauglich.engine.runs.jobs import Job
from tauglich.engine.runs.live import EndpointStatus


@dataclass(slots=True, eq=False)
class Queue:
    """The jobs of one model, or of one judge."""

    judging: bool
    jobs: deque[Job] = field(default_factory=deque)
    open: int = 0
    expected: int = 0  # Jobs that the results of others may still bring.


class Lane:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._queues: list[Queue] = []
        self.open = 0
        self._done = 0
        self._first_start: float | None = None

    def new_queue(self, judging: bool) -> Queue:
        self._queues.append(Queue(judging))
        return self._queues[-1]

    def candidates(self, in_order: bool) -> Iterator[Queue]:
        """The queues whose first job may start now, the most deserving first."""
        if self.open >= self.endpoint.slots.seats:
            return
        if not self.endpoint.local:
            # Judges first, so that money is not all spent on answers that nobody grades.
            ready = [queue for queue in self._queues if queue.jobs]
            yield from sorted(ready, key=lambda q: (not q.judging, q.open, -len(q.jobs)))
            return
        # Loading a model takes long and evicts the last, so each is finished before the next.
        for queue in sorted(self._queues, key=lambda queue: queue.judging):
            if queue.jobs:
                yield queue
            if queue.open or (in_order and (queue.jobs or queue.expected)):
                return

    def upcoming(self, most: int) -> Iterator[Job]:
        """So many of each queue's first jobs, roughly in the order in which they will start."""
        firsts = [islice(queue.jobs, most) for queue in self._queues]
        turns = firsts if self.endpoint.local else zip_longest(*firsts)
        return filter(None, chain.from_iterable(turns))

    def take(self, queue: Queue) -> Job:
        if self._first_start is None:
            self._first_start = time.monotonic()
        queue.open += 1
        self.open += 1
        return queue.jobs.popleft()

    def finish(self, queue: Queue) -> None:
        queue.open -= 1
        self.open -= 1
        self._done += 1

    def seconds_left(self) -> float | None:
        """At the pace so far; None until there is one."""
        left = self.open + sum(len(queue.jobs) + queue.expected for queue in self._queues)
        if not left:
            return 0.0
        if self._first_start is None or not self._done:
            return None
        return (time.monotonic() - self._first_start) / self._done * left

    def status(self) -> EndpointStatus:
        name, slots = self.endpoint.name, self.endpoint.slots
        return EndpointStatus(name=name, slots=slots.limit, busy=self.open, reason=slots.reason)
