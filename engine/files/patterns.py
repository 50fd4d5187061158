"""Users' regular expressions: checked when a file is loaded, and unable to hang a run."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated

from pydantic import AfterValidator

from tauglich.engine.errors import TauglichError
from tauglich.engine.limits import MAX_PATTERN_REPEATS, PATTERN_SECONDS
from tauglich.engine.text import excerpt

if TYPE_CHECKING:
    import regex

_PARTS = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{\s*(\d+)[\s,\d]*\}|.", re.DOTALL)


class PatternTimeout(TauglichError):
    """A pattern neither matched nor failed in time, so the check has no result."""

    def __init__(self, pattern: str) -> None:
        super().__init__(
            f"The pattern {excerpt(pattern, 60)} ran for more than {PATTERN_SECONDS:g} s. "
            "Simplify it: look for a repeat inside a repeat, such as (a+)+."
        )


def check_pattern(pattern: str) -> str:
    """Return the pattern, or raise a `ValueError` that says what is wrong with it."""
    import regex

    if "\b" in pattern:
        raise ValueError("Between double quotes \\b is a backspace. Use single quotes.")
    if _unrolled_size(pattern) > MAX_PATTERN_REPEATS:
        raise ValueError(
            f"The pattern's counts multiply to over {MAX_PATTERN_REPEATS:,}. Use + or * instead."
        )
    try:
        # A trial's `{{size}}` would be read as the engine's own `{s}`, for a fuzzy match.
        _compiled(re.sub(r"\{\{ *\w+ *\}\}", "x", pattern), False)
    except (regex.error, RecursionError, OverflowError, KeyError, ValueError) as error:
        raise ValueError(
            f"This is not a regular expression ({error}). "
            "Put a backslash before each of ( ) [ ] { } * + ? that stands for itself."
        ) from None
    return pattern


Pattern = Annotated[str, AfterValidator(check_pattern)]


def search(pattern: str, text: str, ignore_case: bool = False) -> str | None:
    """The text of the first match."""
    try:
        found = _compiled(pattern, ignore_case).search(text, timeout=PATTERN_SECONDS)
    except (TimeoutError, MemoryError):
        raise PatternTimeout(pattern) from None
    return found[0] if found else None


def find_all(pattern: str, text: str, ignore_case: bool = False) -> "list[regex.Match[str]]":
    try:
        return list(_compiled(pattern, ignore_case).finditer(text, timeout=PATTERN_SECONDS))
    except (TimeoutError, MemoryError):
        raise PatternTimeout(pattern) from None


@lru_cache(maxsize=4096)
def _compiled(pattern: str, ignore_case: bool) -> "regex.Pattern[str]":
    import regex

    return regex.compile(pattern, regex.IGNORECASE if ignore_case else 0)


def _unrolled_size(pattern: str) -> int:
    """Compiling writes out each `{n}` and has no timeout, so nested counts can fill the memory."""
    groups: list[list[int]] = [[]]
    for part in _PARTS.finditer(pattern):
        if part[0] == "(":
            groups.append([])
        elif part[0] == ")" and len(groups) > 1:
            inner = sum(groups.pop())
            groups[-1].append(inner)
        elif part[1] and groups[-1]:
            groups[-1][-1] *= max(1, int(part[1][:12]))
        else:
            groups[-1].append(1)
    return sum(map(sum, groups))
