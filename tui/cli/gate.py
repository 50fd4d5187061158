import asyncio
import contextlib
import signal
import sys
from collections.abc import Sequence

import click

from tauglich.engine import paths
from tauglich.engine.config.load import load_config
from tauglich.engine.doctor.diagnosis import Diagnosis
from tauglich.engine.gate.approvals import Approvals
from tauglich.engine.gate.assessor import Assessor
from tauglich.engine.gate.gatekeeper import Gatekeeper
from tauglich.engine.gate.reports import Report, Reports
from tauglich.engine.gate.requirements import Requirements
from tauglich.engine.records import total
from tauglich.engine.runs.orders import Accepted, Limits
from tauglich.engine.store.history import History
from tauglich.tui.cli import completion
from tauglich.tui.cli.following import Follower
from tauglich.tui.cli.options import (
    fail_fast_option,
    fresh_option,
    json_option,
    label_option,
    limit_options,
)
from tauglich.tui.cli.ordering import failure_shares
from tauglich.tui.cli.output import ExitCode, note, print_json, say, show, warn
from tauglich.tui.display.approvals import plan_text, report_lines
from tauglich.tui.display.doctor import finding_text
from tauglich.tui.display.figures import money


@click.command("gate")
@click.argument("agents", nargs=-1, metavar="[AGENT]...", shell_complete=completion.agents)
@click.option("--status", is_flag=True, help="Only report. It asks no model and needs no key.")
@click.option("--dry-run", is_flag=True, help="Only say what would run, and estimate the cost.")
@fresh_option
@fail_fast_option
@label_option
@limit_options
@json_option
def command(
    agents: tuple[str, ...],
    status: bool,
    dry_run: bool,
    fresh: bool,
    fail_fast: bool,
    label: str | None,
    limits: Limits,
    as_json: bool,
) -> None:
    """Approve or refuse the agents in tauglich.yaml, or those named.

    It checks the setup as `tauglich doctor` does, and then runs only the trials and packs that have
    no current result. If nothing has changed, it makes no request.

    Exit code 0: approved, also with reservations. 1: refused. 3: not measured.
    """
    if status and (dry_run or fresh or fail_fast or label):
        raise click.UsageError(
            "--status only reports, so it goes with none of --dry-run, --fresh, --fail-fast "
            "and --label."
        )
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # As when a CI job is cancelled.
    home = paths.home()
    with History(home, shipped=None) as history:
        assessor = Assessor(load_config(), history, Approvals(home))
        # What a tool prints is no part of the report.
        with contextlib.redirect_stdout(sys.stderr):
            everyone = asyncio.run(assessor.requirements(agents))
        if status:
            reports = [assessor.assess(requirements).report() for requirements in everyone]
        else:
            shares = failure_shares() if fail_fast else None
            keeper = Gatekeeper(assessor, home, limits, _Observer(as_json), fresh, shares, label)
            reports = [keeper.preview(requirements) for requirements in everyone]
        for problem in assessor.library.warnings:
            warn(assessor.secrets.redact(str(problem)))
        if not (status or dry_run):
            reports = _gate_all(keeper, everyone)
        for warning in (*history.warnings, *assessor.approvals.warnings):
            warn(warning)
    code = ExitCode.PASSED if dry_run else _exit_code(reports)
    _present(reports, code, as_json)
    if dry_run:
        note("This was a dry run: nothing was sent.")
    elif not status:
        note(_spending(reports))
    sys.exit(code)


def _gate_all(keeper: Gatekeeper, everyone: Sequence[Requirements]) -> list[Report]:
    try:
        return [asyncio.run(keeper.gate(requirements)) for requirements in everyone]
    except KeyboardInterrupt:
        note("The gate was stopped. Every result is kept, and the next gate runs only the rest.")
        raise


def _exit_code(reports: Sequence[Report]) -> ExitCode:
    outcomes = {report.approval.outcome for report in reports}
    if "refused" in outcomes:
        return ExitCode.FAILED
    return ExitCode.UNMEASURED if "not measured" in outcomes else ExitCode.PASSED


def _present(reports: Sequence[Report], code: ExitCode, as_json: bool) -> None:
    if as_json:
        cost_usd = total(report.cost_usd for report in reports)
        print_json(Reports(int(code), cost_usd, list(reports)))
        return
    for number, report in enumerate(reports):
        if number or any(each.doctor for each in reports):
            say()
        show(*report_lines(report))


def _spending(reports: Sequence[Report]) -> str:
    if any(report.doctor for report in reports):
        return f"Cost {money(total(report.cost_usd for report in reports))}."
    if any(report.not_run for report in reports):
        return "The outcome was certain already, so no request was made."
    return "There was nothing to run, so no request was made."


class _Observer:
    def __init__(self, quiet: bool) -> None:
        self._quiet = quiet

    def announce(self, report: Report) -> None:
        why = f" ({', '.join(report.changes)})" if report.changes else ""
        note(f"Gating {report.approval.agent}{why}: {plan_text(report)}.")

    def found(self, finding: Diagnosis) -> None:
        if not self._quiet:
            show(finding_text(finding))

    def tell(self, news: str) -> None:
        note(news)

    async def follow(self, accepted: Accepted) -> None:
        assert accepted.run_id is not None
        follower = Follower(paths.home(), accepted.run_id, accepted.journal_offset, self._quiet)
        with follower.stopping_on_signals(own=True):
            note(f"Run {accepted.run_id}")
            follower.follow()
        if follower.interrupted:
            raise KeyboardInterrupt
