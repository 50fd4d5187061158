"""What a run is expected to cost, model by model."""

from rich.text import Text

from tauglich.engine.runs.orders import Accepted, ModelEstimate
from tauglich.engine.text import counted
from tauglich.tui.display.figures import money
from tauglich.tui.display.marks import DOUBT, QUIET, model_text
from tauglich.tui.display.safe import safe_line


def estimate_summary(plan: Accepted) -> str:
    work = counted(plan.attempts, "attempt")
    if judgements := sum(estimate.attempts for estimate in plan.estimates if estimate.judge):
        work += f" and {counted(judgements, 'judgement')}"
    if plan.cost_usd is None:
        return f"{work} at an unknown cost"
    return f"{work} for about {money(plan.cost_usd)}" if plan.cost_usd else f"{work} at no cost"


def estimate_text(plan: Accepted) -> Text:
    lines = [_line(estimate) for estimate in plan.estimates]
    lines += [safe_line(f"! {warning}", DOUBT) for warning in plan.warnings]
    return Text("\n").join(lines)


def _line(estimate: ModelEstimate) -> Text:
    work = counted(estimate.attempts, "judgement" if estimate.judge else "attempt")
    cost = (f"{money(estimate.cost_usd):>8}", DOUBT if estimate.cost_usd is None else "")
    return Text.assemble(cost, (f" {work:>15}  ", QUIET), model_text(estimate.model))
