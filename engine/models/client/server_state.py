"""One server while a run uses it: its slots, and what has been given up on it."""

import asyncio
import contextlib
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Mapping

from tauglich.engine.models.client.slots import Slots
from tauglich.engine.models.conversation import ModelError

# The header with what is left of each rate-limit window, and the one with its size.
_WINDOWS = {
    "x-ratelimit-remaining-requests": "x-ratelimit-limit-requests",
    "x-ratelimit-remaining-tokens": "x-ratelimit-limit-tokens",
    "x-ratelimit-remaining": "x-ratelimit-limit",
} | {
    f"anthropic-ratelimit-{unit}-remaining": f"anthropic-ratelimit-{unit}-limit"
    for unit in ("requests", "tokens", "input-tokens", "output-tokens")
}

# How long connections may fail. A server that has answered before may only be restarting.
SECONDS_UNREACHABLE = 1.5
SECONDS_UNREACHABLE_AFTER_ANSWERING = 6.0


class Endpoint:
    def __init__(self, name: str, local: bool, slots: Slots) -> None:
        self.name = name
        self.local = local
        self.slots = slots
        self._queue: deque[asyncio.Future[None]] = deque()
        self._given_up: dict[Hashable, ModelError] = {}
        self._news = asyncio.Event()
        self._answered = False
        self._unreachable_since: float | None = None

    async def take_slot(self) -> None:
        if self.slots.busy < self.slots.limit and not self._queue:
            self.slots.take()
            return
        turn = asyncio.get_running_loop().create_future()
        self._queue.append(turn)
        self._admit()
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self.give_back_slot()
            raise

    def give_back_slot(self) -> None:
        self.slots.give_back()
        self._admit()

    def saw_headers(self, headers: Mapping[str, str]) -> None:
        shares, requests_left = [], None
        for name in _WINDOWS.keys() & headers.keys():
            with contextlib.suppress(KeyError, ValueError, ArithmeticError):
                left, size = int(headers[name]), int(headers[_WINDOWS[name]])
                if 0 <= left <= size:
                    shares.append(left / size)
                    requests_left = requests_left if "tokens" in name else left
        if shares:
            self.slots.saw_headroom(min(shares), requests_left)
            self._admit()

    def saw_server_slots(self, count: int) -> None:
        self.slots.saw_server_slots(count)
        self._admit()

    def saw_answer(self) -> None:
        self._answered = True
        self._unreachable_since = None

    def stays_unreachable(self) -> bool:
        """Note a failed connection, and tell whether that has gone on for too long."""
        self._unreachable_since = self._unreachable_since or time.monotonic()
        most = SECONDS_UNREACHABLE_AFTER_ANSWERING if self._answered else SECONDS_UNREACHABLE
        return time.monotonic() - self._unreachable_since >= most

    def give_up(self, scope: Hashable, error: ModelError) -> bool:
        """Stop using a route, a key or a model. False if that is no news."""
        if scope in self._given_up:
            return False
        self._given_up[scope] = error
        self._news.set()
        self._news = asyncio.Event()
        return True

    def given_up(self, scopes: Iterable[Hashable]) -> ModelError | None:
        return next((self._given_up[scope] for scope in scopes if scope in self._given_up), None)

    async def pause(self, seconds: float, until: Callable[[], object]) -> None:
        """Wait, but no longer than it takes for a give-up to make `until` true."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not until():
                    await self._news.wait()

    def _admit(self) -> None:
        while self._queue and self.slots.busy < self.slots.limit:
            if not (turn := self._queue.popleft()).done():
                self.slots.take()
                turn.set_result(None)
