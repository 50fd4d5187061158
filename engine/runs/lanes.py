"""A lane per endpoint: which job goes next, and how many may be open at once."""

import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from tauglich.engine.models.client.slots import Slots
from tauglich.engine.runs.jobs import Job
from tauglich.engine.runs.plan import JudgeJob


@dataclass(slots=True, eq=False)
class Queue:
    """The jobs of one model, or of one judge."""

    judging: bool
    jobs: deque[Job] = field(default_factory=deque)
    open: int = 0


class Lane:
    def __init__(self, name: str, slots: Slots, one_model_at_a_time: bool) -> None:
        self.name = name
        self.slots = slots
        self._serial = one_model_at_a_time
        self._queues: dict[tuple[bool, str], Queue] = {}
        self.open = 0
        self._done = 0
        self._first_start: float | None = None

    def queue(self, model: str, judging: bool) -> Queue:
        return self._queues.setdefault((judging, model), Queue(judging))

    def add(self, job: Job) -> None:
        self.queue(job.spec.name, isinstance(job, JudgeJob)).jobs.append(job)

    @property
    def waiting(self) -> int:
        return sum(len(queue.jobs) for queue in self._queues.values())

    def candidates(self, in_order: bool, answers_to_come: bool) -> Iterator[Queue]:
        """The queues whose first job may start now, the most deserving first."""
        if self.open >= self.slots.seats:
            return
        queues = self._queues.values()
        if not self._serial:
            # Judges first, so that money is not all spent on answers that nobody grades.
            ready = [queue for queue in queues if queue.jobs]
            yield from sorted(ready, key=lambda q: (not q.judging, q.open, -len(q.jobs)))
            return
        # Loading a model takes long and evicts the last, so each is finished before the next.
        for queue in sorted(queues, key=lambda queue: queue.judging):
            if queue.jobs:
                yield queue
            unfinished = queue.jobs or (queue.judging and answers_to_come)
            if queue.open or (unfinished and in_order):
                return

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

    def seconds_left(self, jobs_to_come: int) -> float | None:
        """At the pace so far; None until there is one."""
        left = self.waiting + self.open + jobs_to_come
        if not left:
            return 0.0
        if self._first_start is None or not self._done:
            return None
        return (time.monotonic() - self._first_start) / self._done * left

    def judges(self) -> int:
        return sum(queue.judging for queue in self._queues.values())
