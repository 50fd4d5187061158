"""One attempt's use of a process. The world's database and folder stay in tauglich's hands."""

import asyncio
import contextlib
import itertools
import pickle
from collections.abc import AsyncIterator, Mapping, Sequence
from typing import Any

from tauglich.engine.tools.deadlines import within
from tauglich.engine.tools.hosted.host import Host
from tauglich.engine.tools.hosted.messages import COPIED_PARTS, Code
from tauglich.engine.tools.hosted.process import Process
from tauglich.engine.tools.world import World

_SECONDS_TO_OPEN_OR_CLOSE = 10.0

_numbers = itertools.count()


class Visit:
    _process: Process  # Once it has begun.

    def __init__(self, world: World, shared: bool, has_other_writers: bool) -> None:
        self.exits = contextlib.AsyncExitStack()
        self._world = world
        self._shared = shared
        self._has_other_writers = has_other_writers
        self._number: int | None = None
        self._turn = asyncio.Lock()
        self._copies: dict[str, bytes] = {}  # Of the parts that the process has, as it has them.

    @property
    def is_in_order(self) -> bool:
        return self._process.is_ready

    async def begin(self, host: Host, codes: Sequence[Code]) -> None:
        self._process = await self.exits.enter_async_context(host.lend(codes, self._shared))
        self._number = next(_numbers)
        self.exits.push_async_callback(self._close, asyncio.create_task(self._answer_questions()))
        await within(
            _SECONDS_TO_OPEN_OR_CLOSE, self._request, "open", self._number, self._world.seed
        )

    async def prepare(self, host: Host, code: Code) -> None:
        """Without users' tools, an attempt needs no process before its first check."""
        async with self._turn:
            if self._number is None:
                await self.begin(host, [code])
            await host.prepare(self._process, code)

    async def ask(self, *request: object) -> Any:
        async with self._turn:
            return await self._request(*request, self._changed_parts())

    async def regain_attention(self, seconds: float) -> None:
        """Cancel what it was last asked to do. Raises `Overdue` if it does not listen."""
        if not self.is_in_order:
            await within(seconds, self._request, "ping")

    async def _request(self, *request: object) -> Any:
        reply = await self._process.request(*request)
        for part, packed in reply.parts.items():
            setattr(self._world, part, pickle.loads(packed))
            self._copies[part] = self._packed(part) if self._has_other_writers else b""
        if reply.error is not None:
            raise reply.error
        return reply.value

    async def _close(self, answering: asyncio.Task[None]) -> None:
        """A process in which the attempt has left something running serves no other."""
        is_clean = False
        try:
            if self.is_in_order:
                with contextlib.suppress(Exception):
                    is_clean = await within(_SECONDS_TO_OPEN_OR_CLOSE, self._request, "close")
        finally:
            self._process.is_spent = not (is_clean or self._shared)
            answering.cancel()
            await asyncio.wait([answering])  # Its socket must leave the loop before it is closed.

    def _changed_parts(self) -> Mapping[str, bytes]:
        if not self._has_other_writers:
            return {}
        now = {part: self._packed(part) for part in self._copies}
        changed = {part: packed for part, packed in now.items() if packed != self._copies[part]}
        self._copies = now
        return changed

    def _packed(self, part: str) -> bytes:
        return pickle.dumps(getattr(self._world, part))

    async def _answer_questions(self) -> None:
        questions = self._process.questions
        with contextlib.suppress(EOFError, OSError):
            while True:
                question = await questions.receive_async()
                answer: tuple[object, Exception | None]
                try:
                    answer = self._answer(*question), None
                except Exception as error:
                    answer = None, error
                await questions.send_async(pickle.dumps(answer))
                await asyncio.sleep(0)  # A flood of questions must leave others their turn.

    def _answer(self, visit: int, subject: str, *arguments: Any) -> Any:
        if visit != self._number:
            raise RuntimeError("the attempt is over, and its world is gone")
        if subject in COPIED_PARTS:
            self._copies[subject] = self._packed(subject)
            return self._copies[subject]
        if subject == "folder":
            return self._world.folder
        method, positional, named = arguments
        return getattr(self._world.database, method)(*positional, **named)


_visits: dict[World, Visit] = {}


@contextlib.asynccontextmanager
async def visit_to(
    world: World, host: Host | None, codes: Sequence[Code], shared: bool, has_other_writers: bool
) -> AsyncIterator[Visit]:
    """The world's visit, if it has one already."""
    if world in _visits:
        yield _visits[world]
        return
    visit = _visits[world] = Visit(world, shared, has_other_writers)
    async with visit.exits:
        visit.exits.callback(_visits.pop, world)
        if host is not None:
            await visit.begin(host, codes)
        yield visit
