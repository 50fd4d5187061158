"""Gives a user's query the long calls whole, which the index holds only the start of."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryFile

import duckdb
import msgspec
from duckdb import DuckDBPyConnection
from msgspec.structs import asdict

from tauglich.engine.errors import StorageError
from tauglich.engine.records import Attempt
from tauglich.engine.store.tables import sql_text

Restore = Callable[[Attempt], Attempt]

_MARK = "only the start of a long call"  # As in `calls.sql`.
_HAS_LONG = "list_bool_or([made.whole_in IS NOT NULL FOR made IN calls])"
_LOCAL = "run_id IN (SELECT run_id FROM stored.runs WHERE source = 'local')"
_COLUMNS = """{attempt_id: 'VARCHAR', step: 'BIGINT', tool: 'VARCHAR', arguments: 'VARCHAR',
    result: 'VARCHAR', ok: 'BOOLEAN', position: 'BIGINT', fault: 'VARCHAR',
    real_result: 'VARCHAR'}"""


def reads_texts(connection: DuckDBPyConnection, sql: str) -> bool:
    """Whether the query's plan still has `arguments` or `result`. Counting calls needs neither."""
    try:
        asked = "SELECT json_serialize_plan(?::VARCHAR, optimize := true)"
        [(plan,)] = connection.execute(asked, [sql]).fetchall()
    except duckdb.InvalidInputException:
        return True
    return _MARK in plan or not plan.startswith('{"error":false')


@contextlib.contextmanager
def scratch_file() -> Iterator[Path]:
    """It has no name, so that a query which is killed leaves nothing behind."""
    with contextlib.ExitStack() as stack:
        with _explained():
            file = stack.enter_context(TemporaryFile())
        yield Path(f"/dev/fd/{file.fileno()}")


def use_whole_calls(
    connection: DuckDBPyConnection, file: Path, restore: Restore, stopped: Callable[[], bool] = bool
) -> None:
    """Make `part.calls` whole. The texts go through a file, which DuckDB reads bit by bit."""
    with _explained(), file.open("wb") as lines:
        for attempt in _with_long_calls(connection):
            if stopped():
                raise duckdb.InterruptException
            lines.write(_lines(restore(attempt)))
        lines.seek(0)  # On macOS, all who open it share one position.
    connection.execute(f"""
        CREATE OR REPLACE VIEW part.calls AS
        SELECT attempt_id, unnest(made), position FROM (
            SELECT attempt_id, unnest(calls) AS made, generate_subscripts(calls, 1) AS position
            FROM part.current_attempts WHERE {_LOCAL} AND NOT {_HAS_LONG})
        UNION ALL BY NAME
        FROM read_json({sql_text(file)}, format = 'newline_delimited', columns = {_COLUMNS},
            maximum_object_size = {32 << 20})""")


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(
            "`tool_calls` needs a temporary file, which cannot be written "
            f"({error.strerror}). Free some space, or set TMPDIR."
        ) from error


def _with_long_calls(connection: DuckDBPyConnection) -> Iterator[Attempt]:
    result = connection.execute(f"FROM part.current_attempts WHERE {_LOCAL} AND {_HAS_LONG}")
    names = [column[0] for column in result.description]
    while rows := result.fetchmany(100):
        yield from (msgspec.convert(dict(zip(names, row, strict=True)), Attempt) for row in rows)


def _lines(attempt: Attempt) -> bytes:
    return msgspec.json.Encoder().encode_lines(
        asdict(call) | {"attempt_id": attempt.attempt_id, "position": position}
        for position, call in enumerate(attempt.calls, 1)
    )
