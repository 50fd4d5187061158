"""`.env` files. No message shows any part of a line, since each may be a key."""

import io
import re
from pathlib import Path

from dotenv.main import resolve_variables
from dotenv.parser import Binding, parse_stream

from tauglich.engine.errors import FileError, Problem
from tauglich.engine.files.decoding import read_text

_NAME = re.compile(r"[A-Za-z_][\w.-]*", re.ASCII)
_SMART_QUOTES = tuple("“”„‘’‚")
_INVISIBLE = "\u200b\u200c\u200d\u2060\ufeff"


def read_env_file(path: Path, warnings: list[Problem]) -> dict[str, str]:
    """The file's variables, with each `${NAME}` filled in."""
    problems = []
    pairs = []
    first_lines: dict[str, int] = {}
    for binding in parse_stream(io.StringIO(read_text(path))):
        line = _line(binding)
        if fault := _fault(binding):
            problems.append(Problem(str(path), line, fault))
        elif binding.key and binding.value is not None:
            # Keys copied from a web page bring invisible characters along.
            pairs.append((binding.key, binding.value.strip(_INVISIBLE)))
            if (first := first_lines.setdefault(binding.key, line)) != line:
                message = f"This replaces the value from line {first}. Remove one of them."
                warnings.append(Problem(str(path), line, message))
    if problems:
        raise FileError(problems)
    return {name: value or "" for name, value in resolve_variables(pairs, override=False).items()}


def _line(binding: Binding) -> int:
    """The parser counts a statement from the blank lines before it."""
    text = binding.original.string
    return binding.original.line + text.count("\n", 0, len(text) - len(text.lstrip()))


def _fault(binding: Binding) -> str | None:
    if binding.error and re.match(r"""[^=]*=\s*["']""", binding.original.string):
        return "The value's quote is not closed, or text follows it. Quote the whole value."
    if binding.error or (binding.key and not _NAME.fullmatch(binding.key)):
        return "This line is not NAME=value. Write it so, or start it with # to make it a comment."
    if binding.key and binding.value is None:
        return "This line has no =. Write NAME=value, all on one line."
    if binding.value and binding.value.startswith(_SMART_QUOTES):
        return "The value is in typographic quotes. Use straight ones, or none."
    return None
