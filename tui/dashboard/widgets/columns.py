"""A table's columns, and how they share its width."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from rich.cells import cell_len
from rich.text import Text

from tauglich.tui.display.safe import safe_line

Row = TypeVar("Row")

GAP = 2
_WIDEST = 60
_NARROWEST_FLEXIBLE = 10


@dataclass(frozen=True)
class Column(Generic[Row]):
    title: str
    cell: Callable[[Row], str | Text]
    width: int | None = None  # None fits the content.
    flex: int = 0  # Its share of the spare room. Such a column is also the first to shrink.
    right: bool = False
    needs: int = 0  # It is left out of a table narrower than this.
    middle: bool = False  # Cut long text in the middle, as suits the names of models.

    def text(self, row: Row) -> Text:
        cell = self.cell(row)
        return safe_line(cell) if isinstance(cell, str) else cell

    def natural_width(self, sample: Sequence[Row]) -> int:
        if self.width is not None:
            return self.width
        widest = max((self.text(row).cell_len for row in sample), default=0)
        return max(1, min(_WIDEST, max(widest, cell_len(self.title))))


def share_out(columns: Sequence[Column[Row]], natural: Sequence[int], room: int) -> list[int]:
    """Each column's width. They exceed `room` only if the flexible ones can give no more."""
    widths = list(natural)
    flexible = [index for index, column in enumerate(columns) if column.flex]
    spare = room - sum(widths) - GAP * (len(widths) - 1)
    while spare < 0 and flexible:
        widest = max(flexible, key=lambda index: widths[index] / columns[index].flex)
        if widths[widest] <= _NARROWEST_FLEXIBLE:
            flexible.remove(widest)
        else:
            widths[widest] -= 1
            spare += 1
    # Room is of use only to a column whose text may be cut, or else to the last one.
    takers = [index for index in flexible if natural[index] >= _WIDEST] or flexible[-1:]
    shares = sum(columns[index].flex for index in takers)
    for index in takers:
        widths[index] += max(0, spare) * columns[index].flex // shares
    return widths
