"""The home screen with its views, each behind a digit, and the pages that Enter opens."""

from importlib import import_module
from typing import Any

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widget import Widget

from tauglich.tui.dashboard.node import DashboardNode
from tauglich.tui.dashboard.view_list import VIEWS
from tauglich.tui.dashboard.widgets.bars import Bar, KeyBar, TabBar
from tauglich.tui.display.marks import joined

WIDE_COLUMNS = 120
# The name of the pages on which a tool is improved. A re-run takes the place of those on top.
LOOP = "loop"
DESCRIBE = Binding(
    "E", "describe", "Describe", id="describe", tooltip="Edit the tool's descriptions"
)


class SideBySide(Horizontal):
    BLANK = True  # Its panes cover it, and Textual would still draw it line by line.


class View(DashboardNode, Vertical):
    BLANK = True

    def reload(self) -> None:
        """Read the history anew. Called when shown, and on a change while visible."""

    def tick(self) -> None:
        """Called a few times a second while visible, for what streams."""


class FullScreen(DashboardNode, Screen[None]):
    """A full screen, which is kept current only while it can be seen."""

    ALLOW_IN_MAXIMIZED_VIEW = "KeyBar, Prompt, #top"
    BLANK = True

    def reload(self) -> None:
        """Read the history anew. Called when shown, and on a change while visible."""

    def tick(self) -> None:
        """Called a few times a second while visible, for what streams."""

    def about(self) -> tuple[str, str]:
        """The title and the text of its help."""
        raise NotImplementedError

    def on_compose(self) -> None:
        """Textual sets this class only after a first frame in the wrong layout."""
        self.add_class("-wide" if self.app.size.width >= WIDE_COLUMNS else "-narrow")

    def update_live(self) -> None:
        if self.is_mounted:
            self.query_one("#top", Bar).show(right=self.dashboard.status_note())
            self.tick()

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # They are current, and applying them again delays the frame.
        self.update_live()
        self.reload()


def top_screen(app: App[Any]) -> FullScreen:
    """The topmost screen that is no dialog."""
    return next(screen for screen in app.screen_stack[::-1] if isinstance(screen, FullScreen))


def _create_view(name: str) -> View:
    source = next(spec.source for spec in VIEWS if spec.name == name)
    module, _, class_name = source.partition(":")
    view: View = getattr(import_module(f"{__package__}.{module}"), class_name)()
    return view


class Page(FullScreen):
    BINDINGS = [Binding("escape", "back", "Back", id="back")]

    def __init__(self, *path: str | Text, name: str | None = None) -> None:
        super().__init__(name)
        self._path = path
        self._top = Bar(joined(*path, between=" › "), id="top")

    def compose(self) -> ComposeResult:
        yield self._top
        yield from self.body()
        yield KeyBar()

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def set_path(self, *path: str | Text) -> None:
        self._path = path
        self._top.show(joined(*path, between=" › "))

    def about(self) -> tuple[str, str]:
        return joined(*self._path, between=" › ").plain, self.HELP or ""

    def action_back(self) -> None:
        self.app.pop_screen()


class HomeScreen(FullScreen):
    """The bottom screen, which shows one view at a time."""

    AUTO_FOCUS = ""

    def __init__(self, view_name: str) -> None:
        super().__init__()
        self.view_name = view_name
        self._views: dict[str, View] = {}
        self._focus_in: dict[str, Widget | None] = {}

    def compose(self) -> ComposeResult:
        yield TabBar(id="top")
        yield KeyBar()

    async def on_mount(self) -> None:
        await self._show(self.view_name)

    @property
    def view(self) -> View | None:
        return self._views.get(self.view_name)

    def go_to(self, name: str) -> None:
        if self.maximized:
            self.minimize()
        if self.focused is not None:
            self._focus_in[self.view_name] = self.focused
            self.set_focus(None)
        self.call_later(self._show, name)

    async def _show(self, name: str) -> None:
        if (old := self.view) is not None:
            old.display = False
        self.view_name = name
        self.query_one(TabBar).activate(name)
        if name not in self._views:
            view = _create_view(name)
            await self.mount(view)
            self._views[name] = view
        view = self._views[name]
        view.display = True
        self.set_focus(self._focus_in.get(name) or next(iter(self.focus_chain), None))
        view.reload()

    def reload(self) -> None:
        if self.view is not None:
            self.view.reload()

    def tick(self) -> None:
        if self.view is not None:
            self.view.tick()

    def about(self) -> tuple[str, str]:
        return self.view_name, (self.view and self.view.HELP) or ""
