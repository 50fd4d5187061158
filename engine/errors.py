"""The errors that reach a user as a message, never as a traceback."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum


class ExitCode(IntEnum):
    PASSED = 0
    FAILED = 1
    BAD_INPUT = 2
    UNMEASURED = 3
    INTERRUPTED = 130
    BROKEN_PIPE = 141


class TauglichError(Exception):
    """Something a user can act on. The text is plain and names the fix."""


class InputError(TauglichError):
    """Bad usage or input, found before anything was spent."""


class StorageError(TauglichError):
    """The history could not be written or read."""


@dataclass(frozen=True)
class Problem:
    """One fault in a file. The message ends with the fix."""

    file: str
    line: int | None
    message: str

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.message}"


class FileError(InputError):
    """All the faults of one or more files, reported at once."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__("\n".join(map(str, self.problems)))


def suggest(wrong: str, known: Iterable[str]) -> str:
    """A sentence that names the likeliest of `known`, or else all of them."""
    from difflib import get_close_matches

    choices = sorted(known)
    if close := get_close_matches(wrong, choices, n=1):
        return f"Did you mean {close[0]!r}?"
    if not choices:
        return "There are none."
    more = f" and {len(choices) - 30} more" if len(choices) > 30 else ""
    return f"Choose from: {', '.join(choices[:30])}{more}."
