"""Hides what looks like a key in a message about a file, since users paste keys into files."""

import re

from tauglich.engine.secrets import MASK

_LIKELY_KEY = re.compile(
    r"""
      (?<![\w-]) (?:sk-|sk_|gsk_|hf_|xai-|AIza|gh[pousr]_) [\w-]{8,}
    | (?<![\w-]) (?=[\w-]*?(?=[A-Za-z]*[0-9])(?=[0-9]*[A-Za-z])[A-Za-z0-9]{20}) [\w-]+
    | (?<=://) [^\s/@]+ (?=@)
    | (?<=Bearer\ ) [\w.~+/=-]{8,}
    | (?<=key=) [^\s&'"]+
    """,
    re.VERBOSE | re.ASCII,
)
_LONGEST_MESSAGE = 2000


def masked(message: str) -> str:
    return _LIKELY_KEY.sub(MASK, message[:_LONGEST_MESSAGE])
