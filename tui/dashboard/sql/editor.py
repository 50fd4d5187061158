"""The editor for a query."""

from rich.style import Style
from textual.binding import Binding
from textual.widgets.text_area import TextAreaTheme

from tauglich.engine.text import printable
from tauglich.tui.dashboard.widgets.text_editor import TextEditor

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


class SqlEditor(TextEditor):
    BINDINGS = [Binding("escape", "app.focus_next", "Leave editor", id="sql.leave")]

    def __init__(self) -> None:
        super().__init__("editor", "SELECT * FROM attempts WHERE verdict = 'fail'", "sql")
        styles = {name: Style.parse(style) for name, style in _SYNTAX.items()}
        self.register_theme(TextAreaTheme("sql", syntax_styles=styles))
        self.theme = "sql"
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
