import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tauglich.engine import paths
from tauglich.engine.errors import InputError
from tauglich.engine.store import layout
from tauglich.engine.store.whole_files import check_target, write_text
from tauglich.tui.cli import completion
from tauglich.tui.cli.output import note, warn

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

_SUFFIXES = {
    "junit": [".xml"],
    "markdown": [".md", ".markdown"],
    "html": [".html", ".htm"],
    "csv": [".csv"],
    "json": [".json"],
    "parquet": [".parquet"],
}
_FILE = click.Path(path_type=Path, readable=False)


@click.command("export")
@click.argument("runs", metavar="[RUN]...", nargs=-1, shell_complete=completion.runs)
@click.option(
    "--format",
    "form",
    type=click.Choice(list(_SUFFIXES)),
    help="Default: what the name of the output asks for.",
)
@click.option("-o", "--output", type=_FILE, metavar="FILE", help="Default: standard output.")
@click.option("--duckdb", type=_FILE, metavar="FILE", help="Write every view to a DuckDB file.")
@click.option("--bundle", type=_FILE, metavar="FILE", help="Pack runs for `tauglich import`.")
def command(
    runs: Sequence[str],
    form: str | None,
    output: Path | None,
    duckdb: Path | None,
    bundle: Path | None,
) -> None:
    """Write results to a file.

    Without a RUN, junit and markdown cover the latest run, html shows the
    standings, and everything else holds all runs.
    """
    if sum(map(bool, (form or output, duckdb, bundle))) != 1:
        raise InputError(
            "Choose one thing to write: --output FILE or --format FORMAT, "
            "--duckdb FILE, or --bundle FILE."
        )
    if duckdb and runs:
        raise InputError("--duckdb writes the whole history. Leave the runs out.")
    output = None if output == Path("-") else output
    if target := output or duckdb or bundle:
        check_target(target)
    home = paths.home()
    run_ids = list(dict.fromkeys(layout.find_run(home, run) for run in runs))
    if bundle:
        _write_bundle(home, run_ids, bundle)
    else:
        _write_results("duckdb" if duckdb else form or _format_of(output), run_ids, target)
    if target:
        note(f"Wrote {target}.")


def _format_of(output: Path | None) -> str:
    for form, suffixes in _SUFFIXES.items():
        if output and output.suffix.lower() in suffixes:
            return form
    known = ", ".join(suffixes[0] for suffixes in _SUFFIXES.values())
    raise InputError(f"Give --format, or end the output's name with one of {known}.")


def _write_bundle(home: Path, run_ids: Sequence[str], path: Path) -> None:
    from tauglich.engine.store.bundles import write_bundle

    for warning in write_bundle(home, run_ids or sorted(layout.run_ids(home)), path):
        warn(warning)


def _write_results(form: str, run_ids: list[str], path: Path | None) -> None:
    import asyncio

    from tauglich.engine.exports.tables import attempts_query, csv_lines, json_lines
    from tauglich.engine.project.staleness import open_history

    if form == "parquet" and path is None:
        raise InputError("Parquet is not text. Name a file with --output FILE.")
    with asyncio.run(open_history(paths.home())) as history:
        if form == "duckdb" and path:
            history.snapshot(path)
        elif form == "parquet" and path:
            history.export_parquet(attempts_query(run_ids), path)
        elif lines := {"csv": csv_lines, "json": json_lines}.get(form):
            history.stream(attempts_query(run_ids), lambda *table: _write(lines(*table), path))
        else:
            _write(_text(history, form, run_ids), path)
        for warning in history.warnings:
            warn(warning)


def _write(pieces: Iterable[str], path: Path | None) -> None:
    if path:
        write_text(pieces, path)
    else:
        # In UTF-8, as the formats declare, whatever the locale is.
        sys.stdout.buffer.writelines(piece.encode() for piece in pieces)
        sys.stdout.buffer.flush()


def _text(history: "History", form: str, run_ids: list[str]) -> Iterable[str]:
    from tauglich.engine.exports import outcomes, report

    if form == "html":
        from tauglich.tui.display.html.page import html_report

        overview = report.gather_report(history, run_ids)
        return html_report(overview, report.gather_evidence(history, overview))
    run_ids = run_ids or [layout.find_run(paths.home(), None)]
    runs = [outcomes.run_outcomes(history, run_id) for run_id in run_ids]
    if form == "junit":
        from tauglich.tui.display.junit import junit_xml

        return [junit_xml(runs)]
    from tauglich.tui.display.markdown import markdown

    return [markdown(report.gather_report(history, run_ids), runs)]
