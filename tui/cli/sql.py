import sys
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import click

from tauglich.engine import paths
from tauglich.engine.errors import InputError
from tauglich.tui.cli.output import warn

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

_EXAMPLE = 'tauglich sql "FROM matrix"'


@click.command("sql", context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, required=True, metavar="QUERY")
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json", "csv"]),
    default="table",
    help="The default, a table, shortens long values. json is one array of objects.",
)
def command(words: tuple[str, ...], form: str) -> None:
    """Query the history with read-only SQL. With - as QUERY, read it from standard input.

    `tauglich sql "SHOW TABLES"` lists the views, and "DESCRIBE attempts" the columns of one.
    """
    from tauglich.engine.files.decoding import decode_text
    from tauglich.engine.store.history import History

    query, *extra = words
    if extra or query == "--json":
        raise InputError(
            f"Give one query in quotes, and at most --format: {_EXAMPLE} --format json"
        )
    if query == "-":
        query = decode_text(sys.stdin.buffer.read(), "standard input")
    if not query.strip():
        raise InputError(f"The query is empty. Try: {_EXAMPLE}")
    with History(paths.home()) as history:
        _run(history, query, form)
        for warning in history.warnings:
            warn(warning)


def _print(form: str, columns: list[str], rows: Iterator[tuple[object, ...]]) -> None:
    from tauglich.engine.exports.tables import csv_lines, json_lines

    if form == "table":
        from tauglich.tui.display.query_values import result_lines

        sys.stdout.writelines(f"{line}\n" for line in result_lines(columns, rows))
    else:
        sys.stdout.writelines((json_lines if form == "json" else csv_lines)(columns, rows))


def _run(history: "History", query: str, form: str) -> None:
    """In a thread, so that Ctrl+C is heard while DuckDB works."""
    from concurrent.futures import ThreadPoolExecutor

    from tauglich.engine.store.sandbox import Cancel

    _mark_stale(history, query)
    cancel = Cancel()
    with ThreadPoolExecutor(1) as pool:
        try:
            pool.submit(history.stream, query, partial(_print, form), cancel).result()
        except KeyboardInterrupt:
            cancel.cancel()
            raise


def _mark_stale(history: "History", query: str) -> None:
    """It loads every tool and trial, which a query of single results need not wait for."""
    from tauglich.engine.store.sql_files import reads_cells, reads_scorecards

    if not (reads_cells(query) or (reads_scorecards(query) and history.foreign_files())):
        return
    import asyncio

    from tauglich.engine.config.load import load_config
    from tauglich.engine.project.staleness import mark_stale

    try:
        asyncio.run(mark_stale(history, load_config()))
    except InputError as error:
        warn(f"`stale` may be wrong, since the configuration has a fault: {error}")
