"""Foreign text as rich `Text`, in which neither markup nor control characters have any effect."""

from rich.cells import cell_len, set_cell_size
from rich.text import Span, Text

from tauglich.engine.text import excerpt, printable


def safe(text: str, style: str = "") -> Text:
    return _styled(printable(text).expandtabs(4), style)


def safe_line(text: str, style: str = "", limit: int = 400) -> Text:
    return _styled(excerpt(text, limit), style)


def _styled(text: str, style: str) -> Text:
    """The style is a span, so that it does not spread to what is appended."""
    return Text(text, spans=[Span(0, len(text), style)] if style and text else None)


def indented(text: str | Text, style: str = "", by: int = 2) -> list[Text]:
    """The text's lines, set in so that none of them can pass for a heading of ours."""
    margin = " " * by
    if isinstance(text, Text):
        return [Text.assemble(margin, line) for line in text.split("\n", allow_blank=True)]
    return [Text(margin + line, style) for line in safe(text).plain.split("\n")]


def heading(text: str) -> Text:
    return safe_line(text, "bold")


def fit(text: Text, width: int, *, right: bool = False, middle: bool = False) -> Text:
    """A copy of exactly `width` cells. `middle` keeps both ends, which tell long names apart."""
    if width <= 0:
        return Text()
    if middle and text.cell_len > width > 8:
        last_part = cell_len(text.plain[text.plain.rfind("/") :])
        room = max(width * 2 // 3, last_part if last_part < width else 0)
        tail = text[-room:]
        while tail.cell_len > room:
            tail = tail[1:]
        return Text.assemble(fit(text, width - tail.cell_len), tail)
    if text.cell_len > width:
        kept = set_cell_size(text.plain[: width * 4], width - 1)
        text = Text.assemble(text[: len(kept.rstrip())], "…")
    padding = " " * (width - cell_len(text.plain))
    return Text.assemble(padding, text) if right else Text.assemble(text, padding)
