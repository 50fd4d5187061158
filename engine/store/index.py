"""`history.duckdb`: journals folded into tables. It is only ever attached for one call."""

import contextlib
import fcntl
import os
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import duckdb
from duckdb import DuckDBPyConnection

from tauglich.engine.errors import StorageError
from tauglich.engine.store import tables
from tauglich.engine.store.layout import open_private, try_lock
from tauglich.engine.store.loading import Loader
from tauglich.engine.store.watcher import Progress, Runs

INDEX_FILE = "history.duckdb"

# Below these, reading journals on each start is cheaper than writing the index.
_DUE_RUNS = 16
_DUE_ENDED_BYTES = 256 << 10
_DUE_LIVE_BYTES = 4 << 20

_READER_PATIENCE_SECONDS = 2.0
_RETRY_SECONDS = 5.0
_PRUNE_PATIENCE_SECONDS = 30.0


def is_damage(error: BaseException) -> bool:
    """Whether DuckDB may have raised this over a file that is not what it wrote."""
    kinds = (
        duckdb.IOException,
        duckdb.SerializationException,
        duckdb.InternalException,
        duckdb.FatalException,
    )
    return isinstance(error, kinds) or type(error) is duckdb.Error  # As for a wrong checksum.


class IndexContents(NamedTuple):
    attached: bool
    folded: Mapping[str, Progress]

    def disowned(self, runs: Runs) -> list[str]:
        """The folded runs whose journals have since been removed, cut short or rewritten."""
        return sorted(
            run_id
            for run_id, progress in self.folded.items()
            if not (run := runs.get(run_id)) or run.source != "local" or not progress.holds_for(run)
        )

    def behind(self, runs: Runs) -> dict[str, int]:
        """The local runs with records to fold, and how many bytes of them."""
        seen = {run_id: progress.seen for run_id, progress in self.folded.items()}
        return {
            run_id: abs(run.length - seen.get(run_id, 0))
            for run_id, run in runs.items()
            if run.source == "local" and run.length != seen.get(run_id, 0)
        }


NOTHING = IndexContents(attached=False, folded={})


class Index:
    def __init__(self, home: Path) -> None:
        self.path = home / INDEX_FILE
        self._log = home / f"{INDEX_FILE}.wal"
        self._lock = home / "history.lock"
        self._retry_at = 0.0

    @contextlib.contextmanager
    def reading(self, connection: DuckDBPyConnection) -> Iterator[IndexContents]:
        """Attach the file as `disk`, unless it is missing, unusable or in another's hands."""
        with contextlib.ExitStack() as stack:
            contents = NOTHING
            if self.path.exists():
                with contextlib.suppress(OSError, duckdb.Error, _OtherLayoutError):
                    stack.enter_context(self._turn(fcntl.LOCK_SH, _READER_PATIENCE_SECONDS))
                    stack.enter_context(self._attached(connection, "READ_ONLY"))
                    contents = _contents(connection)
            if not contents.attached:
                stack.close()
            yield contents

    def is_due(self, contents: IndexContents, runs: Runs) -> bool:
        if time.monotonic() < self._retry_at:
            return False
        behind = contents.behind(runs)
        ended = sum(size for run_id, size in behind.items() if not runs[run_id].running)
        return (
            (bool(behind) and not contents.attached)
            or len(behind) >= _DUE_RUNS
            or ended >= _DUE_ENDED_BYTES
            or sum(behind.values()) >= _DUE_LIVE_BYTES
            or bool(contents.disowned(runs))
        )

    def fold(self, connection: DuckDBPyConnection, look: Callable[[], Runs]) -> None:
        """Bring the file up to date. If it is in use or cannot be written, that can wait."""
        try:
            with self._turn(fcntl.LOCK_EX, patience=0), contextlib.ExitStack() as stack:
                _fold(connection, self._open_for_writing(connection, stack), look())
        except (OSError, duckdb.Error):
            self._retry_at = time.monotonic() + _RETRY_SECONDS

    def held(self) -> contextlib.ExitStack:
        """Until this is closed, nobody folds."""
        return self._waited_for(fcntl.LOCK_SH)

    def without_readers(self) -> contextlib.ExitStack:
        """Until this is closed, no query is under way on the file."""
        return self._waited_for(fcntl.LOCK_EX)

    def _waited_for(self, mode: int) -> contextlib.ExitStack:
        stack = contextlib.ExitStack()
        try:
            stack.enter_context(self._turn(mode, _PRUNE_PATIENCE_SECONDS))
        except BlockingIOError:
            raise StorageError(
                "Nothing was removed, because a long query is using the history. "
                "Try again when it has ended."
            ) from None
        return stack

    def size(self) -> int:
        with contextlib.suppress(OSError):
            return self.path.stat().st_size
        return 0

    def discard(self) -> None:
        """Remove the file. Whoever has it open can read on, and the next fold starts afresh."""
        self.path.unlink(missing_ok=True)
        self._log.unlink(missing_ok=True)
        self._retry_at = 0.0

    def _open_for_writing(
        self, connection: DuckDBPyConnection, stack: contextlib.ExitStack
    ) -> IndexContents:
        # Stock DuckDB 1.4 and 1.5 cannot open the format that 2.0 writes by default.
        options = "STORAGE_VERSION 'v1.4.0'"
        if self.path.exists():
            try:
                stack.enter_context(self._attached(connection, options))
                return _contents(connection)
            except (duckdb.Error, _OtherLayoutError) as error:
                if "Could not set lock" in str(error):
                    raise
                stack.close()
        self.discard()
        stack.enter_context(self._attached(connection, options))
        self.path.chmod(0o600)
        _create(connection)
        self._log.chmod(0o600)
        return IndexContents(attached=True, folded={})

    @contextlib.contextmanager
    def _attached(self, connection: DuckDBPyConnection, options: str) -> Iterator[None]:
        connection.execute(f"ATTACH {tables.sql_text(self.path)} AS disk (TYPE duckdb, {options})")
        try:
            yield
        finally:
            with contextlib.suppress(duckdb.Error):
                connection.execute("DETACH disk")

    @contextlib.contextmanager
    def _turn(self, mode: int, patience: float) -> Iterator[None]:
        """DuckDB's own lock cannot be waited for, and does not hold between threads."""
        lock, deadline = open_private(self._lock), time.monotonic() + patience
        try:
            while not try_lock(lock, mode):
                if time.monotonic() >= deadline:
                    raise BlockingIOError
                time.sleep(0.01)
            yield
        finally:
            os.close(lock)


class _OtherLayoutError(Exception):
    """Another version of tauglich built the file."""


def _contents(connection: DuckDBPyConnection) -> IndexContents:
    if connection.execute("FROM disk.layout").fetchall() != [(tables.layout_version(),)]:
        raise _OtherLayoutError
    every_table = ", ".join(f"disk.{name}" for name in tables.TABLES)
    rows = connection.execute(f"SELECT 1 FROM {every_table} LIMIT 0; FROM disk.journals").fetchall()
    return IndexContents(attached=True, folded={row[0]: Progress(*row) for row in rows})


@contextlib.contextmanager
def _transaction(connection: DuckDBPyConnection) -> Iterator[None]:
    connection.begin()
    try:
        yield
    except BaseException:
        connection.rollback()
        raise
    connection.commit()


def _create(connection: DuckDBPyConnection) -> None:
    with _transaction(connection):
        tables.create_tables(connection, "disk")
        connection.execute(f"CREATE TABLE disk.journals {tables.columns(Progress)}")
        version = tables.sql_text(tables.layout_version())
        connection.execute(f"CREATE TABLE disk.layout AS SELECT {version} AS version")


def _fold(connection: DuckDBPyConnection, contents: IndexContents, runs: Runs) -> None:
    """Rows and offsets are committed together, so a crash can neither lose nor double a row."""
    disowned = contents.disowned(runs)
    folded = {run: at for run, at in contents.folded.items() if run not in disowned}
    with _transaction(connection):
        tables.delete_runs(connection, "disk", disowned)
        loader = Loader(connection, "disk")
        for run_id in IndexContents(True, folded).behind(runs):
            start = folded[run_id].offset if run_id in folded else 0
            offset = loader.load(Path(runs[run_id].folder), start)
            folded[run_id] = Progress.at(run_id, offset, runs[run_id])
        loader.flush()
        connection.execute("DELETE FROM disk.journals")
        tables.insert(connection, "disk.journals", Progress, list(folded.values()))
