"""The pieces of a matrix cell, and of one trial in it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rich.text import Text

from tauglich.engine.analysis.choosing import RowTotal
from tauglich.engine.analysis.ranking import Ranking
from tauglich.engine.records import PLAIN_VARIANT
from tauglich.engine.store.rows import Cell, TrialRow
from tauglich.tui.display.figures import count, day, money
from tauglich.tui.display.marks import (
    ACCENT,
    DOUBT,
    GOOD,
    QUIET,
    joined,
    model_text,
    provenance,
    verdict_mark,
    verdict_style,
    verdict_text,
)
from tauglich.tui.display.safe import safe_line

SHIPPED_MARK = "°"

_STANDINGS = {"passed": "pass", "failed": "fail"}


@dataclass(frozen=True)
class MatrixRow:
    model: str
    variant: str
    cells: dict[str, Cell]
    total: RowTotal | None = None

    @property
    def scripted(self) -> bool:
        return any(cell.scripted for cell in self.cells.values())

    def shipped_note(self, word: str = "shipped ") -> Text:
        """The date of its oldest shipped cell; empty if all are local."""
        shipped = [cell for cell in self.cells.values() if cell.source == "shipped"]
        dates = [cell.measured_at for cell in shipped if cell.measured_at]
        return Text(f"{SHIPPED_MARK}{word}{day(min(dates))}", QUIET) if dates else Text()


def arrange(cells: Sequence[Cell], ranking: Ranking) -> tuple[list[str], list[MatrixRow]]:
    """The columns and the rows that have these cells, in the ranking's order."""
    rows = {(t.model, t.variant): MatrixRow(t.model, t.variant, {}, t) for t in ranking.rows}
    for cell in cells:  # During a run, the cells may be a result ahead of the ranking.
        key = cell.model, cell.variant
        rows.setdefault(key, MatrixRow(*key, {})).cells[cell.suite] = cell
    suites = {cell.suite for cell in cells}
    columns = [name for name in dict.fromkeys([*ranking.tools, *sorted(suites)]) if name in suites]
    return columns, [row for row in rows.values() if row.cells]


def label_lines(row: MatrixRow, height: int, width: int = 1000) -> list[Text]:
    """A name that is too long keeps its end, and its start moves to the second line."""
    shipped = row.shipped_note()
    if height == 1:
        name = model_text(row.model, row.variant, scripted=row.scripted)
        return [joined(name, shipped, between=" ")]
    variant = "" if row.variant == PLAIN_VARIANT else safe_line(f"[{row.variant}]", ACCENT)
    scripted = Text("scripted", QUIET) if row.scripted else ""
    name, notes = safe_line(row.model), joined(scripted, variant, shipped, between=" ")
    if notes.cell_len > width:
        notes = joined(scripted, variant, row.shipped_note(word=""), between=" ")
    if name.cell_len > width and "/" in row.model:
        start, _, end = row.model.rpartition("/")
        below = joined(safe_line(f"{start}/", QUIET), notes, between=" ")
        if not notes or below.cell_len <= width:
            return [safe_line(end), below]
    return [name, notes]


def total_score(total: RowTotal | None) -> Text:
    """Like a cell's score. A stale result is as open as one that is missing."""
    if total is None or not total.measured:
        return Text("-", QUIET)
    known, owed = total.passed + total.failed, total.stale + total.unmeasured
    score = Text(f"{total.passed}/{known}", f"bold {GOOD}" if total.passed_all else "bold")
    doubt = Text(f"+{owed}?", DOUBT)
    return joined(score if known else "", doubt if owed else "", between=" ")


def total_cost(total: RowTotal | None) -> Text:
    return Text(money(total.cost_usd, "$?"), QUIET) if total and total.measured else Text()


def cell_verdict(cell: Cell) -> str:
    """The worst that the cell holds. It is `pass` only when nothing is left to measure."""
    found = {
        "deviated": cell.deviated,
        "fail": cell.failed,
        "flaky": cell.flaky,
        "partial": cell.partial,
        "error": cell.unmeasured or not cell.total,
        "reserved": cell.reserved,
    }
    return next((verdict for verdict, number in found.items() if number), "pass")


def cell_score(cell: Cell, state: str | None = None) -> Text:
    """Such as `✗ 2/4`. In a live run, `state` (running, unmeasured) stands for what is owed."""
    verdict = cell_verdict(cell)
    if state and (verdict == "error" or (state == "running" and verdict != "deviated")):
        mark = verdict_mark(state)
    else:
        mark = verdict_mark(verdict)
    if not cell.total:
        return Text.assemble(mark, (f" of {cell.unmeasured}", QUIET))
    style = "" if verdict == "error" else verdict_style(verdict)
    score = Text.assemble(mark, " ", (f"{cell.passed}/{cell.total}", style))
    return score.append(SHIPPED_MARK, QUIET) if cell.source == "shipped" else score


def cell_remarks(cell: Cell) -> Text:
    """What the score and its mark do not tell: more kinds of result, and staleness."""
    found = {"flaky": cell.flaky, "partial": cell.partial, "reserved": cell.reserved}
    others = [kind for kind, number in found.items() if number and kind != cell_verdict(cell)]
    marks = Text().join(verdict_mark(kind)[-1:] for kind in others)
    owed = Text(f"+{cell.unmeasured}?", DOUBT) if cell.unmeasured and cell.total else ""
    return joined(marks, owed, Text("stale", DOUBT) if cell.stale else "", between=" ")


def steps_text(steps: float | None) -> str:
    return f"{count(steps)} step{'' if steps == 1 else 's'}"


def cell_effort(cell: Cell) -> Text:
    """The steps and the cost of one pass through the tool's trials."""
    if not cell.total:
        return Text()
    return Text(f"{steps_text(cell.steps)} {money(cell.cost_usd, '$?')}", QUIET)


def cell_failures(cell: Cell) -> Text:
    if not cell.failed_cases:
        return Text()
    first, *others = cell.failed_cases
    return safe_line(f"{first} +{len(others)}" if others else first)


def cell_text(cell: Cell) -> Text:
    """The whole cell on one line."""
    return joined(cell_score(cell), cell_remarks(cell), cell_effort(cell), between=" ")


def trial_verdict(trial: TrialRow) -> str:
    if trial.deviated:
        return "deviated"
    if trial.standing == "unmeasured" and trial.errors:
        return "error"
    if trial.standing == "passed" and trial.reserved:
        return "reserved"
    return _STANDINGS.get(trial.standing, trial.standing)


def trial_result(trial: TrialRow) -> Text:
    """Such as `~ flaky 2/3`."""
    pooled = f"{trial.passes}/{trial.attempts}" if trial.attempts > 1 else ""
    return joined(verdict_text(trial_verdict(trial)), pooled, between=" ")


def trial_provenance(trial: TrialRow) -> Text:
    return provenance(trial.source, trial.measured_at, trial.stale)


def legend(cells: Iterable[Cell]) -> Text:
    """The meaning of each mark that these cells show."""
    shown: set[str] = set()
    for cell in cells:
        shown.add(cell_verdict(cell))
        extras = {"flaky": cell.flaky, "partial": cell.partial, "reserved": cell.reserved}
        shown |= {kind for kind, number in {**extras, "error": cell.unmeasured}.items() if number}
    words = {
        "pass": "passed",
        "reserved": "over limit",
        "partial": "partial",
        "flaky": "flaky",
        "fail": "failed",
        "deviated": "deviated",
        "error": "unmeasured",
    }
    entries = (
        Text.assemble(verdict_mark(kind), " ", (meaning, QUIET))
        for kind, meaning in words.items()
        if kind in shown
    )
    return Text("  ").join(entries)
