"""A world's SQLite database: in memory, sealed off from the machine, and bounded."""

import sqlite3
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

MAX_ROWS = 10_000

# Counted in SQLite's own instructions, so that a busy machine does not change a verdict.
_INSTRUCTIONS_PER_TICK = 200
_MAX_TICKS = 10_000
# Single instructions on long strings can be slow, so the CPU time is bounded too.
_MAX_CPU_SECONDS = 0.5
_MAX_PAGES = 4096

_LIMITS = {
    sqlite3.SQLITE_LIMIT_LENGTH: 20_000,
    sqlite3.SQLITE_LIMIT_SQL_LENGTH: 1_000_000,
    sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH: 200,
    sqlite3.SQLITE_LIMIT_COLUMN: 200,
    sqlite3.SQLITE_LIMIT_ATTACHED: 0,
}
_PRAGMAS = frozenset(
    {"table_info", "table_xinfo", "table_list", "index_list", "index_info", "index_xinfo"}
    | {"foreign_key_list", "foreign_keys", "database_list"}
)
_BARRED_FUNCTIONS = frozenset({"load_extension", "fts3_tokenizer"})
_BARRED_ACTIONS = frozenset(
    {sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_DETACH, sqlite3.SQLITE_CREATE_VTABLE}
)
# A temporary table is scratch paper, unless it hides a real one or a trigger reaches one.
_DEFINITIONS = """
    select tbl_name, sql, type = 'table' and is_main from (
        select *, true as is_main from sqlite_master
        union all select *, false from sqlite_temp_master
        where lower(tbl_name) in (select lower(tbl_name) from sqlite_master)
    ) where sql is not null and name not like 'sqlite!_%' escape '!' order by 3 desc, name"""


class Rows(NamedTuple):
    columns: list[str]  # Empty for a statement that returns nothing.
    rows: list[tuple[Any, ...]]  # At most `MAX_ROWS`.
    changed: int


class Table(NamedTuple):
    schema: str  # With its indexes and triggers.
    columns: list[str]
    rows: Counter[tuple[Any, ...]]


class Database:
    """Every method raises `ValueError`, with SQLite's words, for SQL that fails or is refused."""

    def __init__(self) -> None:
        # A tool with a plain `call` method uses it from a thread.
        self._connection = sqlite3.connect(
            ":memory:", isolation_level=None, check_same_thread=False, cached_statements=0
        )
        self._connection.executescript(
            f"pragma temp_store = memory; pragma max_page_count = {_MAX_PAGES};"
            f"pragma temp.max_page_count = {_MAX_PAGES}"
        )
        for limit, value in _LIMITS.items():
            self._connection.setlimit(limit, value)
        self._connection.set_authorizer(_authorize)
        self._connection.set_progress_handler(self._is_runaway, _INSTRUCTIONS_PER_TICK)
        self._ticks = 0
        self._deadline = 0.0
        self._tables: dict[str, Table] | None = None  # Until the next statement that may write.

    def run(self, sql: str, *, read_only: bool = False) -> Rows:
        """Run one statement or several. The rows are those of the last one that returns any."""
        connection = self._connection
        before = connection.total_changes
        columns: list[str] = []
        rows: list[tuple[Any, ...]] = []
        with self._guarded(read_only):
            for statement in _statements(sql):
                cursor = connection.execute(statement)
                if cursor.description:
                    columns = [column[0] for column in cursor.description]
                    rows = cursor.fetchmany(MAX_ROWS)
                cursor.close()
        return Rows(columns, rows, connection.total_changes - before)

    def tables(self) -> dict[str, Table]:
        """All that it holds, views included. It is the same object until something is written."""
        if self._tables is None:
            self._connection.set_progress_handler(None, 0)
            self._connection.text_factory = lambda data: data.decode(errors="backslashreplace")
            try:
                tables: dict[str, Table] = {}
                for name, sql, has_rows in self._unguarded(_DEFINITIONS):
                    if known := tables.get(name):
                        tables[name] = known._replace(schema=f"{known.schema};\n{sql}")
                    else:
                        tables[name] = self._table(name, sql, has_rows)
                self._tables = tables
            finally:
                self._connection.text_factory = str
                self._connection.set_progress_handler(self._is_runaway, _INSTRUCTIONS_PER_TICK)
        return self._tables

    def _table(self, name: str, schema: str, has_rows: bool) -> Table:
        if not has_rows:
            return Table(schema, [], Counter())
        quoted = name.replace('"', '""')
        try:
            cursor = self._connection.execute(f'select * from main."{quoted}"')
            return Table(schema, [column[0] for column in cursor.description], Counter(cursor))
        except sqlite3.Error:  # A generated column that a model added may fail on every read.
            return Table(schema, [], Counter())

    def roll_back(self) -> None:
        """Drop a transaction that was never committed, as closing the connection would."""
        if self._connection.in_transaction:
            self._tables = None
            self._restart_clock()
            self._connection.rollback()

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def _guarded(self, read_only: bool) -> Iterator[None]:
        self._restart_clock()
        was_in_transaction = self._connection.in_transaction
        if read_only:
            self._set_read_only(True)
        if was_in_transaction or not read_only:  # A query may be `rollback`.
            self._tables = None
        try:
            yield
        except (sqlite3.Error, MemoryError, OverflowError) as error:
            if not was_in_transaction:
                self.roll_back()  # Or the next try would run inside a transaction left open.
            stopped = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_INTERRUPT
            message = "the statement ran too long and was stopped" if stopped else str(error)
            raise ValueError(message or "the statement needs too much memory") from None
        finally:
            if read_only:
                self._set_read_only(False)

    def _set_read_only(self, read_only: bool) -> None:
        self._restart_clock()
        self._unguarded(f"pragma query_only = {read_only}")

    def _unguarded(self, own_sql: str) -> list[Any]:
        self._connection.set_authorizer(None)
        try:
            return self._connection.execute(own_sql).fetchall()
        finally:
            self._connection.set_authorizer(_authorize)

    def _restart_clock(self) -> None:
        self._ticks = 0
        self._deadline = time.thread_time() + _MAX_CPU_SECONDS

    def _is_runaway(self) -> bool:
        self._ticks += 1
        return self._ticks > _MAX_TICKS or time.thread_time() > self._deadline


def _authorize(action: int, first: str | None, second: str | None, *_: str | None) -> int:
    barred = (
        action in _BARRED_ACTIONS
        or (action == sqlite3.SQLITE_PRAGMA and (first or "").lower() not in _PRAGMAS)
        or (action == sqlite3.SQLITE_FUNCTION and second in _BARRED_FUNCTIONS)
    )
    return sqlite3.SQLITE_DENY if barred else sqlite3.SQLITE_OK


def _statements(sql: str) -> Iterator[str]:
    start = end = 0
    while (end := sql.find(";", end) + 1) > 0:
        if sqlite3.complete_statement(sql[start:end]):
            yield sql[start:end]
            start = end
    if sql[start:].strip():
        yield sql[start:]
