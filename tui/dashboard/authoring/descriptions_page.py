"""Edits the texts by which a tool explains itself, and runs the attempts again on them."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding

from tauglich.engine.config.load import load_config
from tauglich.engine.config.settings import CONFIG_NAME
from tauglich.engine.errors import InputError
from tauglich.engine.records import AGENT_VARIANT, PLAIN_VARIANT, Attempt
from tauglich.engine.text import printable
from tauglich.engine.wording import TextPlace
from tauglich.tui.dashboard.node import DashboardNode
from tauglich.tui.dashboard.screens import LOOP, Page
from tauglich.tui.dashboard.widgets.table import Column, RowTable
from tauglich.tui.dashboard.widgets.text_editor import TextEditor
from tauglich.tui.dashboard.widgets.text_pane import TextPane
from tauglich.tui.display.marks import ACCENT, BAD, QUIET, joined
from tauglich.tui.display.safe import indented, safe_line

if TYPE_CHECKING:
    from tauglich.engine.authoring.descriptions import Descriptions

# What could not be written waits here, by file, tool and variant, also while its page is closed.
_unsaved: dict[tuple[object, ...], dict[TextPlace, str]] = {}


def describe(node: DashboardNode, attempt_ids: Sequence[str]) -> None:
    """The attempts are at one tool, and are those to run again."""

    def show(attempts: list[Attempt]) -> None:
        if attempts and attempts[0].kind == "trial":
            node.app.push_screen(DescriptionsPage(attempts))
        else:
            node.dashboard.tell("This takes a finished attempt at a trial. n starts a run.")

    node.read(lambda history: history.brief_attempts(attempt_ids), show)


class _Places(RowTable[TextPlace]):
    BINDINGS = [Binding("enter", "select", "Edit", id="open")]


class _Editor(TextEditor):
    BINDINGS = [Binding("escape,ctrl+s", "app.focus_previous", "Save", id="descriptions.save")]


class DescriptionsPage(Page):
    HELP = """
    These are the texts that a model gets: of each function, of its parameters, and the tool's
    instructions. Enter edits one, and Esc saves it in tauglich.yaml, as a variant of the tool. The
    plain tool stays as it is, so the two can be compared.

    r runs the attempts again under that variant. v goes to another variant, or a new one; with
    `none`, the texts go into the tool's own entry.
    """
    BINDINGS = [
        Binding("r", "rerun", "Re-run", id="rerun", tooltip="Run the attempts on these texts"),
        Binding("u", "restore", "Undo", id="descriptions.restore", tooltip="Take the edit out"),
        Binding("v", "variant", "Variant", id="variant", tooltip="Edit another variant"),
        Binding("e", "edit", "File", id="edit", tooltip="Open tauglich.yaml in $EDITOR"),
    ]

    def __init__(self, attempts: Sequence[Attempt]) -> None:
        super().__init__("Descriptions", attempts[0].suite, name=LOOP)
        self._attempts = attempts
        self._known: Descriptions | None = None
        self._variants: list[str] = []
        self._drafts: dict[TextPlace, str] = {}
        self._in_editor: tuple[TextPlace, str] | None = None  # With the text as it was put there.
        columns: list[Column[TextPlace]] = [
            Column("of", _name),
            Column("edit", self._state),
            Column("text", lambda place: safe_line(self._text(place), QUIET), width=10, flex=1),
        ]
        self.places = _Places(columns, lambda place: place, empty="Asking the tool…", id="places")
        self.editor = _Editor("description", "It has no text yet.")
        self._trouble = TextPane(id="trouble")
        self._trouble.display = self.editor.display = False

    def body(self) -> ComposeResult:
        yield from (self.places, self.editor, self._trouble)

    def on_mount(self) -> None:
        self._load(None)

    def _load(self, variant: str | None) -> None:
        work = partial(_read, self._attempts[0], variant)
        self.in_thread(work, self._show, partial(self._complain, "The texts cannot be read"))

    def _show(self, found: tuple["Descriptions", list[str]]) -> None:
        self._save()
        known, self._variants = found
        is_first, self._known = self._known is None, known
        self._drafts = _unsaved.setdefault(known[:3], {})
        self._trouble.display, self.editor.display, self._in_editor = False, True, None
        self.set_path("Descriptions", known.tool)
        is_plain = known.variant == PLAIN_VARIANT
        where = "the tool's own entry" if is_plain else f"the variant {known.variant}"
        self.places.set_title(f"Edits go into {where}")
        self.places.set_rows(list(known.texts))
        if is_first:
            self.places.move_to(_suspect(self._attempts[0], known))
        self._fill_editor()
        self.refresh_bindings()

    def _complain(self, title: str, message: str) -> None:
        self._trouble.set_title(title)
        self._trouble.show(indented(message, BAD, by=0))
        self._trouble.display = True
        self.places.empty = "e opens tauglich.yaml."
        self.places.redraw()

    def _text(self, place: TextPlace) -> str:
        return self._drafts.get(place, self._known.texts[place] if self._known else "")

    def _state(self, place: TextPlace) -> Text:
        if place in self._drafts:
            return Text("not saved", BAD)
        unedited = self._known.unedited[place] if self._known else ""
        if (text := self._text(place)) == unedited:
            return Text()
        return Text(f"{len(text) - len(unedited):+,} chars", ACCENT)

    def on_row_table_highlighted(self) -> None:
        if self._in_editor and self._in_editor[0] != self.places.current:
            self._save()
            self._fill_editor()

    def _fill_editor(self) -> None:
        if (place := self.places.current) is not None:
            self.editor.load_text(printable(self._text(place)))
            self.editor.border_title = joined(str(place))
            self._in_editor = place, self.editor.text

    def on_row_table_selected(self) -> None:
        self.editor.move_cursor(self.editor.document.end)
        self.set_focus(self.editor)

    def on_descendant_blur(self, event: events.DescendantBlur) -> None:
        if event.widget is self.editor:
            self._save()

    def on_unmount(self) -> None:
        self._take_draft()
        self._write_drafts()

    def _save(self) -> bool:
        """Whether the file now has every text."""
        self._take_draft()
        if not self._drafts:
            return True
        self._trouble.display = False
        if trouble := self._write_drafts():
            self._complain("Not saved, but kept here until you quit", trouble)
        self.places.set_rows(list(self._known.texts if self._known else ()))
        return not trouble

    def _take_draft(self) -> None:
        if self._in_editor and self.editor.text != self._in_editor[1]:
            place = self._in_editor[0]
            self._drafts[place] = self.editor.text
            self._in_editor = place, self.editor.text

    def _write_drafts(self) -> str | None:
        if self._known is None:
            return None
        from tauglich.engine.authoring.descriptions import save_description

        troubles = []
        for place in [place for place in self._drafts if place in self._known.texts]:
            try:
                save_description(self._known, place, self._drafts[place])
            except InputError as error:
                troubles.append(str(error))
            else:
                del self._drafts[place]
        return "\n".join(dict.fromkeys(troubles)) or None

    def action_restore(self) -> None:
        known, place = self._known, self.places.current
        if known is None or place is None or self._text(place) == known.unedited[place]:
            self.dashboard.tell("This text is not edited.")
            return

        def restore() -> None:
            self._drafts[place] = known.unedited[place]
            self._save()
            self._fill_editor()

        detail = known.unedited[place] or "It had no text."
        self.dashboard.confirm(f"Take your edit of {place} out?", detail, then=restore)

    def action_variant(self) -> None:
        def chosen(name: str) -> None:
            if name.strip():
                self._load(name.strip())

        label = "Variant (a new name, or none for the tool itself):"
        self.dashboard.ask(label, chosen, suggestions=self._variants)

    def action_edit(self) -> None:
        known, config = self._known, self.dashboard.config
        line = config.document.line(*known.entry) if known and config.document else 1
        self.dashboard.edit(known.file if known else config.path or CONFIG_NAME, line)
        self._load(known.variant if known else None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self._known is not None if action in ("rerun", "restore") else True

    def action_rerun(self) -> None:
        if (known := self._known) is None or not self._save():
            return
        is_own = known.variant in (PLAIN_VARIANT, *self._variants)
        if known.texts == known.unedited and not is_own:
            self.dashboard.tell("Nothing is edited yet. Enter edits the text under the cursor.")
            return
        ran_as = self._attempts[0].variant
        is_agents = known.variant == PLAIN_VARIANT and ran_as.startswith(AGENT_VARIANT)
        ids = [attempt.attempt_id for attempt in self._attempts]
        self.dashboard.rerun(ids, ran_as if is_agents else known.variant)


def _read(attempt: Attempt, variant: str | None) -> tuple["Descriptions", list[str]]:
    """With the tool's variants in the configuration."""
    # Heavy, so not on the UI's thread.
    from tauglich.engine.authoring.descriptions import read_descriptions, variant_to_edit

    config, tool = load_config(), attempt.suite
    known = read_descriptions(
        config, tool, variant or variant_to_edit(config, tool, attempt.variant)
    )
    return known, list(config.tools[tool].variants if tool in config.tools else ())


def _suspect(attempt: Attempt, known: "Descriptions") -> TextPlace | None:
    """The function of the first call that failed, or else of the last call."""
    calls = [call for call in attempt.calls if TextPlace(call.tool) in known.texts]
    telling = [call for call in calls if not call.ok] or calls[-1:]
    return TextPlace(telling[0].tool) if telling else None


def _name(place: TextPlace) -> Text:
    if place.parameter:
        return Text.assemble("  ", safe_line(place.parameter, limit=30))
    return safe_line(str(place), "bold" if place.function else "italic", limit=32)
