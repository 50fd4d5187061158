"""One try: send the request, and read the reply within the deadlines."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager

from tauglich.engine.models.client.connections import LINE_FAULTS, Response
from tauglich.engine.models.failures import Failure
from tauglich.engine.models.protocols.reader import Reader
from tauglich.engine.models.protocols.visible_output import Leash

DEFAULT_TIMEOUT = 600.0
SILENCE = 300.0  # Hidden reasoning and a long prompt on a CPU both take minutes.
WAIT_FOR_USAGE = 10.0
WAIT_FOR_END_OF_BODY = 0.5


class Exchange:
    def __init__(self, reader: Reader, leash: Leash, timeout: float, keeps: bool = False) -> None:
        self.reader = reader
        self.content_type = ""
        self.chunks: list[bytes] | None = [] if keeps else None  # The reply as it came.
        self.overrun: str | None = None  # Why we stopped reading, if we did.
        self.abandoned = False  # We hung up, so the endpoint may bill for work that we never saw.
        self.first_token_after: float | None = None
        self.seconds = 0.0
        self._leash = leash
        self._timeout = timeout
        self._silence = max(SILENCE, timeout / 2)
        self._clock = asyncio.get_running_loop().time
        self._started = self._clock()

    async def run(
        self,
        opening: AbstractAsyncContextManager[Response],
        on_headers: Callable[[Mapping[str, str]], None],
    ) -> None:
        """Fill the reader, or raise `Failure`."""
        try:
            async with asyncio.timeout_at(self._deadline()) as deadline, opening as response:
                on_headers(response.headers)
                self.content_type = response.headers.get("content-type", "")
                await self._read(response, deadline)
        except asyncio.CancelledError:
            self.abandoned = True
            raise
        except TimeoutError:
            self.abandoned = True
            if self.reader.finish is None:
                raise self._timed_out() from None
        except Failure as failure:
            # Once the finish reason is in, a broken line can only cost us the usage.
            if self.reader.finish is None or not isinstance(failure.__cause__, LINE_FAULTS):
                raise
        finally:
            self.seconds = self._clock() - self._started

    async def _read(self, response: Response, deadline: asyncio.Timeout) -> None:
        reader = self.reader
        progress = (0, False, False)
        async for chunk in response.chunks():
            if self.chunks is not None:
                self.chunks.append(chunk)
            reader.feed(chunk)
            if self._has_overrun():
                return
            # Keep-alives are bytes too, so only what adds to the reply moves the deadline.
            before, progress = progress, (reader.characters, bool(reader.finish), reader.done)
            if progress != before and not deadline.expired():
                deadline.reschedule(self._deadline())
        reader.close()
        self._has_overrun()

    def _has_overrun(self) -> bool:
        reader = self.reader
        if self.first_token_after is None and reader.characters:
            self.first_token_after = self._clock() - self._started
        self.overrun = self._leash.overrun()
        if self.overrun and not (reader.characters or reader.call_count):
            raise Failure("rejected", f"{self.overrun}, and none of it came from the model")
        return self.overrun is not None

    def _deadline(self) -> float:
        wait = WAIT_FOR_USAGE if self.reader.finish else self._silence
        wait = WAIT_FOR_END_OF_BODY if self.reader.done else wait
        return min(self._clock() + wait, self._started + self._timeout)

    def _timed_out(self) -> Failure:
        if self.reader.done:
            return Failure("broken_stream", "the reply broke off before its end")
        advice = "If the model is only slow, raise --timeout."
        if self._clock() - self._started < self._timeout - 0.01:
            return Failure("timeout", f"the reply made no progress for {self._silence:g} s", advice)
        return Failure("timeout", f"no whole reply came within {self._timeout:g} s", advice)
