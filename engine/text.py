"""Foreign text (from models, tools and users) made fit for a terminal or one line."""

import re
from collections.abc import Sequence

# C0 and C1 controls except tab and newline, line separators, bidi overrides and lone surrogates.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)


def printable(text: str) -> str:
    """The text with every character that could steer a terminal spelt out, as in `\\x1b`."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def whole_characters(text: str) -> str:
    """Join the surrogate pairs that a stream split in two, and replace lone halves."""
    if text.isascii():
        return text
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def excerpt(text: str, limit: int = 120) -> str:
    """One printable line of at most `limit` characters."""
    head = text[: limit * 8]
    line = printable(" ".join(head.split()))
    return line if len(line) <= limit and len(head) == len(text) else line[: limit - 1] + "…"


def abridged(text: str, limit: int | None) -> str:
    """Both ends of a text that is longer than `limit` characters, or than a tenth as many lines."""
    if limit is None:
        return text
    head = "\n".join(text[: limit // 2].split("\n")[: limit // 20])
    tail = "\n".join(text[-limit // 2 :].split("\n")[-limit // 20 :])
    left_out = len(text) - len(head) - len(tail)
    if left_out <= 100:
        return text
    return f"{head}\n[… {left_out:,} characters left out; `tauglich show` prints them …]\n{tail}"


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """`1 step`, `2 steps`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def first_few(names: Sequence[str], most: int) -> str:
    """`a, b and 3 more`."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
