"""Runs a user's SQL on a throwaway session that can reach no file and no network."""

import contextlib
import re
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import duckdb
from duckdb import DuckDBPyConnection, StatementType

from tauglich.engine.errors import InputError, StorageError
from tauglich.engine.store import sql_files
from tauglich.engine.store.index import is_damage
from tauglich.engine.store.session import Session
from tauglich.engine.store.tables import sql_text
from tauglich.engine.store.whole_calls import Restore, reads_texts, scratch_file, use_whole_calls

Result = TypeVar("Result")
# It is given a query's columns, and its rows as they are worked out.
Consumer = Callable[[list[str], Iterator[tuple[object, ...]]], Result]

_READING = (StatementType.SELECT, StatementType.EXPLAIN, StatementType.MULTI)  # MULTI is PIVOT.
_ASKS_FOR_VIEWS = re.compile(
    r"\b(show|pragma|information_schema|duckdb_\w+|sqlite_\w+|pg_\w+)\b", re.IGNORECASE
)
_CANCELLED = "The query was cancelled."
_ROWS_AT_ONCE = 200


class Cancel:
    """Ends one query from another thread."""

    def __init__(self) -> None:
        self._asked = threading.Event()

    def cancel(self) -> None:
        self._asked.set()

    def is_asked(self) -> bool:
        return self._asked.is_set()

    @contextlib.contextmanager
    def watching(self, connection: DuckDBPyConnection) -> Iterator[None]:
        done = threading.Event()

        def interrupt() -> None:
            # Again and again, since an interrupt between two statements is forgotten.
            while not done.wait(0.05):
                if self._asked.is_set():
                    connection.interrupt()

        if self._asked.is_set():
            raise InputError(_CANCELLED)
        watcher = threading.Thread(target=interrupt, daemon=True)
        watcher.start()
        try:
            yield
        except duckdb.InterruptException:
            raise InputError(_CANCELLED) from None
        finally:
            done.set()
            watcher.join()


def run_query(
    session: Session, sql: str, restore: Restore, cancel: Cancel, consume: Consumer[Result]
) -> Result:
    with cancel.watching(session.connection), _confined(session, sql, restore, cancel):
        result = session.connection.execute(sql)
        columns = [column[0] for column in result.description]
        # Fetched before anything is written, so that most faults in a query leave no output.
        return consume(columns, _rows(result, result.fetchmany(_ROWS_AT_ONCE), cancel))


def _rows(
    result: DuckDBPyConnection, batch: list[tuple[object, ...]], cancel: Cancel
) -> Iterator[tuple[object, ...]]:
    while batch:
        yield from batch
        if cancel.is_asked():
            raise InputError(_CANCELLED)
        try:
            batch = result.fetchmany(_ROWS_AT_ONCE)
        except duckdb.Error as error:  # Rows have gone out, so it must not be tried again.
            raise InputError(_CANCELLED if cancel.is_asked() else str(error)) from error


def write_parquet(session: Session, sql: str, restore: Restore, path: Path) -> None:
    with _writing(path), _confined(session, sql, restore, Cancel(), path):
        session.connection.sql(sql).write_parquet(str(path))


def write_snapshot(session: Session, restore: Restore, path: Path) -> None:
    session.prepare(sql_files.VIEW_NAMES)
    execute = session.connection.execute
    path.unlink(missing_ok=True)
    with _writing(path), scratch_file() as scratch:
        use_whole_calls(session.connection, scratch, restore)
        execute(f"ATTACH {sql_text(path)} AS snapshot (TYPE duckdb, STORAGE_VERSION 'v1.4.0')")
        for view in sql_files.views():
            table = f"snapshot.{view.name}"
            execute(f"CREATE TABLE {table} AS FROM memory.main.{view.name}")
            execute(f"COMMENT ON TABLE {table} IS {sql_text(view.description)}")
        execute("CHECKPOINT snapshot; DETACH snapshot")


@contextlib.contextmanager
def _writing(path: Path) -> Iterator[None]:
    """Keeps a fault of the new file from being taken for a damaged index."""
    try:
        yield
    except duckdb.Error as error:
        if path.parent.name not in str(error):
            raise
        raise StorageError(f"Cannot write {path.name}: {error}") from error


@contextlib.contextmanager
def _confined(
    session: Session, sql: str, restore: Restore, cancel: Cancel, *allowed: Path
) -> Iterator[None]:
    connection, names = session.connection, sql_files.mentioned_in(sql)
    try:
        _require_one_query(connection, sql)
        session.prepare(sql_files.VIEW_NAMES if _ASKS_FOR_VIEWS.search(sql) else names)
        with contextlib.ExitStack() as stack:
            scratch = stack.enter_context(scratch_file()) if "tool_calls" in names else None
            files = ", ".join(sql_text(path) for path in (*allowed, scratch) if path)
            connection.execute(
                f"SET allowed_paths = [{files}];"
                "SET enable_external_access = false; SET lock_configuration = true"
            )
            if scratch and reads_texts(connection, sql):
                use_whole_calls(connection, scratch, restore, cancel.is_asked)
            yield
    except duckdb.PermissionException as error:
        raise InputError(
            "SQL here reads the history and no other file. To combine it with your own data, "
            "write a copy with `tauglich export --duckdb FILE`."
        ) from error
    except duckdb.Error as error:
        if isinstance(error, duckdb.InterruptException) or is_damage(error):
            raise
        raise InputError(_with_view_names(str(error))) from error
    except (OverflowError, ValueError) as error:
        raise InputError(f"A value cannot be shown ({error}). Cast it to VARCHAR.") from error


def _require_one_query(connection: DuckDBPyConnection, sql: str) -> None:
    if "\0" in sql or sql.encode(errors="replace").decode() != sql:
        raise InputError("The query is not valid text. Remove its control bytes, and use UTF-8.")
    statements = connection.extract_statements(sql)
    if any(statement.type not in _READING for statement in statements):
        raise InputError("The history is read-only. Write a query, such as SELECT * FROM matrix.")
    if len(statements) != 1:
        raise InputError("Write exactly one query, such as SELECT * FROM matrix.")


def _with_view_names(message: str) -> str:
    """DuckDB's own suggestion would name a private table, or miss a view not made yet."""
    if not message.startswith("Catalog Error: Table"):
        return message
    return f"{message.splitlines()[0]} The views are: {', '.join(sql_files.VIEW_NAMES)}."
