"""Token counts without a tokenizer."""

import re

_WORD = re.compile(r"\w{1,16}")


def fewest_tokens(text: str) -> int:
    """A count that real tokenizers stay above, for decisions that must never come too early."""
    return len(_WORD.findall(text))


def likely_tokens(characters: int) -> int:
    return -(-characters // 4)
