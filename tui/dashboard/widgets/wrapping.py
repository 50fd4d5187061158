"""Word wrap that yields offsets, so that styled rows are cut out only when they are in view."""

import re
from typing import NamedTuple

from rich.cells import cell_len, get_character_cell_size

# Following rows hang under the text: past the indent, and past a bullet or a verdict's mark.
_HANG = re.compile(r" *(?:[^\w\s]\*? +)?")


class Piece(NamedTuple):
    start: int
    end: int
    margin: int


def wrap(line: str, width: int) -> list[Piece]:
    """The rows of one line, none wider than `width` cells."""
    if len(line) <= width and cell_len(line) <= width:
        return [Piece(0, len(line), 0)]
    lead = _HANG.match(line)
    hang = min(lead.end() if lead else 0, width // 3)
    pieces: list[Piece] = []
    start = margin = 0
    while start < len(line):
        end = start + _fitting(line[start : start + width - margin], width - margin)
        space = line.rfind(" ", start + (end - start) // 2 + 1, end + 1) if end < len(line) else -1
        pieces.append(Piece(start, end if space < 0 else space, margin))
        start, margin = end if space < 0 else space + 1, hang
    return pieces


def _fitting(text: str, width: int) -> int:
    """How many of the characters fit: at least one, so that wrapping always ends."""
    if text.isascii():
        return max(1, len(text))
    used = 0
    for index, character in enumerate(text):
        used += get_character_cell_size(character)
        if used > width:
            return max(1, index)
    return len(text)
