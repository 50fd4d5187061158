"""Models to choose from: their prices and matrix rows."""

from collections.abc import Sequence

from rich.text import Text

from tauglich.engine.analysis.choosing import Candidate
from tauglich.engine.records import PLAIN_VARIANT
from tauglich.engine.store.rows import Cell
from tauglich.tui.display.cells import MatrixRow, cell_remarks, cell_score, legend
from tauglich.tui.display.figures import UNKNOWN, count, money
from tauglich.tui.display.marks import QUIET, joined
from tauglich.tui.display.safe import safe_line
from tauglich.tui.display.text_table import aligned

PRICE_HEADING = "in/out per M"


def price_text(candidate: Candidate) -> Text:
    prices = candidate.input_price, candidate.output_price
    if prices == (None, None):
        return Text(UNKNOWN, QUIET)
    if prices == (0, 0):
        return Text(money(0))
    return Text("/".join(UNKNOWN if usd is None else f"${round(usd, 4):g}" for usd in prices))


def score_text(cell: Cell) -> Text:
    return joined(cell_score(cell), cell_remarks(cell), between=" ")


def shipped_text(candidate: Candidate) -> Text:
    cells = {cell.suite: cell for cell in candidate.cells}
    return MatrixRow(candidate.name, PLAIN_VARIANT, cells).shipped_note()


def tool_score(candidate: Candidate, tool: str) -> Text:
    return next((score_text(cell) for cell in candidate.cells if cell.suite == tool), Text())


def row_text(candidate: Candidate) -> Text:
    """Its whole row of the matrix."""
    scores = (joined(cell.suite, score_text(cell), between=" ") for cell in candidate.cells)
    return joined(*scores, shipped_text(candidate))


def candidate_table(candidates: Sequence[Candidate], tools: Sequence[str] = ()) -> list[Text]:
    """Without `tools`, every tool on which one of them was measured."""
    cells = [c for each in candidates for c in each.cells if not tools or c.suite in tools]
    tools = tools or sorted({cell.suite for cell in cells})
    columns: list[tuple[str, Sequence[str | Text]]] = [
        ("model", [_name(each) for each in candidates]),
        (PRICE_HEADING, [price_text(each) for each in candidates]),
        ("context", [count(each.context) if each.context else "" for each in candidates]),
        *((tool, [tool_score(each, tool) for each in candidates]) for tool in tools),
        ("", [shipped_text(each) for each in candidates]),
    ]
    header, values = zip(*(column for column in columns if any(column[1])), strict=True)
    left = [n for n, title in enumerate(header) if title not in (PRICE_HEADING, "context")]
    lines = aligned(header, list(zip(*values, strict=True)), left)
    return [*lines, Text(), legend(cells)] if cells else lines


def _name(candidate: Candidate) -> Text:
    target = "" if candidate.id == candidate.name else safe_line(f"= {candidate.id}", QUIET)
    return joined(candidate.name, target, between=" ")
