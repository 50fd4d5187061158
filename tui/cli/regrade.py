import sys
from collections.abc import Sequence

import click

from tauglich.engine import paths
from tauglich.engine.errors import InputError
from tauglich.engine.records import FAILING, with_variant
from tauglich.engine.runs.control import Worker
from tauglich.engine.runs.orders import Regrade, Regraded
from tauglich.engine.store.layout import find_run
from tauglich.engine.text import excerpt
from tauglich.tui.cli.options import json_option, run_argument
from tauglich.tui.cli.output import ExitCode, note, print_json, say, show, warn


@click.command("regrade")
@run_argument
@click.option("--dry-run", is_flag=True, help="Only tell what would change.")
@json_option
def command(run: str | None, dry_run: bool, as_json: bool) -> None:
    """Grade a run's stored attempts on today's checks. Default: the latest run.

    It asks no model and needs no key. Attempts of other runs that are pooled with these are
    regraded too. One in which the model would have seen anything else is left alone.
    """
    run_id = find_run(paths.home(), run)
    with Worker(paths.home()) as worker:
        from tauglich.engine.analysis.ranking import read_ranking
        from tauglich.engine.runs.control import exit_code
        from tauglich.engine.store.history import History
        from tauglich.tui.display.matrix import MatrixTable
        from tauglich.tui.display.regrades import left_alone_lines, regrade_summary

        with History(paths.home(), shipped=None) as history:
            if not (found := history.regradable(run_id)):
                raise InputError(
                    f"The run {run_id} has no attempt at a trial. "
                    f"A pack's answers are graded again with: tauglich judge {run_id}"
                )
            answer = worker.submit(Regrade.of(run_id, found, dry_run))
            results, cells = answer.regraded, history.matrix(run_id)
            ranking = read_ranking(history, run_id)
            stored = exit_code(history.run(run_id), [])
    code = ExitCode.PASSED if dry_run else _exit_code(results, stored)
    for warning in answer.warnings:
        warn(warning)
    if as_json:
        head = {"run_id": run_id, "dry_run": dry_run, "exit_code": int(code), "cost_usd": 0.0}
        print_json(head | {"attempts": results, "matrix": cells})
    else:
        changes = [_change_line(each) for each in results if each.before != each.verdict]
        for line in (*changes, *left_alone_lines(results)):
            say(line)
        if cells and not dry_run:
            say()
            show(MatrixTable(cells, ranking))
    note(regrade_summary(results, dry_run))
    if any(each.state == "left_alone" for each in results):
        note("What is left alone keeps its verdict. Measure it anew with: tauglich rerun ATTEMPT")
    sys.exit(code)


def _exit_code(results: Sequence[Regraded], of_run: ExitCode) -> ExitCode:
    """Of today's checks. An error is left to the run, where a resume may have made it good."""
    if any(each.verdict in FAILING and each.is_current for each in results):
        return ExitCode.FAILED
    unknown = any(each.state == "left_alone" and each.before != "error" for each in results)
    return ExitCode.UNMEASURED if unknown else of_run


def _change_line(each: Regraded) -> str:
    model = with_variant(each.model, each.variant)
    subject = excerpt(f"{model}  {each.suite}:{each.case_id} #{each.repeat}", 300)
    line = f"{each.before} -> {each.verdict}  {each.regraded_as or each.attempt_id}  {subject}"
    return line if each.verdict == "pass" else f"{line}  {excerpt(each.reason, 240)}"
