"""The index's tables. Their columns are the fields of structs, so the two cannot drift apart."""

from collections.abc import Sequence
from functools import cache

import msgspec
from duckdb import DuckDBPyConnection
from msgspec import Struct, inspect

from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.records import FORMAT_VERSION, Attempt, Checkout, Judgement, Offered, PackUsed

# Raise this when rows are derived differently. Changed columns are noticed without it.
_DERIVATION = 3


class EventRow(Struct, kw_only=True):
    """The columns of all the rare records, and of a `problem` met in reading a journal."""

    run_id: str
    seq: int
    type: str
    at: float
    place: float
    folder: str
    pid: int
    label: str
    user_label: str
    checkout: Checkout
    fresh: bool
    judges: list[str]
    budget_usd: float
    agent: str
    state: str
    reason: str
    cost_usd: float
    level: str
    text: str
    attempt_id: str


class OrderedJudgement(Judgement, kw_only=True):
    seq: int


class CaseTally(Struct, kw_only=True, gc=False):
    """One case in one stretch of a journal. The matrix adds these up and never reads attempts."""

    run_id: str
    # Numbers group and join far faster than the texts that they stand for.
    case_key: int  # The case under the names of a model and a variant.
    pool_key: int  # The case under a fingerprint.
    model: str
    kind: str
    suite: str
    case_id: str
    variant: str
    fingerprint: str
    case_fingerprint: str
    tool_fingerprint: str
    model_fingerprint: str
    # These are known only in the stretch that holds the plan.
    system_fingerprint: str | None = None
    settings: str | None = None
    file: str | None = None
    line: int | None = None
    title: str | None = None
    advice: str | None = None
    counterpart: str | None = None
    tags: list[str] | None = None
    only: list[int] | None = None
    skipped: str | None = None
    regraded_at: float | None = None
    planned: int = 0
    # These count attempts. A regrade takes one back, so a stretch's count may be negative.
    measured: int = 0
    passes: int = 0  # Includes the reserved ones.
    reserved: int = 0
    partial: int = 0
    deviated: int = 0
    errors: int = 0
    # These add up the measured attempts.
    steps: int | None = 0
    cost_usd: float | None = 0.0
    measured_at: float | None = None
    error_cost_usd: float | None = 0.0
    judge_cost_usd: float | None = 0.0  # Of the `judge:` checks in all its attempts.


class Control(Struct):
    """A model that is played from the trials' examples."""

    run_id: str
    model_fingerprint: str


TABLES: dict[str, type[Struct]] = {
    "events": EventRow,
    "packs": PackUsed,
    "controls": Control,
    "tallies": CaseTally,
    "offers": Offered,
    "attempts": Attempt,
    "judgements": OrderedJudgement,
}


@cache
def columns(row: type) -> str:
    """The columns of a table of these rows, as they stand in `CREATE TABLE`."""
    return _sql_type(inspect.type_info(row)).removeprefix("STRUCT")


def _sql_type(kind: inspect.Type) -> str:
    match kind:
        case inspect.StructType(fields=fields) | inspect.NamedTupleType(fields=fields):
            return f"STRUCT({', '.join(_column(field) for field in fields)})"
        case inspect.ListType(item_type=item):
            return f"{_sql_type(item)}[]"
        case inspect.DictType(key_type=key, value_type=value):
            return f"MAP({_sql_type(key)}, {_sql_type(value)})"
        case inspect.UnionType(types=types):
            return _sql_type(next(t for t in types if not isinstance(t, inspect.NoneType)))
        case inspect.IntType():
            return "BIGINT"
        case inspect.FloatType():
            return "DOUBLE"
        case inspect.BoolType():
            return "BOOLEAN"
        case _:
            return "VARCHAR"


def _column(field: inspect.Field) -> str:
    return f'"{field.name}" {_sql_type(field.type)}'


@cache
def layout_version() -> str:
    """An index with another version is thrown away and built again."""
    return fingerprint(_DERIVATION, FORMAT_VERSION, {n: columns(r) for n, r in TABLES.items()})


def create_tables(connection: DuckDBPyConnection, place: str) -> None:
    for name, row in TABLES.items():
        connection.execute(f"CREATE TABLE {place}.{name} {columns(row)}")


def replace(connection: DuckDBPyConnection, table: str, row: type, rows: Sequence[object]) -> None:
    connection.execute(f"CREATE OR REPLACE TABLE {table} {columns(row)}")
    insert(connection, table, row, rows)


def insert(connection: DuckDBPyConnection, table: str, row: type, rows: Sequence[object]) -> None:
    """Rows travel as one text of JSON lines, which is far faster than binding each."""
    if rows:
        connection.execute(
            # Parsing the parameter directly would be done by the planner, nine times slower.
            f"INSERT INTO {table} SELECT unnest(from_json(line, ?)) FROM ("
            "SELECT unnest(string_split(lines, chr(10))) AS line FROM (SELECT ? AS lines))",
            [_structure(row), msgspec.json.Encoder().encode_lines(rows)[:-1].decode()],
        )


@cache
def _structure(row: type) -> str:
    return msgspec.json.encode(f"STRUCT{columns(row)}").decode()


def delete_runs(connection: DuckDBPyConnection, place: str, run_ids: Sequence[str]) -> None:
    for name in TABLES if run_ids else ():
        connection.execute(f"DELETE FROM {place}.{name} WHERE run_id IN {sql_list(run_ids)}")


def sql_text(text: object) -> str:
    """A literal, for the statements that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


def sql_list(texts: Sequence[str]) -> str:
    return f"({', '.join(map(sql_text, texts))})"
