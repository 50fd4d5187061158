"""Answers SQL over the journals as they are now, whatever state the index file is in."""

import contextlib
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec

from tauglich.engine import paths
from tauglich.engine.errors import InputError, StorageError
from tauglich.engine.records import Attempt, Entry
from tauglich.engine.store import sandbox, sql_files
from tauglich.engine.store.index import NOTHING, Index, is_damage
from tauglich.engine.store.projects import Viewpoint, project_of
from tauglich.engine.store.rows import Definition, QueryResult
from tauglich.engine.store.session import Session, StandIns
from tauglich.engine.store.transcripts import read_whole
from tauglich.engine.store.watcher import Runs, RunWatcher
from tauglich.engine.store.whole_files import replacing

Row = TypeVar("Row")
Result = TypeVar("Result")

_CACHED_QUERIES = 32


class HistoryDatabase:
    """Safe to share between threads. It holds no file between calls."""

    def __init__(self, home: Path, shipped: Path | None = paths.SHIPPED_MEASUREMENTS) -> None:
        self._home = home
        self._watcher = RunWatcher(home, shipped)
        self._index = Index(home)
        self._definitions: Sequence[Definition] = ()
        self.viewpoint = Viewpoint(project_of("."))  # The project whose cells are shown.
        self._lost_transcripts: set[str] = set()
        self._refreshed = self._state()
        self._session: Session | None = None
        self._cache: dict[tuple[str, str, type], list[Any]] = {}
        self._cached = self._refreshed
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def connect(self) -> None:
        """Start DuckDB now, for a caller that has time to spare before its first query."""
        with self._lock:
            self._session = self._session or Session()

    def close(self) -> None:
        with self._lock:
            if self._session:
                self._session.close()
            self._session = None

    def refresh(self) -> bool:
        """Whether anything has changed since this was last asked. It opens no database."""
        before, self._refreshed = self._refreshed, self._state()
        return before != self._refreshed

    @property
    def defined_today(self) -> Sequence[Definition]:
        return self._definitions

    def set_definitions(self, rows: Iterable[tuple[Any, ...]]) -> None:
        """Say what the trials' files hold today, so that outdated results show as stale."""
        definitions = tuple(Definition(*row) for row in rows)
        if definitions != self._definitions:
            self._definitions = definitions

    def rows(
        self,
        sql: str,
        parameters: Sequence[object],
        row: type[Row],
        stand_ins: StandIns | None = None,
        viewpoint: Viewpoint | None = None,
    ) -> list[Row]:
        """Run trusted SQL over the views. Its columns fill a struct's fields by name."""

        def fetch(session: Session) -> list[Row]:
            with session.using(stand_ins) if stand_ins else contextlib.nullcontext():
                session.prepare(sql_files.mentioned_in(sql))
                result = session.connection.execute(sql, parameters)
                names, found = [column[0] for column in result.description], result.fetchall()
            return [msgspec.convert(dict(zip(names, values, strict=True)), row) for values in found]

        with self._lock:
            state, key = self._state(), (sql, repr((parameters, stand_ins, viewpoint)), row)
            if state != self._cached or len(self._cache) > _CACHED_QUERIES:
                self._cache, self._cached = {}, state
            if key not in self._cache:
                # A session that fails may be half updated, so it is not kept.
                session, self._session = self._session, None
                self._cache[key], self._session = self._answer(fetch, session, viewpoint)
            return list(self._cache[key])

    def query(
        self, sql: str, limit: int | None = None, cancel: sandbox.Cancel | None = None
    ) -> QueryResult:
        """Run a user's SQL. It can change nothing, and does not hold up other calls."""

        def collect(columns: list[str], rows: Iterator[tuple[object, ...]]) -> QueryResult:
            return QueryResult(columns, list(islice(rows, limit)), next(rows, None) is not None)

        return self.stream(sql, collect, cancel)

    def stream(
        self, sql: str, consume: sandbox.Consumer[Result], cancel: sandbox.Cancel | None = None
    ) -> Result:
        """Like `query`, with only a few rows in memory at a time."""
        watching = cancel or sandbox.Cancel()
        return self._answer_apart(
            lambda session: sandbox.run_query(session, sql, self._restore, watching, consume)
        )

    def whole(self, attempt: Attempt) -> tuple[Attempt, list[Entry]]:
        """An attempt from the index with its long calls whole, and its transcript."""
        run = self._watcher.look().get(attempt.run_id)
        return read_whole(Path(run.folder if run else ""), attempt, self._lost_transcripts.add)

    def _restore(self, attempt: Attempt) -> Attempt:
        return self.whole(attempt)[0]

    def snapshot(self, path: Path) -> None:
        """Write a DuckDB file that stands alone, with every view as a table."""
        with self._new_file(path) as draft:
            self._answer_apart(
                lambda session: sandbox.write_snapshot(session, self._restore, draft)
            )

    def export_parquet(self, sql: str, path: Path) -> None:
        with self._new_file(path) as draft:
            self._answer_apart(
                lambda session: sandbox.write_parquet(session, sql, self._restore, draft)
            )

    def _new_file(self, path: Path) -> contextlib.AbstractContextManager[Path]:
        if path.resolve() == self._index.path.resolve():
            raise InputError(f"{path} is the history's own index. Choose another file.")
        return replacing(path)

    def _state(self) -> tuple[Runs, Sequence[Definition], Viewpoint]:
        return self._watcher.look(), self._definitions, self.viewpoint

    def _answer_apart(self, action: Callable[[Session], Result]) -> Result:
        result, session = self._answer(action, None)
        session.close()
        return result

    def _answer(
        self,
        action: Callable[[Session], Result],
        session: Session | None,
        viewpoint: Viewpoint | None = None,
    ) -> tuple[Result, Session]:
        """Do it with the index, then with a rebuilt one, and at last with none."""
        failures: list[BaseException] = []
        for index in (self._index, self._index, None):
            session = session or Session()
            try:
                return self._perform(action, session, index, viewpoint or self.viewpoint), session
            except BaseException as error:
                session.close()
                session = None
                if isinstance(error, RuntimeError) and str(error) == "Query interrupted":
                    raise KeyboardInterrupt from None  # This is how DuckDB reports Ctrl+C.
                if not is_damage(error):
                    raise
                if not failures:
                    with contextlib.suppress(OSError):
                        self._index.discard()
                failures.append(error)
        raise StorageError(f"The history cannot be read: {failures[-1]}")

    def _perform(
        self,
        action: Callable[[Session], Result],
        session: Session,
        index: Index | None,
        viewpoint: Viewpoint,
    ) -> Result:
        with contextlib.ExitStack() as stack:
            contents = NOTHING
            if index:
                contents = stack.enter_context(index.reading(session.connection))
                if index.is_due(contents, self._watcher.look()):
                    stack.close()
                    index.fold(session.connection, self._watcher.look)
                    contents = stack.enter_context(index.reading(session.connection))
            session.catch_up(contents, self._watcher.look(), self._definitions, viewpoint)
            return action(session)
