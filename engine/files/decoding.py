"""Text files as editors on any system save them."""

import codecs
from pathlib import Path

from tauglich.engine.errors import FileError, Problem, suggest
from tauglich.engine.limits import MAX_FILE_BYTES

# UTF-32 comes first, since its little-endian mark begins like that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_NOT_TEXT = "This is not a text file. Save it as plain text in UTF-8."


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """The file's text with `\\n` line ends, or a `FileError`."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise _refusal(str(path), _why_unreadable(path, error)) from None
    return decode_text(data, str(path), limit)


def decode_text(data: bytes, name: str, limit: int = MAX_FILE_BYTES) -> str:
    """Read UTF-8, UTF-16, UTF-32 or Windows-1252. `name` stands for the source in errors."""
    if len(data) > limit:
        raise _refusal(name, f"The file is over the limit of {limit:,} bytes. Split it.")
    encoding = _evident_encoding(data)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding or _has_utf8_letters(data):
            line = data[: error.start].decode(error.encoding, "replace").count("\n") + 1
            message = (
                f"This line is not {error.encoding.upper()}, as the rest of the file is. "
                "Retype its special characters and save the file as UTF-8."
            )
            raise _refusal(name, message, line) from None
        text = _windows_text(data, name)
    if "\0" in text:
        raise _refusal(name, _NOT_TEXT)
    # Joined files have a mark at the start of each part; DOS tools end a file with Ctrl+Z.
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip("\ufeff").replace("\n\ufeff", "\n").removesuffix("\x1a")


def _evident_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Unmarked UTF-16 shows in the zero half of each ASCII character.
    even, odd = data[:4096:2].count(0), data[1:4096:2].count(0)
    if len(data) % 2 == 0 and abs(even - odd) * 10 > min(len(data), 4096):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _has_utf8_letters(data: bytes) -> bool:
    """Whether reading all of it as Windows-1252 would garble a part that is UTF-8."""
    # Windows-1252 pairs such as `ß“` are valid UTF-8 by chance, but for scripts outside these.
    return any(
        "\xa0" <= letter <= "\u017f" or "\u2000" <= letter <= "\u27bf" or letter > "\uffff"
        for letter in set(data.decode("utf-8", "ignore"))
    )


def _windows_text(data: bytes, name: str) -> str:
    if b"\0" in data:
        raise _refusal(name, _NOT_TEXT)
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError as error:
        message = "The text is neither UTF-8 nor Windows-1252. Save the file as UTF-8."
        raise _refusal(name, message, data.count(b"\n", 0, error.start) + 1) from None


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


def _refusal(name: str, message: str, line: int | None = None) -> FileError:
    return FileError([Problem(name, line, message)])
