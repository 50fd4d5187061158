"""Cost against pass rate, in characters.

Prices differ by factors, so the axis is logarithmic. It has no place for what is free or of unknown
cost, and each of those gets a strip of its own beside it.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich.text import Text

from tauglich.engine.text import excerpt
from tauglich.tui.display.marks import ACCENT, QUIET

_AXIS = len("100% ┤")
_STRIP = 10
_LONGEST_NAME = 24
_SHORTEST_NAME = 8
_CROWD = "+"


class Dot(NamedTuple):
    mark: str
    name: str  # Printable, and one cell per character.
    rate: float
    cost_usd: float | None
    chosen: bool = False


@dataclass(frozen=True)
class _Scale:
    """The columns of the plot: the free strip, the decades of cost, the unknown strip."""

    paid: range
    free: range
    unknown: range
    decades: range

    @classmethod
    def of(cls, dots: Sequence[Dot], width: int) -> "_Scale":
        costs = [dot.cost_usd for dot in dots]
        start = _AXIS + _STRIP * (0 in costs)
        end = width - _STRIP * (None in costs)
        powers = [math.log10(cost) for cost in costs if cost]
        decades = (
            range(math.floor(min(powers)), math.floor(max(powers)) + 2) if powers else range(0)
        )
        return cls(
            range(start + 1, end - 1), range(_AXIS + 1, start - 1), range(end + 2, width), decades
        )

    def column(self, power: float) -> int:
        share = (power - self.decades[0]) / (len(self.decades) - 1)
        return self.paid.start + round(share * (len(self.paid) - 1))

    def places(self, cost: float | None) -> range:
        """Where a dot may stand. In a strip, any column is as true as another."""
        if not cost:
            return self.unknown if cost is None else self.free
        column = self.column(math.log10(cost))
        return range(column, min(column + 2, self.paid.stop))


class _CharacterGrid:
    def __init__(self, width: int, height: int) -> None:
        self.cells = [[(" ", "")] * width for _ in range(height)]

    def blank(self, x: int, y: int, length: int = 1) -> bool:
        return x >= 0 and self.cells[y][x : x + length] == [(" ", "")] * length

    def write(self, x: int, y: int, text: str, style: str = QUIET) -> None:
        self.cells[y][x : x + len(text)] = [(character, style) for character in text]

    def lines(self) -> Iterator[Text]:
        return (Text.assemble(*row) for row in self.cells)


def plot_lines(dots: Sequence[Dot], width: int, height: int) -> list[Text]:
    if width < _AXIS + 3 * _STRIP or height < 5:
        return [Text("Too small for the plot: z enlarges a pane.", QUIET)]
    sheet, scale, floor = _CharacterGrid(width, height), _Scale.of(dots, width), height - 3
    _draw_frame(sheet, scale, floor, width)
    placed = []
    for dot in sorted(dots, key=lambda dot: dot.cost_usd or 0):
        y, places = _row(dot.rate, floor), scale.places(dot.cost_usd)
        x = next((x for x in places if sheet.blank(x, y)), None)
        sheet.write(x or places[0], y, dot.mark if x else _CROWD, "bold")
        placed.append((dot, x or places[0], y))
    for dot, x, y in sorted(placed, key=lambda place: not place[0].chosen):
        if dot.chosen:
            sheet.write(x, y, dot.mark, f"bold reverse {ACCENT}")
        if dot.cost_usd and sheet.cells[y][x][0] == dot.mark:
            _draw_name(sheet, dot, x, y)
    return list(sheet.lines())


def _row(rate: float, floor: int) -> int:
    """The top row is kept for those that passed everything."""
    return max(int(rate < 1), round((1 - rate) * floor))


def _draw_frame(sheet: _CharacterGrid, scale: _Scale, floor: int, width: int) -> None:
    ticks = {_row(share / 100, floor): share for share in range(0, 101, 25 if floor > 9 else 50)}
    for y in range(floor + 1):
        sheet.write(0, y, f"{ticks[y]:>3}% ┤" if y in ticks else "     │")
        if scale.free:
            sheet.write(scale.free.stop, y, "┊")
        if scale.unknown:
            sheet.write(scale.paid.stop + 1, y, "┊")
    sheet.write(_AXIS - 1, floor + 1, "└".ljust(width - _AXIS + 1, "─"))
    if scale.free:
        sheet.write(scale.free.start, floor + 2, "free")
    if scale.unknown:
        sheet.write(scale.unknown.start, floor + 2, "unknown")
    for power in scale.decades:
        x, label = scale.column(power), f"${10.0**power:,.{max(2, -power) if power < 0 else 0}f}"
        start = max(scale.paid.start, min(x - len(label) // 2, scale.paid.stop - len(label)))
        sheet.write(x, floor + 1, "┬")
        if sheet.blank(start - 1, floor + 2, len(label) + 2):
            sheet.write(start, floor + 2, label)


def _draw_name(sheet: _CharacterGrid, dot: Dot, x: int, y: int) -> None:
    """Right of the dot, as much of it as covers nothing there."""
    for length in range(_LONGEST_NAME, _SHORTEST_NAME - 1, -1):
        name = excerpt(dot.name, length)
        if sheet.blank(x + 1, y, len(name) + 3):
            sheet.write(x + 1, y, f" {name} ", ACCENT if dot.chosen else QUIET)
            return
