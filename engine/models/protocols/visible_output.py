"""Which part of a reply is visible output, and when there is too much of it."""

from tauglich.engine.limits import MAX_CALLS_PER_STEP, MAX_REPLY_BYTES, MAX_REPLY_CHARS
from tauglich.engine.models.conversation import fewest_tokens
from tauglich.engine.models.protocols.reader import Reader
from tauglich.engine.models.protocols.thoughts import split_thinking

_LONGEST_TOKEN = 16  # Characters, on average over a whole reply.
_ROOM_FOR_UNTAGGED_REASONING = 16  # Times the limit.


def exceeds(visible: str, limit: int) -> bool:
    """True only if no tokenizer could fit this into `limit` tokens."""
    if len(visible) <= limit:
        return False
    return len(visible) > limit * _LONGEST_TOKEN or fewest_tokens(visible) > limit


class Leash:
    """Watches a reply while it streams, and tells when to stop reading."""

    def __init__(self, reader: Reader, limit: int | None, untagged_reasoning: bool) -> None:
        self._reader = reader
        self._limit = limit
        self._untagged = untagged_reasoning
        self._next_look = limit or 0

    def overrun(self) -> str | None:
        reader, draft, limit = self._reader, self._reader.draft, self._limit
        if reader.characters > MAX_REPLY_CHARS:
            return f"the reply was cut off at {MAX_REPLY_CHARS:,} characters"
        if reader.received > MAX_REPLY_BYTES:
            return f"the reply was cut off at {MAX_REPLY_BYTES // 10**6} MB"
        if reader.call_count > MAX_CALLS_PER_STEP:
            return f"the reply was cut off at {MAX_CALLS_PER_STEP} calls"
        if limit is None or reader.characters <= self._next_look or reader.finish:
            return None
        self._next_look = reader.characters + reader.characters // 16
        thought, text = split_thinking("".join(draft.text))
        unsure = self._untagged and not (thought or draft.reasoning or draft.calls)
        room = limit * _ROOM_FOR_UNTAGGED_REASONING if unsure else limit
        if exceeds(text + "".join(draft.calls), room):
            return f"the reply was cut off after more than {limit:,} tokens of visible output"
        return None
