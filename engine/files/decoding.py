"""Text files as editors on any system save them."""

import math
from pathlib import Path

from tauglich.engine.errors import FileError, Problem, suggest
from tauglich.engine.limits import MAX_FILE_BYTES

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_NOT_TEXT = "This is not a text file in UTF-8, UTF-16 or Windows-1252. Save it as plain UTF-8."


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """The file's text with `\\n` line ends, or a `FileError`."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise unreadable(path, error) from None
    return decode_text(data, str(path), limit)


def decode_text(data: bytes, name: str, limit: int = MAX_FILE_BYTES) -> str:
    """`name` stands for the source in errors."""
    from charset_normalizer import from_bytes

    if len(data) > limit:
        raise _refusal(name, f"The file is over the limit of {limit:,} bytes. Split it.")
    # No threshold, since patterns and passwords do not look like prose. Nor does `5 €`, for which
    # the library's own favourite is Chinese in UTF-16.
    readings = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    text = max(map(str, readings), key=_plainness, default="\0")
    if "\0" in text:
        raise _refusal(name, _NOT_TEXT)
    # Joined files have a mark at the start of each part; DOS tools end a file with Ctrl+Z.
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip("\ufeff").replace("\n\ufeff", "\n").removesuffix("\x1a")


def unreadable(path: Path, error: Exception) -> FileError:
    return _refusal(str(path), _why_unreadable(path, error))


def _plainness(text: str) -> tuple[bool, int, int]:
    return "\0" not in text, len(text.encode("ascii", "ignore")), -len(text)


def _why_unreadable(path: Path, error: Exception) -> str:
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return f"There is no such file. {_nearest_file(path)}"
    if isinstance(error, IsADirectoryError):
        return "This is a folder. Name a file."
    reason = getattr(error, "strerror", None) or error
    return f"The file cannot be read ({reason}). Check its path and permissions."


def _nearest_file(path: Path) -> str:
    try:
        advice = suggest(path.name, [other.name for other in path.parent.iterdir()])
    except OSError:
        advice = ""
    return advice if advice.startswith("Did you mean") else "Check the path."


def _refusal(name: str, message: str) -> FileError:
    return FileError([Problem(name, None, message)])
