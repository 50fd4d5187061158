"""Joins the requests of one conversation, of which each repeats or names the one before."""

from collections.abc import Iterator, Mapping
from typing import Any

from tauglich.engine.transcripts.builder import Builder
from tauglich.engine.transcripts.messages import Locate, add_exchange, request_in

# A proxy's log mixes the conversations that ran at once. Beside the newest, so many stay open.
_OPEN_CONVERSATIONS = 64
_OPEN_CHARS = 2_000_000


class OpenConversations:
    def __init__(self) -> None:
        self._outlines: dict[Builder, list[object]] = {}  # The one continued last comes last.

    def add(self, format: str, exchange: Mapping[str, Any], at: Locate) -> Builder:
        previous = request_in(exchange).get("previous_response_id")
        named = next((b for b in self._outlines if previous and b.response_id == previous), None)
        builder = named or Builder(format, at(""))
        add_exchange(builder, exchange, at)
        outline = builder.outline()
        if named:
            del self._outlines[named]
        elif earlier := self._repeated_in(outline):
            builder.succeed(earlier)
            del self._outlines[earlier]
        self._outlines[builder] = outline
        return builder

    def finished(self, *, all_are: bool = False) -> Iterator[Builder]:
        while self._outlines and (all_are or self._is_full()):
            oldest = next(iter(self._outlines))
            del self._outlines[oldest]
            yield oldest

    def _repeated_in(self, outline: list[object]) -> Builder | None:
        found = [
            (len(own), builder)
            for builder, own in self._outlines.items()
            if 0 < len(own) < len(outline) and own == outline[: len(own)]
        ]
        return max(found, key=lambda entry: entry[0])[1] if found else None

    def _is_full(self) -> bool:
        older = list(self._outlines)[:-1]
        return len(older) > _OPEN_CONVERSATIONS or sum(b.size for b in older) > _OPEN_CHARS
