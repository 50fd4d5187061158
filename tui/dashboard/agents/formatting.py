"""An agent as a row, and in full. What was stored is kept apart from what holds now."""

from rich.text import Text

from tauglich.engine.text import counted
from tauglich.tui.dashboard.agents.rows import AgentRow
from tauglich.tui.dashboard.widgets.columns import Column
from tauglich.tui.display.approvals import approval_lines, outcome_text, report_lines, suite_tallies
from tauglich.tui.display.figures import day, time_of_day
from tauglich.tui.display.marks import ACCENT, DOUBT, QUIET, joined, model_text
from tauglich.tui.display.safe import safe


def _last_gate(row: AgentRow) -> Text:
    return outcome_text(row.stored.outcome) if row.stored else Text("never", QUIET)


def _now(row: AgentRow) -> Text:
    if row.busy and (row.busy != "checking" or row.check is None):
        return Text(f"{row.busy}…", ACCENT)
    if row.check is None:
        return Text("not checked", QUIET)
    if (report := row.report) is None:
        return Text("! see below", DOUBT)
    if owed := report.owed:
        work = (owed.attempts, "attempt") if owed.attempts else (owed.judgements, "judgement")
        return Text(f"{counted(*work)} to run", DOUBT)
    if report.approval.decided_at is None:
        return outcome_text(report.approval.outcome)
    return Text("unchanged")


COLUMNS: list[Column[AgentRow]] = [
    Column("agent", lambda row: row.name, flex=1, middle=True),
    Column("model", lambda row: model_text(row.model), needs=110, middle=True),
    Column("last gate", _last_gate),
    Column("date", lambda row: day(row.stored.decided_at) if row.stored else ""),
    Column("now", _now),
    Column(
        "evidence",
        lambda row: joined(*suite_tallies(row.approval)) if row.approval else "",
        flex=1,
        needs=110,
    ),
]


def agent_lines(row: AgentRow) -> list[Text]:
    if row.report is not None:
        lines = report_lines(row.report)
    else:
        lines = approval_lines(row.stored) if row.stored else [Text("No gate has seen it yet.")]
    return [*lines, Text(), _footnote(row)]


def _footnote(row: AgentRow) -> Text:
    if row.busy == "gating":
        return Text("The gate is at work. The Run view shows its run.", ACCENT)
    if row.check is None:
        waits = row.own_code and not row.busy
        advice = "It may have changed since. Check it to see what a gate would run now."
        return Text(f"{advice} That starts your tools." if waits else "Checking…", QUIET)
    if row.check.problem:
        return safe(row.check.problem, DOUBT)
    return Text(f"Checked at {time_of_day(row.check.at)}.", QUIET)
