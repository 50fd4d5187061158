"""Every prompt of a pack for every model and variant. The names stay while the prompts scroll."""

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.message import Message
from textual.strip import Strip

from tauglich.engine.store.rows import Scorecard
from tauglich.tui.dashboard.packs.results import EMPTY, Contestant, PackResults, contestant_of
from tauglich.tui.dashboard.widgets.pane import FAR, SIDEWAYS, Pane
from tauglich.tui.display import scores
from tauglich.tui.display.figures import money, percent
from tauglich.tui.display.marks import ACCENT, BAD, DOUBT, OVERRULED, QUIET, joined
from tauglich.tui.display.safe import fit, safe_line

Spot = tuple[Contestant, str]  # With a prompt's id.

_SUMMARY_WIDTH = 7
_ROOM_FOR_NAMES = 30
_NARROWEST_CELL = 2
_WIDEST_CELL = 12
_PLENTY = 6  # Room for a mark such as `⚑2.5?` and a space.


class PromptGrid(Pane):
    BINDINGS = [
        Binding("enter", "select", "Open", id="open"),
        *SIDEWAYS,
        Binding("circumflex_accent,0", f"sideways(-{FAR})", "First prompt", show=False, id="first"),
        Binding("dollar_sign", f"sideways({FAR})", "Last prompt", show=False, id="last"),
        Binding("c", "toggle_costs", "Costs", id="packs.costs", tooltip="Show costs or scores"),
        Binding("space", "mark", "Mark", show=False, id="packs.mark", tooltip="Mark to compare"),
    ]

    class Moved(Message):
        """The cursor is on another cell."""

    class Selected(Message):
        """Enter was pressed on the cell."""

    def __init__(self) -> None:
        super().__init__("Scores", id="grid")
        self.marked: Contestant | None = None
        self._board = EMPTY
        self._cards: list[Scorecard] = []
        self._busy: set[Spot] = set()
        self._costs = False
        self._row = self._column = self._left = 0
        self._marks: dict[Spot, Text] = {}
        self._widths: list[int] = []
        self._edges: list[int] = []  # Where each visible column starts.

    @property
    def spot(self) -> Spot | None:
        if not self._cards or not self._board.prompts:
            return None
        return contestant_of(self._cards[self._row]), self._board.prompts[self._column]

    def show(self, board: PackResults) -> None:
        """The rows go by name, so that they hold still while a run fills them in."""
        before, self._board = self.spot, board
        cards = [card for card in board.ranking if self.matches(f"{card.model} {card.variant}")]
        self._cards = sorted(cards, key=contestant_of)
        rows = list(map(contestant_of, self._cards))
        self._row = rows.index(before[0]) if before and before[0] in rows else 0
        self._column = (
            board.prompts.index(before[1]) if before and before[1] in board.prompts else 0
        )
        self._measure()

    def set_busy(self, busy: set[Spot]) -> None:
        if busy != self._busy:
            self._busy = busy
            self.redraw()

    def _measure(self) -> None:
        self._marks = {spot: self._mark(spot) for spot in self._board.cells}
        widths = {prompt: max(_NARROWEST_CELL, cell_len(prompt)) for prompt in self._board.prompts}
        for (_, prompt), mark in self._marks.items():
            widths[prompt] = max(widths[prompt], mark.cell_len)
        self._widths = [min(width, _WIDEST_CELL) + 1 for width in widths.values()]
        self._update()

    def _update(self) -> None:
        """The title has the cursor's model in full, which its row may have no room for."""
        name = scores.contestant(self._cards[self._row]) if self._cards else ""
        self.set_title(joined("Costs" if self._costs else "Scores", name))
        self.redraw()

    def _mark(self, spot: Spot) -> Text:
        cell = self._board.cells[spot]
        if not cell.answered and spot in self._board.failures:
            return Text.assemble(("!", f"bold {DOUBT}"))
        if self._costs and cell.answered:
            cost = money(cell.cost_usd, "$?")
            return Text.assemble((f"✗{cost}", scores.KNOCKED_OUT) if cell.knocks_out else cost)
        return scores.prompt_mark(cell)

    def extent(self) -> tuple[int, int]:
        return len(self._cards), max(1, self.room[1] - 1)

    def footnote(self) -> str:
        if not self._cards:
            return ""
        more = self._left + len(self._edges) < len(self._widths)
        legend = scores.GRID_LEGEND
        if any(card.overrulings for card in self._cards):  # There is no room for one more.
            legend = f"{legend.rpartition(', ')[0]}, {scores.OVERRULED_LEGEND}"
        return f"{'◂ ' if self._left else ''}{legend}{' ▸' if more else ''}"

    def inside(self, width: int, height: int) -> list[Strip]:
        if self.spot is None:
            return self.placeholder(self._board.advice)
        self.keep_in_view(self._row)
        longest = max(scores.contestant(card).cell_len for card in self._cards) + 1
        comfortable = sum(max(width, _PLENTY - 1) for width in self._widths)
        names = min(
            longest, max(min(_ROOM_FOR_NAMES, width // 2), width - _SUMMARY_WIDTH - comfortable)
        )
        columns = self._visible_columns(names + _SUMMARY_WIDTH, width)
        rows = range(self.top, min(len(self._cards), self.top + self.extent()[1]))
        lines = [self._header(names, columns), *(self._line(row, names, columns) for row in rows)]
        return [self.strip(line) for line in lines[:height]]

    def _visible_columns(self, start: int, end: int) -> dict[int, int]:
        """Each with its width. With room for all, they are alike, whatever they hold so far."""
        widths = self._widths
        for least in range(_NARROWEST_CELL, _PLENTY + 1):
            if sum(even := [max(width, least) for width in widths]) <= end - start:
                widths = even
        self._left = min(self._left, self._column)
        while (
            self._left < self._column and start + sum(widths[self._left : self._column + 1]) > end
        ):
            self._left += 1
        while self._left and start + sum(widths[self._left - 1 :]) <= end:
            self._left -= 1
        self._edges = []
        for width in widths[self._left :]:
            if self._edges and start + width > end:
                break
            self._edges.append(start)
            start += width
        return {n: widths[n] for n in range(self._left, self._left + len(self._edges))}

    def _header(self, names: int, columns: dict[int, int]) -> Text:
        line = Text.assemble((" model".ljust(names) + "total ".rjust(_SUMMARY_WIDTH), QUIET))
        for column, width in columns.items():
            style = f"bold {ACCENT}" if column == self._column else QUIET
            title = fit(safe_line(self._board.prompts[column], style), width - 1, right=True)
            line.append(" ").append_text(title)
        return line

    def _line(self, row: int, names: int, columns: dict[int, int]) -> Text:
        card, who = self._cards[row], contestant_of(self._cards[row])
        name = fit(scores.contestant(card), names - 1, middle=True)
        if row == self._row:
            name.stylize(f"bold {ACCENT}")
        line = Text.assemble(("●" if who == self.marked else " ", ACCENT), name, _summary(card))
        for column, width in columns.items():
            spot = who, self._board.prompts[column]
            mark = Text.assemble(("▸", ACCENT)) if spot in self._busy else self._marks.get(spot)
            cell = fit(mark or Text(), width - 1, right=True)
            if (row, column) == (self._row, self._column):
                line.append(f" {cell.plain}", f"bold underline reverse {ACCENT}")
            else:
                line.append(" ").append_text(cell)
        return line

    def _move_to(self, row: int, column: int) -> None:
        self._row = max(0, min(row, len(self._cards) - 1))
        self._column = max(0, min(column, len(self._board.prompts) - 1))
        self._update()
        self.post_message(self.Moved())

    def action_move(self, by: int) -> None:
        self._move_to(self._row + by, self._column)

    def action_sideways(self, by: int) -> None:
        self._move_to(self._row, self._column + by)

    def apply_filter(self) -> None:
        self.show(self._board)
        self.post_message(self.Moved())

    def action_select(self) -> None:
        self.post_message(self.Selected())

    def action_toggle_costs(self) -> None:
        self._costs = not self._costs
        self._measure()

    def action_mark(self) -> None:
        if spot := self.spot:
            self.marked = None if self.marked == spot[0] else spot[0]
            self.redraw()

    def action_copy(self) -> None:
        if attempts := self.spot and self._board.attempts(*self.spot):
            self.dashboard.copy(attempts[0], "the attempt's id")

    def on_click(self, event: events.Click) -> None:
        line, passed = event.y - 2, sum(edge <= event.x - 2 for edge in self._edges)
        if 0 <= line < self.extent()[1] and self.top + line < len(self._cards):
            self._move_to(self.top + line, self._left + passed - 1 if passed else self._column)
            if event.chain > 1:
                self.action_select()


def _summary(card: Scorecard) -> Text:
    marks = {"knocked_out": ("✗", f"bold {BAD}"), "incomplete": ("?", DOUBT), "clear": (" ", "")}
    total = "" if card.percent is None else percent(card.percent)
    overruled = OVERRULED * bool(card.overrulings), ACCENT
    return fit(Text.assemble(overruled, total, marks[card.ko]), _SUMMARY_WIDTH, right=True)
