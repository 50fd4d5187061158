"""Token counts without a tokenizer."""

import re

_WORD = re.compile(r"\w{1,16}")


def fewest_tokens(text: str) -> int:
    """A count that real tokenizers stay above, for decisions that must never come too early."""
    return len(_WORD.findall(text))


def cautious_tokens(characters: int) -> int:
    """On the high side, for costs that are yet to come."""
    return -(-characters // 3)


def likely_tokens(characters: int) -> int:
    return -(-characters // 4)
