"""The single lines at the top and the bottom of a screen."""

from collections.abc import Sequence

from rich.text import Text
from textual import events
from textual.app import App
from textual.binding import ActiveBinding, Binding
from textual.screen import Screen
from textual.strip import Strip

from tauglich.tui.dashboard.node import DashboardNode
from tauglich.tui.dashboard.view_list import VIEWS
from tauglich.tui.dashboard.widgets.canvas import Canvas
from tauglich.tui.display.marks import ACCENT, QUIET
from tauglich.tui.display.safe import fit


class Bar(DashboardNode, Canvas):
    """Text on the left, and text on the right that keeps its place when room is short."""

    def __init__(self, left: Text | None = None, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._left = left or Text()
        self._right = Text()

    def show(self, left: Text | None = None, right: Text | None = None) -> None:
        self._left = self._left if left is None else left
        self._right = self._right if right is None else right
        self.redraw()

    def left(self, room: int) -> Text:
        return self._left

    def draw(self, width: int, height: int) -> list[Strip]:
        room = width - self._right.cell_len - 3
        line = Text.assemble(" ", fit(self.left(room), room), " ", self._right, " ")
        return [self.strip(line).adjust_cell_length(width)] * height


class Lines(Canvas):
    """A few lines without a frame. It takes the height that they need."""

    _lines: Sequence[Text] = ()

    def show(self, lines: Sequence[Text]) -> None:
        self._lines = lines
        self.styles.height = max(1, len(lines))
        self.redraw()

    def draw(self, width: int, height: int) -> list[Strip]:
        lines = [*self._lines, *[Text()] * height][:height]
        return [self.strip(Text.assemble(" ", fit(line, width - 1))) for line in lines]


class TabBar(Bar):
    """The views, each with its digit."""

    _active = ""
    _spans: tuple[tuple[int, str], ...] = ()

    def activate(self, name: str) -> None:
        self._active = name
        self.redraw()

    def left(self, room: int) -> Text:
        for brand, names in ((True, True), (False, True), (False, False)):
            line = self._tabs(brand, names)
            if line.cell_len <= room:
                break
        return line

    def _tabs(self, brand: bool, names: bool) -> Text:
        line = Text.assemble(("tauglich", "bold"), "  ") if brand else Text()
        self._spans = ()
        for digit, view in enumerate(VIEWS, start=1):
            self._spans += ((line.cell_len + 1, view.name),)
            if view.name == self._active:
                line.append(f" {digit} {view.name} ", f"bold reverse {ACCENT}")
            else:
                line.append(f" {digit} ", QUIET).append(f"{view.name} " if names else "")
        return line

    def on_click(self, event: events.Click) -> None:
        if passed := [name for start, name in self._spans if start <= event.x]:
            self.dashboard.show_view(passed[-1])


class KeyBar(Bar):
    """As many of the main keys as fit, the most specific first. Help is always there."""

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, self._update)
        self._update(self.screen)

    def _update(self, screen: Screen[object]) -> None:
        self.show(right=Text("  ").join(self._hints(always=True)))

    def left(self, room: int) -> Text:
        hints = self._hints(always=False)
        while sum(hint.cell_len + 2 for hint in hints) > room + 1 and hints:
            hints.pop()
        return Text("  ").join(hints)

    def _hints(self, *, always: bool) -> list[Text]:
        first_keys: dict[str, Binding] = {}
        for _, binding, enabled, _ in sorted(self.screen.active_bindings.values(), key=_rank):
            if binding.show and enabled and (binding.id in ("help", "quit")) == always:
                first_keys.setdefault(binding.description, binding)
        return [
            Text.assemble((self.app.get_key_display(binding), f"bold {ACCENT}"), " ", words)
            for words, binding in first_keys.items()
        ]


def _rank(active: ActiveBinding) -> tuple[bool, bool]:
    """What is special to the place comes before what works in every pane."""
    return isinstance(active.node, App), active.binding.action == "filter"
