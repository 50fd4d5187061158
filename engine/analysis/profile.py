"""How one model bears up on one tool under each condition, and that in one sentence."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from tauglich.engine.store.rows import Cell, ConditionRow
from tauglich.engine.text import counted

if TYPE_CHECKING:
    from tauglich.engine.store.history import History


class Profile(Struct, frozen=True):
    model: str
    suite: str
    variant: str
    sentence: str
    plain: Cell | None
    conditions: list[ConditionRow]


def profiles(history: "History", run_id: str | None = None) -> list[Profile]:
    """Of each cell that was run under a condition."""
    by_cell: defaultdict[tuple[str, str, str], list[ConditionRow]] = defaultdict(list)
    for row in history.profile(run_id):
        by_cell[row.model, row.suite, row.variant].append(row)
    local = (cell for cell in (history.matrix(run_id) if by_cell else ()) if cell.source == "local")
    plain = {(cell.model, cell.suite, cell.variant): cell for cell in local}
    return [
        Profile(*key, _sentence(plain.get(key), rows), plain.get(key), rows)
        for key, rows in by_cell.items()
    ]


def _sentence(plain: Cell | None, rows: Sequence[ConditionRow]) -> str:
    faults = [f"{weakness} ({row.condition})" for row in rows for weakness in row.weaknesses]
    is_fit = plain is not None and plain.passed == plain.total > 0
    if plain is None or not plain.total:
        start = "not measured plainly"
    else:
        start = "fit" if is_fit else f"not fit: passes {plain.passed} of {plain.total} plainly"
    measured = [_with_reach(row, plain) for row in rows if row.total]
    if faults:
        sentence = f"{start}, {'but' if is_fit else 'and'} {_listed(faults)}"
    elif measured:
        held = "also" if is_fit else "and what it passes holds"
        sentence = f"{start}, {held} under {_listed(measured)}"
    else:
        sentence = f"{start}; nothing ran under a condition"
    if owed := sum(row.unmeasured for row in rows) + (plain.unmeasured if plain else 0):
        sentence += f"; {counted(owed, 'result')} not measured"
    is_stale = any(row.stale for row in rows) or (plain is not None and plain.stale)
    return f"{sentence}; stale" if is_stale else sentence


def _with_reach(row: ConditionRow, plain: Cell | None) -> str:
    """A condition that only some of the passed trials have met says little about the others."""
    due = plain.passed - row.not_applicable if plain else 0
    is_whole = row.total + row.unmeasured >= due
    return row.condition if is_whole else f"{row.condition} ({row.total} of {due} trials)"


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
