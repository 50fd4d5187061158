"""A table whose rows are marked with Space."""

from collections.abc import Callable, Sequence

from rich.text import Text
from textual.binding import Binding
from textual.message import Message

from tauglich.tui.dashboard.widgets.columns import Column, Row
from tauglich.tui.dashboard.widgets.table import RowTable
from tauglich.tui.display.marks import ACCENT, QUIET


class Checklist(RowTable[Row]):
    BINDINGS = [
        Binding("space,enter", "select", "Mark", id="mark"),
        Binding("A", "mark_all", "Mark all or none", show=False, id="mark_all"),
    ]

    class Changed(Message):
        """Other rows are marked now."""

    def __init__(
        self, columns: Sequence[Column[Row]], name: Callable[[Row], str], title: str, id: str
    ) -> None:
        box: Column[Row] = Column("", self._box, width=3)
        super().__init__([box, *columns], name, title=title, empty="Loading…", id=id)
        self.marked: list[str] = []
        self._name_of = name
        self._heading = title

    def _box(self, row: Row) -> Text:
        marked = self._name_of(row) in self.marked
        return Text("[x]", f"bold {ACCENT}") if marked else Text("[ ]", QUIET)

    def mark(self, names: Sequence[str]) -> None:
        self.marked = list(dict.fromkeys(names))
        self.forget()
        self.redraw()
        self.set_title(f"{self._heading} · {len(self.marked)} marked")
        self.post_message(self.Changed())

    def action_select(self) -> None:
        if self.current is not None:
            self._toggle([self._name_of(self.current)])

    def action_mark_all(self) -> None:
        self._toggle([self._name_of(row) for row in self.rows])

    def _toggle(self, names: list[str]) -> None:
        if set(names) <= set(self.marked):
            self.mark([name for name in self.marked if name not in names])
        else:
            self.mark([*self.marked, *names])
