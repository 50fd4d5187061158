"""A view with several tabs, of which only the visible one is built and kept current."""

from collections.abc import Callable, Mapping

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding

from tauglich.tui.dashboard.screens import View
from tauglich.tui.dashboard.widgets.bars import Bar
from tauglich.tui.display.marks import ACCENT, QUIET

_GAP = "  "


class TabbedView(View):
    BINDINGS = [
        Binding("t", "turn_tab(1)", "Next tab", show=False, id="next_tab"),
        Binding("T", "turn_tab(-1)", "Previous tab", show=False, id="previous_tab"),
    ]

    def __init__(self, makers: Mapping[str, Callable[[], View]]) -> None:
        super().__init__()
        self.tab_name = next(iter(makers))
        self.bar = Bar(id="tabs")
        self._makers = makers
        self._tabs = {self.tab_name: makers[self.tab_name]()}

    @property
    def tab(self) -> View:
        return self._tabs[self.tab_name]

    def compose(self) -> ComposeResult:
        yield self.bar
        yield self.tab

    def on_mount(self) -> None:
        self._label()

    def reload(self) -> None:
        self.tab.reload()

    def tick(self) -> None:
        self.tab.tick()

    async def show_tab(self, name: str) -> None:
        if name not in self._tabs:
            tab = self._makers[name]()
            tab.display = False
            await self.mount(tab)
            self._tabs[name] = tab
        if self.screen.maximized:
            self.screen.minimize()
        old, self.tab_name = self.tab, name
        old.display, self.tab.display = False, True
        if self.display:
            self.screen.set_focus(self.tab.query("Pane").first())
        self._label()
        self.reload()

    async def action_turn_tab(self, by: int) -> None:
        names = list(self._makers)
        await self.show_tab(names[(names.index(self.tab_name) + by) % len(names)])

    def _label(self) -> None:
        labels = [
            Text.assemble((name, f"bold underline {ACCENT}" if name == self.tab_name else QUIET))
            for name in self._makers
        ]
        self.bar.show(Text.assemble(("t ", f"bold {ACCENT}"), Text(_GAP).join(labels)))

    async def on_click(self, event: events.Click) -> None:
        end = len(_GAP)
        for name in self._makers if event.widget is self.bar else ():
            end += len(name + _GAP)
            if event.x < end:
                await self.show_tab(name)
                return
