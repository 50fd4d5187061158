"""How many requests an endpoint gets at once: two, until there is evidence for another number."""

import math
from collections.abc import Callable

WITHOUT_EVIDENCE = 2
DEFAULT_MOST = 16

_SHORTEST_STRETCH = 4
_FIRST_PATIENCE = 8
_MOST_PATIENCE = 64


class Slots:
    def __init__(self, most: int = DEFAULT_MOST, fixed: int | None = None) -> None:
        self.limit = fixed or min(WITHOUT_EVIDENCE, most)
        self.reason = "fixed by --concurrency" if fixed else "no evidence yet"
        self.busy = 0
        self.sitting_out = 0  # Requests that wait after a 429, and hold no slot meanwhile.
        self.on_change: Callable[[], None] | None = None
        self._fixed = fixed is not None
        self._most = most
        self._room = most  # What the latest rate-limit headers allow.
        self._throttled = False
        self._clean = 0  # Clean replies since the limit last changed.
        self._filled = False  # Whether all slots were in use since then.
        self._on_trial = False  # The newest slot has yet to last through a stretch.
        self._patience = 1

    @property
    def seats(self) -> int:
        """How many jobs may be open. One that sits out a 429 is replaced once replies are clean."""
        return self.limit + (self.sitting_out if self._clean and not self._fixed else 0)

    def take(self) -> None:
        self.busy += 1
        self._filled |= self.busy >= self.limit

    def give_back(self) -> None:
        self.busy -= 1

    def saw_server_slots(self, count: int) -> None:
        self._most = self._room = min(self._most, count)
        self._set(self._most, f"the server has {count} slot{'' if count == 1 else 's'}")

    def saw_headroom(self, share: float, requests_left: int | None) -> None:
        """The most slots times the free share of the fullest rate-limit window, rounded up."""
        room = math.ceil(self._most * share)
        self._room = max(1, room if requests_left is None else min(room, requests_left))
        # After a 429 the headers have been wrong once, so they can only lower the limit.
        if self._room < self.limit or not self._throttled:
            self._set(self._room, f"rate-limit headers show {share:.0%} headroom")

    def saw_clean_reply(self) -> None:
        self._clean += 1
        if not self._filled:
            return  # Slots that were never used prove nothing.
        stretch = max(_SHORTEST_STRETCH, self.limit)
        if self._on_trial and self._clean >= 2 * stretch:
            self._on_trial = False
        if self._clean >= stretch * self._patience and self.limit < self._room:
            self._set(self.limit + 1, "a stretch of clean replies")
            self._on_trial = True

    def saw_rate_limit(self) -> None:
        """One slot fewer. If the newest slot was the one too many, wait longer to try again."""
        self._patience = (
            min(max(_FIRST_PATIENCE, 2 * self._patience), _MOST_PATIENCE) if self._on_trial else 1
        )
        self._throttled = True
        self._on_trial = False
        self._clean = 0
        self._set(max(1, self.limit - 1), "the endpoint answered 429")

    def _set(self, limit: int, reason: str) -> None:
        if self._fixed:
            return
        self.reason = reason
        if limit != self.limit:
            self.limit = limit
            self._clean = 0
            self._filled = self.busy >= limit
            if self.on_change:
                self.on_change()
