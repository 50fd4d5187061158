"""The values of a text of JSON or JSON Lines, each with its line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from tauglich.engine.errors import FileError, Problem

_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder()


def json_values(
    text: str, name: str, decoder: json.JSONDecoder = _DECODER
) -> Iterator[tuple[int, Any]]:
    """`name` stands for the source in a `FileError`."""
    line, counted, at = 1, 0, 0
    while (space := _SPACE.match(text, at)) and (at := space.end()) < len(text):
        line, counted = line + text.count("\n", counted, at), at
        try:
            value, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            fix = "Use straight double quotes, and no comment or comma after the last item."
            message = f"This is not valid JSON ({error.msg}: column {error.colno}). {fix}"
            raise FileError([Problem(name, error.lineno, message)]) from None
        except RecursionError:
            raise FileError(
                [Problem(name, line, "This is nested too deeply. Flatten it.")]
            ) from None
        except ValueError as error:
            raise FileError([Problem(name, line, f"This cannot be read: {error}.")]) from None
        yield line, value
