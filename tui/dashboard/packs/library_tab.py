"""The packs as their files are now, and each of their prompts."""

from pathlib import Path
from typing import NamedTuple

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.message import Message

from tauglich.engine.errors import FileError, InputError
from tauglich.engine.packs.catalog import PackCatalog
from tauglich.engine.packs.loading import PackFile
from tauglich.engine.packs.schema import Prompt
from tauglich.tui.dashboard.packs.results import PackResults, PackTab
from tauglich.tui.dashboard.widgets.columns import Column
from tauglich.tui.dashboard.widgets.table import RowTable
from tauglich.tui.dashboard.widgets.text_pane import TextPane
from tauglich.tui.display.marks import BAD, DOUBT
from tauglich.tui.display.packs import pack_lines, prompt_lines
from tauglich.tui.display.safe import safe


class _ListedPack(NamedTuple):
    name: str
    found: PackFile | InputError

    @property
    def title(self) -> str | Text:
        return self.found.pack.title if isinstance(self.found, PackFile) else Text("✗ broken", BAD)


def _read_packs(catalog: PackCatalog) -> list[_ListedPack]:
    packs = []
    for name in catalog.names():
        try:
            packs.append(_ListedPack(name, catalog.get(name)))
        except InputError as error:
            packs.append(_ListedPack(name, error))
    return packs


class LibraryTab(PackTab):
    BINDINGS = [Binding("e", "edit", "Edit", id="edit")]

    class Chosen(Message):
        def __init__(self, pack: str) -> None:
            super().__init__()
            self.pack = pack

    def __init__(self) -> None:
        super().__init__()
        self._packs = RowTable[_ListedPack](
            [Column("", lambda row: row.name), Column("", lambda row: row.title, flex=1)],
            key=lambda row: row.name,
            title="Packs",
            id="packs",
        )
        self._prompts = RowTable[Prompt](
            [
                Column("", lambda prompt: prompt.id),
                Column("", lambda prompt: prompt.title or prompt.prompt, flex=1),
                Column("", self._scope_mark),
            ],
            key=lambda prompt: prompt.id,
            title="Prompts",
            search=lambda prompt: f"{prompt.id} {prompt.title} {prompt.prompt}",
            id="prompts",
        )
        self._viewer = TextPane(id="viewer")
        self._on_prompt = False
        self._viewed: object = None

    def compose(self) -> ComposeResult:
        yield Vertical(self._packs, self._prompts, id="lists")
        yield self._viewer

    def on_show(self) -> None:
        self._load()

    def _load(self) -> None:
        self.in_thread(lambda: _read_packs(PackCatalog(self.dashboard.config)), self._list)

    def _list(self, packs: list[_ListedPack]) -> None:
        self._packs.set_rows(packs)
        self._packs.move_to(self.board.scope.pack)

    def show(self, board: PackResults) -> None:
        if board.scope.pack != self.board.scope.pack:
            self._packs.move_to(board.scope.pack)
        super().show(board)

    @property
    def _file(self) -> PackFile | None:
        listed = self._packs.current
        return listed.found if listed and isinstance(listed.found, PackFile) else None

    def _scope_mark(self, prompt: Prompt) -> Text:
        fatal = self._file and prompt.red_flags and self._file.pack.knocks_out(prompt)
        return Text("K.-o." if fatal else "", DOUBT)

    @on(RowTable.Highlighted, "#packs")
    def _pack_moved(self) -> None:
        self._prompts.set_rows(self._file.pack.prompts if self._file else [])
        self._view()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget is not self._viewer:
            self._on_prompt = event.widget is self._prompts
            self._view()

    @on(RowTable.Highlighted, "#prompts")
    def _view(self) -> None:
        if (listed := self._packs.current) is None:
            return
        prompt = self._prompts.current if self._on_prompt else None
        if isinstance(listed.found, InputError):
            lines = [safe(str(listed.found))]
        else:
            lines = prompt_lines(listed.found.pack, prompt) if prompt else pack_lines(listed.found)
        title = f"{listed.name}:{prompt.id}" if prompt else listed.name
        self._viewer.set_title(title)
        self._viewer.show(lines, keep=title == self._viewed)
        self._viewed = title

    @on(RowTable.Selected, "#packs")
    def _open_results(self, event: RowTable.Selected) -> None:
        self.post_message(self.Chosen(event.row.name))

    @on(RowTable.Selected, "#prompts")
    def _read_prompt(self) -> None:
        self._viewer.focus()

    def action_edit(self) -> None:
        if place := self._place():
            self.dashboard.edit(*place)
            self._load()

    def _place(self) -> tuple[Path, int] | None:
        found = self._packs.current.found if self._packs.current else None
        if isinstance(found, FileError):
            return Path(found.problems[0].file), found.problems[0].line or 1
        if isinstance(found, PackFile):
            prompt = self._prompts.current if self._on_prompt else None
            return found.path, found.lines[prompt.id] if prompt else 1
        return None
