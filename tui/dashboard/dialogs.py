"""Small questions: a choice by one key, and a line of text."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.suggester import SuggestFromList
from textual.widget import Widget
from textual.widgets import Input, Static

from tauglich.tui.display.marks import ACCENT
from tauglich.tui.display.safe import safe, safe_line

_LONGEST_DETAIL = 4000


class Choice(NamedTuple):
    key: str
    label: str
    then: Callable[[], object]


class Question(ModalScreen[None]):
    """Enter takes no choice, so that a key pressed twice never spends money."""

    BINDINGS = [Binding("escape,n", "dismiss", "Cancel")]

    def __init__(
        self,
        question: str,
        detail: str | Text,
        choices: Sequence[Choice],
        name: str | None = None,
        cancelled: Callable[[], object] | None = None,
    ) -> None:
        super().__init__(name)
        self._question = safe_line(question, "bold")
        self._detail = safe(detail[:_LONGEST_DETAIL]) if isinstance(detail, str) else detail
        self._choices = choices
        self._cancelled = cancelled

    def compose(self) -> ComposeResult:
        keys = [(choice.key, choice.label) for choice in self._choices] + [("esc", "Cancel")]
        hints = [Text.assemble((key, f"bold {ACCENT}"), " ", safe_line(to)) for key, to in keys]
        with Vertical(classes="dialog"):
            yield Static(self._question)
            if self._detail:
                yield VerticalScroll(Static(self._detail), classes="dialog-detail")
            yield Static(Text("   ").join(hints), classes="dialog-keys")

    def on_mount(self) -> None:
        self.app.clear_notifications()  # They would cover the question.

    def on_unmount(self) -> None:
        if self._cancelled:
            self._cancelled()

    def on_key(self, event: events.Key) -> None:
        for choice in self._choices:
            if event.key == choice.key and self.is_active:
                event.stop()
                self._cancelled = None
                self.dismiss()
                self.app.call_later(choice.then)


class Prompt(Horizontal):
    """One line over the key bar. As a screen, it would redraw all behind it on every change."""

    BINDINGS = [Binding("escape", "cancel", "Cancel")]

    def __init__(
        self,
        label: str,
        then: Callable[[str], object],
        value: str,
        as_typed: bool,
        suggestions: Sequence[str],
    ) -> None:
        super().__init__()
        self._label = label
        self._then = then
        self._as_typed = as_typed
        suggester = SuggestFromList(suggestions, case_sensitive=False) if suggestions else None
        self._input = Input(value, compact=True, select_on_focus=False, suggester=suggester)
        self._input.cursor_blink = False
        self._asker = self.app.focused

    def compose(self) -> ComposeResult:
        yield Static(safe_line(self._label, f"bold {ACCENT}"))
        yield self._input

    def on_mount(self) -> None:
        self.screen.set_focus(self._input)

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        if self._as_typed and self.display:
            self._then(event.value)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self.close()
        self.app.call_later(self._then, event.value)

    def on_input_blurred(self) -> None:
        if self.display and self.screen.focused is not self._input and self.app.app_focus:
            self.close()

    def action_cancel(self) -> None:
        self.close()
        if self._as_typed:
            self._then("")

    def close(self) -> None:
        if self.screen.focused is self._input:
            self.screen.set_focus(self._asker)
        self.display = False
        self.remove()


def close_prompt(screen: Widget) -> None:
    for prompt in screen.query_children(Prompt):
        prompt.close()
