"""The base of every screen, view and pane: it reaches the app, and works off the UI's thread."""

import asyncio
from collections.abc import Callable, Hashable
from concurrent.futures import Executor
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from textual.dom import DOMNode

from tauglich.engine.errors import TauglichError
from tauglich.tui.dashboard.interface import DashboardInterface

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

Result = TypeVar("Result")
Failed = Callable[[str], object]


class _Job(NamedTuple):
    work: Callable[[], Any]
    then: Callable[[Any], object]
    failed: Failed | None


def explain(error: Exception) -> str:
    return str(error) if isinstance(error, TauglichError) else f"{type(error).__name__}: {error}"


if TYPE_CHECKING:
    _Node = DOMNode
else:
    _Node = object  # Textual follows only the first of a class's bases that is a DOMNode.


class DashboardNode(_Node):
    @property
    def dashboard(self) -> DashboardInterface:
        return cast(DashboardInterface, self.app)

    @cached_property
    def _next_reads(self) -> dict[Hashable, _Job | None]:
        """Per callback with a read under way: the newest request that came meanwhile."""
        return {}

    @cached_property
    def _answered(self) -> set[Hashable]:
        return set()

    @property
    def awaits_rows(self) -> bool:
        """Whether a read is under way without which a key would have nothing to act on."""
        return not self._answered.issuperset(self._next_reads)

    def read(
        self,
        query: Callable[["History"], Result],
        then: Callable[[Result], object],
        failed: Failed | None = None,
    ) -> None:
        """Query the history in its thread. Requests for one callback never pile up."""
        dashboard = self.dashboard
        under_way = then in self._next_reads
        self._next_reads[then] = _Job(lambda: query(dashboard.history), then, failed)
        if not under_way:
            self.run_worker(self._read_while_asked(then), group="read")

    def in_thread(
        self,
        work: Callable[[], Result],
        then: Callable[[Result], object],
        failed: Failed | None = None,
    ) -> None:
        """Do blocking work that must not hold up the reads."""
        self.run_worker(self._perform(_Job(work, then, failed), None), group="thread")

    async def _read_while_asked(self, key: Hashable) -> None:
        try:
            while job := self._next_reads[key]:
                self._next_reads[key] = None
                await self._perform(job, self.dashboard.history_thread)
                self._answered.add(key)
        finally:
            del self._next_reads[key]

    async def _perform(self, job: _Job, executor: Executor | None) -> None:
        try:
            result = await asyncio.get_running_loop().run_in_executor(executor, job.work)
        except Exception as error:
            (job.failed or self.dashboard.complain)(explain(error))
        else:
            if self.is_attached and self.app.is_running:
                job.then(result)
