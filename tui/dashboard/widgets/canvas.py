"""A widget drawn line by line, which sends the terminal only the cells that changed."""

from collections.abc import Iterable, Iterator

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget


class Canvas(Widget):
    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._drawn: list[Strip] = []
        self._drawn_for: object = None
        self.base_style = Style()  # `rich_style`, which is too slow to ask for on every line.

    def draw(self, width: int, height: int) -> list[Strip]:
        """All the lines, each `width` cells wide."""
        raise NotImplementedError

    def forget(self) -> None:
        """Drop whatever was laid out for another size or theme."""

    def redraw(self) -> None:
        """Call this after a change of state, in place of `refresh`."""
        seen = self.is_attached and self.screen.is_current and self.is_on_screen
        if not seen or self._drawn_for != self._conditions():
            self.redraw_later()
            return
        before, self._drawn = self._drawn, self.draw(*self.size)
        changes = [
            _changed_part(old, new, y)
            for y, (old, new) in enumerate(zip(before, self._drawn, strict=True))
            if old is not new and old != new
        ]
        if changes:
            self.refresh(*changes)

    def redraw_later(self) -> None:
        """Draw everything anew, with the next frame in which the widget is visible."""
        self._drawn_for = None
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        """Straight from `draw`: a canvas has no CSS border or padding for Textual to add."""
        if self._drawn_for != (conditions := self._conditions()):
            self.base_style = self.rich_style
            self.forget()
            self._drawn, self._drawn_for = self.draw(*self.size), conditions
        lines = self._drawn[crop.y : crop.bottom]
        _, background = self.background_colors
        for line_filter in self.get_line_filters():
            lines = [line.apply_filter(line_filter, background) for line in lines]
        return [line.crop(crop.x, crop.right) for line in lines]

    def strip(self, text: Text, style: Style | None = None) -> Strip:
        """One line of safe text in this widget's colours."""
        console = self.app.console
        base = self.base_style + style
        if not text.spans:
            return Strip([Segment(text.plain, base + console.get_style(text.style or "none"))])
        return Strip(_merged(Segment.apply_style(text.render(console), base)))

    def _conditions(self) -> object:
        return self.size, self.app.theme, self.rich_style


def _merged(segments: Iterable[Segment]) -> Iterator[Segment]:
    """Each segment costs some 40 bytes of colour codes, so spaces join the one before them."""
    held: Segment | None = None
    for segment in segments:
        blank = (
            segment.text.isspace() and held and _on_blanks(held.style) == _on_blanks(segment.style)
        )
        if held is not None and (blank or held.style == segment.style):
            held = Segment(held.text + segment.text, held.style)
            continue
        if held is not None:
            yield held
        held = segment
    if held is not None:
        yield held


def _on_blanks(style: Style | None) -> object:
    """The part of a style that shows on a space."""
    return style and (style.bgcolor, style.reverse, style.underline, style.strike)


def _changed_part(old: Strip, new: Strip, y: int) -> Region:
    """Up to the last change. Textual always sends a widget's line from its start."""
    same = 0
    for before, after in zip(reversed(old), reversed(new), strict=False):
        if before != after:
            break
        same += after.cell_length
    return Region(0, y, max(1, new.cell_length - same), 1)
