"""The lists beside the editor: views, examples and recent queries."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.text import Text

from tauglich.engine.store import sql_files
from tauglich.tui.dashboard.sql.examples import EXAMPLES
from tauglich.tui.dashboard.widgets.columns import Column
from tauglich.tui.dashboard.widgets.table import RowTable
from tauglich.tui.display.marks import ACCENT
from tauglich.tui.display.safe import safe


class Item(NamedTuple):
    label: str
    query: str
    view: sql_files.View | None = None

    @property
    def searched(self) -> str:
        return " ".join([self.label, self.query, *(self.view.columns if self.view else ())])

    def preview(self, *, wide: bool) -> list[Text]:
        if self.view is None:
            return [safe(self.query)]
        lines = [safe(self.view.description), Text()]
        width = max(map(len, self.view.columns)) if wide else 0
        for column, about in self.view.columns.items():
            lines.append(Text.assemble((column.ljust(width), f"bold {ACCENT}"), "  ", about))
        return lines


class SideList(RowTable[Item]):
    def __init__(self, title: str, empty: str = "") -> None:
        super().__init__(
            [Column("", lambda item: item.label, flex=1)],
            key=lambda item: item.query,
            title=title,
            empty=empty,
            search=lambda item: item.searched,
            id=title.lower(),
        )


def view_items() -> Sequence[Item]:
    return [Item(view.name, f"SELECT * FROM {view.name}", view) for view in sql_files.views()]


def example_items() -> Sequence[Item]:
    return [Item(title, query.strip()) for title, query in EXAMPLES.items()]


def recent_items(queries: Iterable[str]) -> Sequence[Item]:
    return [Item(query, query) for query in queries]
