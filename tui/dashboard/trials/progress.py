"""The lines above a run: how far it is, what it has spent, and each endpoint's slots."""

from rich.text import Text

from tauglich.engine.runs.live import EndpointStatus, Status
from tauglich.engine.store.rows import RunRow
from tauglich.tui.display.figures import clock, moment, money
from tauglich.tui.display.marks import ACCENT, BAD, DOUBT, QUIET, joined, state_text, verdict_style
from tauglich.tui.display.runs import owed, resumable, run_duration
from tauglich.tui.display.safe import safe_line

_NEAR_BUDGET = 0.8


def progress_line(run: RunRow, status: Status | None, width: int) -> Text:
    if status is None:
        done, total = run.planned - run.unmeasured, run.planned
        state, time = state_text(run.state), run_duration(run)
    else:
        done, total = status.done, status.total
        state = Text("■ stopping", DOUBT) if status.stopping else state_text("running")
        time = "" if status.seconds_left is None else f"{clock(status.seconds_left)} left"
    length = min(48, max(8, width - 64))
    filled = length * min(done, total) // max(1, total)
    bar = Text.assemble(("━" * filled, ACCENT), ("─" * (length - filled), QUIET))
    return joined(state, bar, joined(f"{done:,}/{total:,}", time), between="  ")


def spend_text(run: RunRow, status: Status | None) -> Text:
    spent, cap = (status.spent_usd, status.budget_usd) if status else (run.cost_usd, run.budget_usd)
    if cap is None:
        return Text("cost unknown" if spent is None else f"{money(spent)} spent")
    near = spent is None or spent >= cap * _NEAR_BUDGET
    return Text(f"{money(spent)} of {money(cap)}", DOUBT if near else "")


def context_lines(run: RunRow, status: Status | None, width: int) -> list[Text]:
    """The endpoints of a live run, as many to a line as fit; or how the run ended."""
    if status is None:
        return [_ending(run)]
    lines: list[Text] = []
    for endpoint in map(_endpoint_text, status.endpoints):
        if lines and lines[-1].cell_len + endpoint.cell_len + 3 <= width:
            lines[-1] = joined(lines[-1], endpoint, between=" │ ")
        else:
            lines.append(endpoint)
    return lines


def _endpoint_text(endpoint: EndpointStatus) -> Text:
    slots = f"{endpoint.busy:>{len(str(endpoint.slots))}}/{endpoint.slots} slots"
    name, reason = safe_line(endpoint.name, limit=30), safe_line(endpoint.reason, QUIET)
    return Text.assemble(name, f" {slots} ", reason)


def _ending(run: RunRow) -> Text:
    resume = f"R resumes the {owed(run):,} not measured." if owed(run) and resumable(run) else ""
    if run.state == "died":
        return joined(
            Text("Its worker died; every result so far is kept.", BAD), resume, between=" "
        )
    if run.state == "stopped":
        return joined(resume, safe_line(run.reason, DOUBT), between=" ")
    tally = {
        "pass": (run.passed + run.reserved, "passed"),
        "partial": (run.partial, "partial"),
        "fail": (run.failed, "failed"),
        "deviated": (run.deviated, "deviated"),
        "answered": (run.answered, "answered"),
    }
    parts = (Text(f"{n:,} {word}", verdict_style(kind)) for kind, (n, word) in tally.items() if n)
    return joined(*parts, resume or Text(moment(run.started_at), QUIET))
