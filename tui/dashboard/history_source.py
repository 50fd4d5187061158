"""The history, opened on first use in a thread of its own, so that the first frame never waits."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from tauglich.engine.store.history import History


class HistorySource:
    def __init__(self, home: Path, shipped: Path | None) -> None:
        self.home = home
        self.thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="history")
        self._shipped = shipped
        self._history: History | None = None
        self._opening = threading.Lock()
        self._marking = threading.Lock()

    def __enter__(self) -> Self:
        # A failure here shows later, when the first read tries again.
        self.thread.submit(lambda: self.history.refresh())
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.thread.shutdown(cancel_futures=True)
        with self._marking:
            if self._history is not None:
                self._history.close()

    @property
    def history(self) -> "History":
        with self._opening:
            if self._history is None:
                from tauglich.engine.store.history import History
                from tauglich.tui.dashboard.settings import read_config

                self._history = History(self.home, shipped=self._shipped)
                self._history.look_as(read_config()[0])
            return self._history

    def mark_stale(self) -> None:
        import asyncio

        from tauglich.engine.project.staleness import mark_stale
        from tauglich.tui.dashboard.settings import read_config

        with self._marking:
            asyncio.run(mark_stale(self.history, read_config()[0]))
