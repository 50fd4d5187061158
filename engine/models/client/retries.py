"""When to try again, and when a model that keeps failing is given up."""

import random

from tauglich.engine.models.failures import Failure

DEFAULT_RETRIES = 5
# Nine outlast a one-minute window or a loading model. A timeout is slow, and may be paid for.
DEFAULT_RETRIES_BY_CAUSE = {"rate_limited": 9, "loading": 9, "timeout": 2}
FIRST_PAUSE = 0.25
LONGEST_PAUSE = 16.0
LONGEST_RETRY_AFTER = 120.0

_FAILED_TRIES_IN_A_ROW = 12
_FAILED_REQUESTS = 3

_jitter = random.Random()


def retries_for(failure: Failure, chosen: int | None) -> int:
    if not failure.may_pass:
        return 0
    if chosen is not None:
        return chosen
    return DEFAULT_RETRIES_BY_CAUSE.get(failure.cause, DEFAULT_RETRIES)


def pause_after(failure: Failure, failures: int) -> float:
    backoff = min(LONGEST_PAUSE, FIRST_PAUSE * 2.0 ** min(failures - 1, 16))
    return failure.retry_after or backoff * _jitter.uniform(0.75, 1.25)


class Streak:
    """Tells a model that is down from one that fails now and then.

    Failures come back sooner than replies do, so tries count in the order they were sent.
    """

    def __init__(self) -> None:
        self._sent = 0
        self._failed_tries: set[int] = set()
        self._failed_requests = 0

    def begin_try(self) -> int:
        self._sent += 1
        return self._sent

    def try_failed(self, number: int) -> None:
        self._failed_tries.add(number)

    def answered(self) -> None:
        self._failed_tries.clear()
        self._failed_requests = 0

    def request_failed(self) -> bool:
        """Note a request that used up its retries, and tell whether the model is down."""
        self._failed_requests += 1
        return self._failed_requests >= _FAILED_REQUESTS and any(
            self._failed_tries.issuperset(range(first, first + _FAILED_TRIES_IN_A_ROW))
            for first in self._failed_tries
        )
