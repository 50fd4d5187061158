"""The doctor's findings, a line each."""

from collections.abc import Sequence

from rich.text import Text

from tauglich.engine.doctor.diagnosis import Diagnosis
from tauglich.engine.records import total
from tauglich.engine.runs.orders import ModelEstimate
from tauglich.engine.text import counted
from tauglich.tui.display.figures import money
from tauglich.tui.display.marks import BAD, DOUBT, GOOD, QUIET
from tauglich.tui.display.safe import fit, safe, safe_line

_STATES = {
    "ok": ("✓ ok", GOOD),
    "warning": ("! warning", DOUBT),
    "failed": ("✗ failed", BAD),
    "unmeasured": ("? unknown", DOUBT),
}
_MARGIN = 11


def finding_text(finding: Diagnosis) -> Text:
    return Text.assemble(
        fit(safe_line(*_STATES[finding.state]), _MARGIN),
        (f"{finding.kind} ", QUIET),
        safe_line(finding.name, "bold"),
        ": ",
        safe(finding.message.replace("\n", "\n" + " " * _MARGIN)),
    )


def about(cost_usd: float | None) -> str:
    if cost_usd is None:
        return "at an unknown cost"
    return f"for about {money(cost_usd)}" if cost_usd else "at no cost"


def probes_notice(estimates: Sequence[ModelEstimate]) -> str:
    cost = about(total(line.cost_usd for line in estimates))
    models = ", ".join(line.model for line in estimates)
    return f"{counted(len(estimates), 'short request')} {cost}: {models}"
