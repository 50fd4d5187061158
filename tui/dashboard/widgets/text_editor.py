"""A framed editor into which no control character gets."""

from textual import events
from textual.widgets import TextArea

from tauglich.engine.text import printable


class TextEditor(TextArea):
    ALLOW_MAXIMIZE = False

    def __init__(self, id: str, placeholder: str, language: str | None = None) -> None:
        super().__init__(
            language=language,
            placeholder=placeholder,
            highlight_cursor_line=False,
            id=id,
            classes="pane",
        )
        self.cursor_blink = False

    def on_paste(self, event: events.Paste) -> None:
        event.text = printable(event.text.replace("\r\n", "\n").replace("\r", "\n"))
