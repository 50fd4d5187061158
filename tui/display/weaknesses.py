"""A model's own page, in parts that the dashboard and the command share."""

from collections.abc import Sequence

from rich.text import Text

from tauglich.engine.analysis.weaknesses import FailedTrial, ModelReport, Weakness
from tauglich.engine.text import counted
from tauglich.tui.display.figures import day, money
from tauglich.tui.display.marks import DOUBT, QUIET, joined, model_text
from tauglich.tui.display.safe import indented, safe_line

_PRINTED = 5  # Trials of each weakness. A table can make thousands.


def summary_text(report: ModelReport) -> Text:
    total = report.total
    known = total.passed + total.failed
    return joined(
        f"Passes {total.passed:,} of {counted(known, 'trial')}" if known else "",
        f"{money(total.cost_usd)} a pass" if total.cost_usd is not None else "",
        "cost unknown" if total.measured and total.cost_usd is None else "",
        f"passes {report.passed - total.passed:,} outside the total"
        if report.passed > total.passed
        else "",
        Text(f"{report.stale:,} stale" if report.stale else "", DOUBT),
        Text(f"{report.unmeasured:,} not measured" if report.unmeasured else "", DOUBT),
        Text(f"shipped {day(total.shipped_at)}" if total.shipped_at else "", QUIET),
    )


def findings(report: ModelReport) -> list[Weakness]:
    """Its weaknesses, and after them the failures that are not held against it."""
    apart = {
        "tool": (report.tool_suspected, "Other models fail in the same way. Check the tool."),
        "program": (report.program_suspected, "Check the program's prompt, settings and loop."),
    }
    return report.weaknesses + [
        Weakness(f"not counted, since the {party} is the suspect", [advice], trials)
        for party, (trials, advice) in apart.items()
        if trials
    ]


def nothing_found(report: ModelReport) -> str:
    if report.passed:
        return f"No weakness showed in {counted(report.passed, 'trial')}."
    return "It has no current result. Run it to find its weaknesses."


def weakness_text(weakness: Weakness) -> Text:
    """Such as `guesses column names (3 trials)`."""
    return joined(weakness.words, Text(f"({trial_count(weakness)})", QUIET), between=" ")


def trial_count(weakness: Weakness) -> str:
    return counted(len(weakness.trials), "trial")


def trial_name(trial: FailedTrial) -> Text:
    share = f"{trial.failures} of {trial.attempts} attempts" if trial.attempts > 1 else ""
    return joined(f"{trial.suite}:{trial.case_id}", Text(share, QUIET), between="  ")


def advice_lines(weakness: Weakness) -> list[Text]:
    return [safe_line(advice, limit=1000) for advice in weakness.advice[:_PRINTED]]


def report_lines(report: ModelReport) -> list[Text]:
    total = report.total
    name = model_text(total.model, total.variant, scripted=total.scripted)
    name.stylize("bold")
    lines = [name, summary_text(report)]
    found = findings(report)
    lines += [] if found else [Text(), Text(nothing_found(report))]
    for weakness in found:
        title = weakness_text(weakness)
        title.stylize("bold")
        details = [*advice_lines(weakness), *_trial_lines(weakness.trials)]
        lines += [Text(), title, *(line for detail in details for line in indented(detail))]
    return lines


def _trial_lines(trials: Sequence[FailedTrial]) -> list[Text]:
    lines = [
        joined(safe_line(trial.attempt_id, QUIET), trial_name(trial), between="  ")
        for trial in trials[:_PRINTED]
    ]
    rest = len(trials) - _PRINTED
    return [*lines, Text(f"and {rest:,} more", QUIET)] if rest > 0 else lines
