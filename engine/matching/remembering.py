"""A cache for what is read from a text, since every check reads the same few texts again."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

T = TypeVar("T")

_TEXTS = 256
_LONGEST_CHARS = 5_000


def remembered(read: Callable[[str], T]) -> Callable[[str], T]:
    """Long texts are not kept, so that it takes little memory. Results must be immutable."""
    cached = lru_cache(maxsize=_TEXTS)(read)

    @wraps(read)
    def reading(text: str) -> T:
        return cached(text) if len(text) <= _LONGEST_CHARS else read(text)

    return reading
