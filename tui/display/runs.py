"""A run in a few words, for lists of runs."""

from collections.abc import Sequence

from msgspec.structs import astuple
from rich.text import Text

from tauglich.engine.records import Checkout
from tauglich.engine.store.rows import RunRow
from tauglich.tui.display.figures import clock, moment, money
from tauglich.tui.display.marks import DOUBT, joined, state_text, verdict_mark, verdict_style
from tauglich.tui.display.safe import safe_line
from tauglich.tui.display.text_table import Cells, aligned, output_width, table_width

_LONGEST_LABEL = 120


def run_state(run: RunRow) -> Text:
    return joined(state_text(run.state), Text("excluded" * run.excluded, DOUBT), between=" ")


def run_progress(run: RunRow) -> str:
    return f"{run.planned - run.unmeasured:,}/{run.planned:,}"


def run_duration(run: RunRow) -> str:
    """Empty while it has not ended."""
    if run.finished_at is None:
        return ""
    return f"took {clock((run.finished_at - run.started_at).total_seconds())}"


def checkout_words(checkout: Checkout | None, user_label: str | None) -> str:
    """As in `nightly, main@1a2b3c4+dirty`."""
    commit, branch, dirty = astuple(checkout) if checkout else (None, None, None)
    place = "@".join(filter(None, [branch, commit and commit[:7]])) + ("+dirty" if dirty else "")
    return ", ".join(filter(None, [user_label, place]))


def run_source(run: RunRow) -> str:
    return checkout_words(run.checkout, run.user_label)


def run_subject(run: RunRow) -> str:
    """Its label, branch and commit, and what was asked for."""
    return ": ".join(filter(None, [run_source(run), run.label]))


def unmeasured_counts(run: RunRow) -> dict[str, int]:
    """What --fail-fast has left out is told apart from what an error has cost."""
    not_run = max(0, run.unmeasured - run.errors) if run.is_settled else 0
    return {"not measured": run.unmeasured - not_run, "not run": not_run}


def owed(run: RunRow) -> int:
    """What resuming would do. Answers wait for a judgement only if the run has a judge."""
    return run.unmeasured + (run.unjudged if run.judges else 0)


def resumable(run: RunRow) -> bool:
    return run.state != "running" and (run.state != "finished" or owed(run) > 0)


def verdict_counts(run: RunRow) -> dict[str, int]:
    counts = {
        "pass": run.passed,
        "reserved": run.reserved,
        "partial": run.partial,
        "fail": run.failed,
        "deviated": run.deviated,
        "error": run.errors,
        "answered": run.answered,
    }
    return {verdict: number for verdict, number in counts.items() if number}


def run_tally(run: RunRow) -> Text:
    """As in `✓12 ✗1`."""
    return Text(" ").join(
        Text.assemble(verdict_mark(verdict), (f"{number:,}", verdict_style(verdict)))
        for verdict, number in verdict_counts(run).items()
    )


def run_lines(runs: Sequence[RunRow]) -> list[Text]:
    """A table of runs. On a narrow terminal, what was asked for gets a line of its own."""
    header = ["run", "started", "state", "measured", "results", "cost", "what"]
    rows: list[Cells] = [
        [
            run.run_id,
            moment(run.started_at),
            run_state(run),
            run_progress(run),
            run_tally(run),
            money(run.cost_usd),
            safe_line(run_subject(run), limit=_LONGEST_LABEL),
        ]
        for run in runs
    ]
    if table_width(header, rows) <= output_width():
        return aligned(header, rows, left={0, 1, 2, 4, 6})
    rows = [[joined(row[0], row[-1]), *row[1:-1]] for row in rows]
    return aligned(header[:-1], rows, left={0, 1, 2, 4})
