"""Keeps keys out of everything that is stored or shown."""

import json
import re
from collections.abc import Iterable

import msgspec

MASK = "[redacted]"

# Anything shorter is a placeholder such as "none", and masking it would garble ordinary words.
_SHORTEST_SECRET = 8
# An excerpt or a reply that broke off may end inside a key. Less than this gives nothing away.
_TELLING_START = 12

# Results are found and pooled by these, so a key such as "lmstudio" must not rewrite them.
_IDENTITY_FIELDS = frozenset({"type", "kind", "model", "judge", "suite", "verdict", "state"})


class Secrets:
    """The keys that a process knows, and the one way in which it encodes what it stores."""

    def __init__(self, values: Iterable[str] = ()) -> None:
        self._spellings: list[str] = []
        self.add(*values)

    def add(self, *values: str) -> None:
        for value in (value for value in values if len(value) >= _SHORTEST_SECRET):
            escaped = json.dumps(value)[1:-1]
            known = {*self._spellings, value, escaped, escaped.replace("/", "\\/")}
            self._spellings = sorted(known, key=len, reverse=True)

    def redact(self, text: str) -> str:
        for spelling in self._spellings:
            text = text.replace(spelling, MASK)
        for spelling in self._spellings:
            if spelling[:_TELLING_START] in text:
                text = _without_cut_key(text, spelling)
        return text

    def encode(self, value: object) -> bytes:
        """The value as JSON in valid UTF-8, with no key in it. A subclass of float is a number."""
        try:
            encoded = msgspec.json.encode(value, enc_hook=float)
            if not any(key[:_TELLING_START].encode() in encoded for key in self._spellings):
                return encoded
        except UnicodeEncodeError:
            pass  # A lone surrogate, which the slow path replaces.
        return msgspec.json.encode(self._clean(msgspec.to_builtins(value, enc_hook=float)))

    def _clean(self, value: object) -> object:
        if isinstance(value, str):
            return self.redact(_valid_unicode(value))
        if isinstance(value, list | tuple):
            return [self._clean(item) for item in value]
        if isinstance(value, dict):
            return {
                _valid_unicode(str(name)): _valid_unicode(item)
                if name in _IDENTITY_FIELDS and isinstance(item, str)
                else self._clean(item)
                for name, item in value.items()
            }
        return value


def _without_cut_key(text: str, key: str) -> str:
    cut = rf"{re.escape(key[:_TELLING_START])}[^…]{{0,{len(key)}}}?(?=…|\Z)"
    return re.sub(cut, lambda found: MASK if key.startswith(found[0]) else found[0], text)


def _valid_unicode(text: str) -> str:
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
