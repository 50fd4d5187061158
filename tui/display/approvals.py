"""An agent's outcome, and the evidence for it."""

from collections import defaultdict

from rich.text import Text

from tauglich.engine.gate.approvals import Approval, CaseEvidence, Decision, PackEvidence
from tauglich.engine.gate.reports import Report, Workload
from tauglich.engine.records import PASSING, total
from tauglich.engine.text import counted, first_few
from tauglich.tui.display.doctor import about, finding_text
from tauglich.tui.display.figures import moment, percent
from tauglich.tui.display.marks import BAD, DOUBT, GOOD, QUIET, joined, model_text, overruled_text
from tauglich.tui.display.overrulings import overruled_lines
from tauglich.tui.display.safe import indented, safe_line

_OUTCOMES: dict[Decision, tuple[str, str]] = {
    "approved": ("✓", GOOD),
    "approved with reservations": ("✓*", GOOD),
    "refused": ("✗", BAD),
    "not measured": ("?", DOUBT),
}
_KNOCK_OUTS = {
    "clear": ("clear", ""),
    "knocked_out": ("knocked out", BAD),
    "incomplete": ("incomplete", DOUBT),
}
_LISTED = 50  # A table can make thousands.
_REMARK_LENGTH = 1000


def outcome_text(outcome: Decision) -> Text:
    symbol, style = _OUTCOMES[outcome]
    return safe_line(f"{symbol} {outcome}", style)


def work_text(owed: Workload) -> str:
    """Such as `4 attempts (filerw) and 2 judgements`."""
    attempts = f"{counted(owed.attempts, 'attempt')} ({first_few(owed.selectors, _LISTED)})"
    parts = {attempts: owed.attempts, counted(owed.judgements, "judgement"): owed.judgements}
    return " and ".join(part for part, number in parts.items() if number) or "nothing"


def plan_text(report: Report) -> str:
    """What a gate would run, and what for where that was estimated."""
    if not report.estimates:
        return work_text(report.owed)
    cost = about(total(line.cost_usd for line in report.estimates))
    return f"the doctor, then {work_text(report.owed)}, {cost}"


def pack_result(pack: PackEvidence) -> Text:
    score = "" if pack.percent is None else percent(pack.percent)
    return joined(
        score, safe_line(*_KNOCK_OUTS[pack.ko]), overruled_text(len(pack.overrulings)), between=" "
    )


def suite_tallies(approval: Approval) -> list[Text]:
    """A few words for each tool, and for each pack under each judge."""
    tools: defaultdict[str, list[CaseEvidence]] = defaultdict(list)
    for case in approval.cases:
        if case.kind == "trial":
            tools[case.suite].append(case)
    tallies = [safe_line(f"{tool} {_tally(cases)}") for tool, cases in tools.items()]
    tallies += [safe_line(f"{tool} untested") for tool in approval.untested]
    for pack in approval.packs:
        judge = safe_line(f"({pack.judge})", QUIET) if len(approval.judges) > 1 else ""
        tallies.append(joined(pack.pack, pack_result(pack), judge, between=" "))
    return tallies


def _tally(trials: list[CaseEvidence]) -> str:
    """What is unmeasured must not read as failed."""
    measured = [trial for trial in trials if trial.result != "unmeasured"]
    if not measured:
        return "unmeasured"
    passing = [t for t in measured if t.result in PASSING or (t.rate and t.rate.is_enough)]
    passed = f"{len(passing)}/{len(measured)} passed"
    rest = len(trials) - len(measured)
    return f"{passed}, {rest} unmeasured" if rest else passed


def approval_lines(approval: Approval) -> list[Text]:
    date = moment(approval.decided_at) if approval.decided_at else "not gated in this form yet"
    title = Text.assemble(safe_line(approval.agent, "bold"), ": ", outcome_text(approval.outcome))
    lines = [joined(title, Text(date, QUIET))]
    lines += indented(joined(model_text(approval.model), *suite_tallies(approval)))
    remarks: dict[Decision, list[str]] = {
        "refused": approval.refusals,
        "not measured": approval.gaps,
        "approved with reservations": approval.reservations,
    }
    for outcome, texts in remarks.items():
        symbol, style = _OUTCOMES[outcome]
        mark = symbol[-1], style
        if rest := texts[_LISTED:]:
            texts = [
                *texts[:_LISTED],
                f"and {len(rest):,} more. `tauglich gate --json` lists them.",
            ]
        lines += [Text.assemble("  ", mark, " ", safe_line(t, limit=_REMARK_LENGTH)) for t in texts]
    rates = [case.rate for case in approval.cases if case.rate and case.result in PASSING]
    if weakest := min(rates, key=lambda rate: rate.interval, default=None):
        which = "Each trial" if len(set(rates)) == 1 else "The least measured trial"
        clean = f"{which} without a failure {weakest.words}."
        lines += indented(Text(clean, QUIET))
    lines += overruled_lines(approval.overrulings)
    for remark in approval.remarks:
        lines += indented(safe_line(remark, QUIET, limit=_REMARK_LENGTH))
    return lines


def report_lines(report: Report) -> list[Text]:
    lines = approval_lines(report.approval)
    for finding in report.doctor:
        lines += [] if finding.state == "ok" else indented(finding_text(finding))
    if report.changes:
        lines += indented(_labelled("Since the last gate: ", ", ".join(report.changes)))
    if report.not_run:
        lines += indented(
            _labelled("Not run, since the refusal is certain: ", work_text(report.owed))
        )
        lines += indented(Text("A gate without --fail-fast runs that.", QUIET))
    elif report.owed:
        lines += indented(_labelled("A gate would run ", plan_text(report)))
    return lines


def _labelled(label: str, text: str) -> Text:
    return Text.assemble((label, QUIET), safe_line(text, limit=_REMARK_LENGTH))
