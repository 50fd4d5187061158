"""Finds a quote in an answer: whitespace, quote marks, Markdown, ellipses and case aside."""

import re
import unicodedata

Span = tuple[int, int]

_ELLIPSIS = re.compile(r"[\[(]?(?:\.{3,}|…|\. \. \.)[\])]?")
_IGNORED = frozenset("\"'„“”‚‘’«»‹›´`*_~#>|[]\\•\u00ad\u200b\ufe0f")
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−", "-"))
# A dash that stands alone is a bullet or a table's rule. One that touches a word belongs to it.
_BULLETS = r"(?<![^\s|:])[-+‐‑‒–—−]+(?![^\s|:])"
# A quote across list items may come with their numbers, or without them and a link's address.
_LAYOUTS = (
    re.compile(_BULLETS),
    re.compile(rf"{_BULLETS}|^[ \t]*\d{{1,2}}[.)](?=\s)|(?<=\])\([^\s()]*\)", re.MULTILINE),
)


def quote_spans(answer: str, quote: str) -> list[Span]:
    """Where each part of the quote stands in the answer. Empty if the quote does not occur."""
    for layout in _LAYOUTS:
        bare_parts = (_bare(part, layout)[0].strip(".,;:") for part in _ELLIPSIS.split(quote))
        if spans := _locate([part for part in bare_parts if part], answer, layout):
            return spans
    return []


def _locate(parts: list[str], answer: str, layout: re.Pattern[str]) -> list[Span]:
    text, offsets = _bare(answer, layout)
    spans, cursor = [], 0
    for part in parts:
        while (found := text.find(part, cursor)) >= 0:
            span = offsets[found], offsets[found + len(part) - 1] + 1
            if not any(_splits_a_number(answer, edge) for edge in span):
                break
            cursor = found + 1
        else:
            return []
        spans.append(span)
        cursor = found + len(part)
    return spans


def _splits_a_number(text: str, edge: int) -> bool:
    """An answer that says 122 does not say 22."""
    return 0 < edge < len(text) and text[edge - 1 : edge + 1].isdecimal()


def _bare(text: str, layout: re.Pattern[str]) -> tuple[str, list[int]]:
    """The characters that count, and the offset in `text` that each one came from."""
    spaced = layout.sub(lambda found: " " * len(found[0]), text).translate(_DASHES)
    characters, offsets = [], []
    for offset, character in enumerate(spaced):
        if character in _IGNORED or character.isspace():
            continue
        for folded in unicodedata.normalize("NFKD", character).casefold():
            characters.append(folded)
            offsets.append(offset)
    return "".join(characters), offsets
