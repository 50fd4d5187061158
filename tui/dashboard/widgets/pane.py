"""The framed, scrolling box behind every list and text, with the keys they all share."""

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.strip import Strip

from tauglich.tui.dashboard.node import DashboardNode
from tauglich.tui.dashboard.widgets.canvas import Canvas
from tauglich.tui.display.marks import QUIET
from tauglich.tui.display.safe import fit, safe, safe_line

FAR = 10**9
_FRAME_WIDTH = 4  # A line and a space on either side.
_WHEEL_LINES = 3

SIDEWAYS = [
    Binding("h,left", "sideways(-1)", "Left", show=False, id="left"),
    Binding("l,right", "sideways(1)", "Right", show=False, id="right"),
]


class Pane(DashboardNode, Canvas, can_focus=True):
    """It draws its own frame, since a change to a CSS border repaints all that is inside."""

    ALLOW_MAXIMIZE = True
    COMPONENT_CLASSES = {"pane--frame", "pane--focus", "pane--cursor", "pane--resting"}
    BINDINGS = [
        Binding("j,down", "move(1)", "Down", show=False, id="down"),
        Binding("k,up", "move(-1)", "Up", show=False, id="up"),
        Binding("ctrl+d,pagedown", "page(1)", "Page down", show=False, id="page_down"),
        Binding("ctrl+u,pageup", "page(-1)", "Page up", show=False, id="page_up"),
        Binding("g,home", f"move(-{FAR})", "Top", show=False, id="top"),
        Binding("G,end", f"move({FAR})", "Bottom", show=False, id="bottom"),
        Binding("slash", "filter", "Filter", id="filter"),
        Binding("escape", "clear_filter", "Clear filter", id="clear_filter"),
        Binding("y", "copy", "Copy", show=False, id="copy"),
    ]

    def __init__(self, title: str = "", *, id: str | None = None, classes: str | None = None):
        super().__init__(id=id, classes=classes)
        self.top = 0
        self.filter_text = ""
        self._title = safe_line(title)

    def inside(self, width: int, height: int) -> list[Strip]:
        """At most `height` lines for the inside of the frame."""
        raise NotImplementedError

    def extent(self) -> tuple[int, int]:
        """How many items there are, and how many fit."""
        raise NotImplementedError

    def footnote(self) -> str:
        return ""

    def apply_filter(self) -> None:
        """Act on a new `filter_text`."""
        raise NotImplementedError

    def action_move(self, by: int) -> None:
        raise NotImplementedError

    def set_title(self, title: str | Text) -> None:
        text = safe_line(title) if isinstance(title, str) else title
        if text != self._title:
            self._title = text
            self.redraw()

    def set_filter(self, text: str) -> None:
        self.filter_text = text
        self.apply_filter()
        self.refresh_bindings()

    def matches(self, text: str) -> bool:
        """Whether the text holds every word of the filter, in any order and case."""
        folded = text.casefold()
        return all(word in folded for word in self.filter_text.casefold().split())

    def keep_in_view(self, index: int) -> None:
        total, shown = self.extent()
        self.top = max(0, min(max(min(self.top, index), index - shown + 1), total - shown))

    @property
    def room(self) -> tuple[int, int]:
        return max(1, self.size.width - _FRAME_WIDTH), max(1, self.size.height - 2)

    def placeholder(self, words: str) -> list[Strip]:
        """The inside of a list that has no rows."""
        width, height = self.room
        text = safe("Nothing matches the filter." if self.filter_text else words, QUIET)
        return [self.strip(line) for line in text.wrap(self.app.console, width)[:height]]

    def highlighted(self, line: Strip) -> Strip:
        """The line as it looks under the cursor."""
        name = "pane--cursor" if self.has_focus else "pane--resting"
        style = self.get_component_rich_style(name, partial=True)
        if style.reverse:  # Reversed colours would make a patchwork of the bar.
            return Strip([Segment(line.text, self.base_style + style)], line.cell_length)
        return Strip(Segment.apply_style(line, post_style=style), line.cell_length)

    def draw(self, width: int, height: int) -> list[Strip]:
        if width <= _FRAME_WIDTH or height < 3:
            return [Strip.blank(width, self.base_style)] * height
        base = self.base_style
        frame = self.get_component_rich_style("pane--focus" if self.has_focus else "pane--frame")
        inner, rows = self.room
        lines = self.inside(inner, rows)
        corners, upright = ("┏┓┗┛━", "┃") if self._heavy else ("╭╮╰╯─", "│")
        left, right, thumb = (Segment(s, frame) for s in (f"{upright} ", f" {upright}", " ▐"))
        grip = self._thumb(rows)

        def framed(line: Strip, end: Segment) -> Strip:
            return Strip([left, *line.adjust_cell_length(inner, base), end], width)

        body = [framed(line, thumb if y in grip else right) for y, line in enumerate(lines)]
        # The empty lines are one and the same, so that Textual works on it only once.
        empty = [framed(Strip([]), end) for end in (right, thumb)]
        body += [empty[y in grip] for y in range(len(lines), rows)]
        return [self._top(corners, width, frame), *body, self._bottom(corners, width, frame)]

    @property
    def _heavy(self) -> bool:
        """Without colour, only the weight of the frame can show the focus."""
        return self.has_focus and self.app.no_color

    def _top(self, corners: str, width: int, frame: Style) -> Strip:
        title = fit(self._title, min(self._title.cell_len, width - 6))
        style = frame + Style(bold=True) if self.has_focus else None
        label = self.strip(Text.assemble(" ", title, " ") if title else Text(), style)
        rule = corners[4] * (width - 3 - label.cell_length)
        ends = Segment(corners[0] + corners[4], frame), Segment(rule + corners[1], frame)
        return Strip([ends[0], *label, ends[1]]).adjust_cell_length(width)

    def _bottom(self, corners: str, width: int, frame: Style) -> Strip:
        note = safe_line(f"{'/' if self.filter_text else ''}{self.filter_text} {self.footnote()}")
        note = fit(note, min(note.cell_len, width - 6))
        label = self.strip(Text.assemble(" ", (note.plain, "dim"), " ") if note else Text())
        rule = corners[4] * (width - 3 - label.cell_length)
        ends = Segment(corners[2] + rule, frame), Segment(corners[4] + corners[3], frame)
        return Strip([ends[0], *label, ends[1]]).adjust_cell_length(width)

    def _thumb(self, rows: int) -> range:
        total, shown = self.extent()
        if total <= shown:
            return range(0)
        length = max(1, rows * shown // total)
        start = round((rows - length) * self.top / (total - shown))
        return range(start, start + length)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return bool(self.filter_text) if action == "clear_filter" else True

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(1, self.extent()[1] - 1))

    def action_filter(self) -> None:
        self.dashboard.ask("/", self.set_filter, self.filter_text, as_typed=True)

    def action_clear_filter(self) -> None:
        self.set_filter("")

    def watch_has_focus(self, _has_focus: bool) -> None:
        self.redraw()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self.action_move(_WHEEL_LINES)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self.action_move(-_WHEEL_LINES)
