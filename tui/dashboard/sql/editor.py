"""The editor for a query."""

from rich.style import Style
from textual import events
from textual.binding import Binding
from textual.widgets import TextArea
from textual.widgets.text_area import TextAreaTheme

from tauglich.engine.text import printable

# In the terminal's named colours, which every theme maps to shades that it can show.
_SYNTAX = {
    "keyword": "bold blue",
    "keyword.operator": "bold blue",
    "conditional": "bold blue",
    "attribute": "blue",
    "type.builtin": "blue",
    "function.call": "magenta",
    "type": "cyan",
    "string": "green",
    "number": "yellow",
    "float": "yellow",
    "boolean": "yellow",
    "comment": "dim italic",
}


class SqlEditor(TextArea):
    ALLOW_MAXIMIZE = False
    BINDINGS = [Binding("escape", "app.focus_next", "Leave editor", id="sql.leave")]

    def __init__(self) -> None:
        super().__init__(
            language="sql",
            placeholder="SELECT * FROM attempts WHERE verdict = 'fail'",
            highlight_cursor_line=False,
            id="editor",
            classes="pane",
        )
        styles = {name: Style.parse(style) for name, style in _SYNTAX.items()}
        self.register_theme(TextAreaTheme("sql", syntax_styles=styles))
        self.theme = "sql"
        self.cursor_blink = False
        self.border_title = "Query"

    @property
    def statement(self) -> str:
        """The selection if there is one, and else all."""
        return (self.selected_text.strip() or self.text).strip()

    def put(self, query: str) -> None:
        """Replace the text, in a way that Ctrl+Z undoes."""
        self.history.checkpoint()
        self.replace(printable(query), (0, 0), self.document.end)
        self.move_cursor(self.document.end)

    def on_paste(self, event: events.Paste) -> None:
        event.text = printable(event.text.replace("\r\n", "\n").replace("\r", "\n"))
