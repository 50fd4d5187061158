"""Scrollable, searchable text of any length, which can follow a stream."""

import re
from collections.abc import Iterable

from rich.text import Text
from textual.binding import Binding
from textual.strip import Strip

from tauglich.tui.dashboard.widgets.pane import Pane
from tauglich.tui.dashboard.widgets.wrapping import Piece, wrap


class TextPane(Pane):
    BINDINGS = [
        Binding("slash", "filter", "Search", id="search"),
        Binding("escape", "clear_filter", "Clear search", id="clear_search"),
        Binding("n", "match(1)", "Next match", id="next_match"),
        Binding("N", "match(-1)", "Previous match", show=False, id="previous_match"),
    ]

    def __init__(self, title: str = "", *, id: str | None = None, classes: str | None = None):
        super().__init__(title, id=id, classes=classes)
        self._lines: list[Text] = []
        self._following = False
        self._streaming = False
        self._width = 0
        # Lines are wrapped only as far as anyone has scrolled.
        self._rows: list[tuple[int, Piece]] = []
        self._wrapped_lines = 0
        self._strips: dict[int, Strip] = {}
        self._matched_line = -1
        self._to_reveal: tuple[int, int] | None = None

    @property
    def text(self) -> str:
        return "\n".join(line.plain for line in self._lines)

    def show(self, lines: Iterable[Text], *, keep: bool = False, follow: bool = False) -> None:
        """Show safe lines. `keep` holds the place; `follow` stays at the end until scrolled up."""
        before = self._lines
        self._lines = [part for line in lines for part in _single_lines(line)]
        if not keep:
            self.top, self._matched_line = 0, -1
        if not keep or follow != self._streaming:
            self._following = follow
        self._streaming = follow
        pairs = enumerate(zip(before, self._lines, strict=False))
        same = min(len(before), len(self._lines))
        changed = next((n for n, (old, new) in pairs if not _alike(old, new)), same)
        self._rewrap_from(changed)
        if self._to_reveal and self._to_reveal[0] >= changed:
            self._to_reveal = None
        self.redraw()

    def reveal(self, style: str) -> None:
        """Scroll to the first span in this style, as soon as the pane has a size."""
        self._to_reveal = next(
            (
                (number, span.start)
                for number, line in enumerate(self._lines)
                for span in line.spans
                if span.style == style
            ),
            None,
        )
        self.redraw()

    def _row_of(self, line: int, offset: int) -> int:
        self._wrap_up_to(float("inf"))
        rows = enumerate(self._rows)
        return max(index for index, (n, piece) in rows if n == line and piece.start <= offset)

    def _rewrap_from(self, line: int) -> None:
        while self._rows and self._rows[-1][0] >= line:
            self._rows.pop()
            self._strips.pop(len(self._rows), None)
        self._wrapped_lines = min(self._wrapped_lines, line)

    def _wrap_up_to(self, rows: float) -> None:
        if self._width != self.room[0]:
            self._width = self.room[0]
            self._rewrap_from(0)
        while len(self._rows) < rows and self._wrapped_lines < len(self._lines):
            number = self._wrapped_lines
            self._rows += [(number, part) for part in wrap(self._lines[number].plain, self._width)]
            self._wrapped_lines += 1

    def forget(self) -> None:
        self._strips.clear()

    def extent(self) -> tuple[int, int]:
        return len(self._rows) + len(self._lines) - self._wrapped_lines, self.room[1]

    def footnote(self) -> str:
        if self.filter_text and not self._matching_lines():
            return "not found"
        return "G follows" if self._streaming and not self._following else ""

    def inside(self, width: int, height: int) -> list[Strip]:
        if self._to_reveal is not None:
            row, self._to_reveal = self._row_of(*self._to_reveal), None
            if not self.top <= row < self.top + height - 1:
                self.top = max(0, row - height // 3)
        self._wrap_up_to(float("inf") if self._following else self.top + height + 1)
        last_top = max(0, len(self._rows) - height)
        self.top = last_top if self._following else min(self.top, last_top)
        shown = range(self.top, min(len(self._rows), self.top + height))
        self._strips = {index: self._strips.get(index) or self._row(index) for index in shown}
        return list(self._strips.values())

    def _row(self, index: int) -> Strip:
        number, piece = self._rows[index]
        line = self._lines[number]
        row = Text(" " * piece.margin + line.plain[piece.start : piece.end], line.style)
        shift = piece.margin - piece.start
        for start, end, style in line.spans:
            if start < piece.end and end > piece.start:
                row.stylize(style, max(start, piece.start) + shift, min(end, piece.end) + shift)
        if self.filter_text:
            row.highlight_regex(self._pattern, "reverse")
        return self.strip(row)

    @property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(re.escape(self.filter_text), re.IGNORECASE)

    def _matching_lines(self) -> list[int]:
        pattern = self._pattern
        return [number for number, line in enumerate(self._lines) if pattern.search(line.plain)]

    def apply_filter(self) -> None:
        self.forget()
        self._matched_line = -1
        self.action_match(1)
        self.redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "match":
            return bool(self.filter_text)
        return super().check_action(action, parameters)

    def action_match(self, direction: int) -> None:
        found = self._matching_lines()[::direction] if self.filter_text else []
        if not found:
            return
        ahead = (number for number in found if (number - self._matched_line) * direction > 0)
        self._matched_line = target = next(ahead, found[0])
        match = self._pattern.search(self._lines[target].plain)
        offset = match.start() if match else 0
        self.top, self._following = max(0, self._row_of(target, offset) - 2), False
        self.redraw()

    def action_move(self, by: int) -> None:
        self.top = max(0, self.top + by)
        height = self.room[1]
        self._wrap_up_to(self.top + height + 1)
        self._following = self._streaming and by > 0 and self.top + height >= len(self._rows)
        self.redraw()

    def action_copy(self) -> None:
        self.dashboard.copy(self.text, "the text")


def _single_lines(text: Text) -> Iterable[Text]:
    return text.split("\n", allow_blank=True) if "\n" in text.plain else [text]


def _alike(old: Text, new: Text) -> bool:
    return old == new and old.style == new.style
