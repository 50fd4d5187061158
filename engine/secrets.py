"""Keeps keys out of everything that is stored or shown."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

import msgspec

from tauglich.engine.text import whole_characters

MASK = "[redacted]"

# Anything shorter is a placeholder such as "none", and masking it would garble ordinary words.
_SHORTEST_SECRET = 8
# An excerpt or a reply that broke off may end inside a key. Less than this gives nothing away.
_TELLING_START = 12

# Results are found and pooled by these, so a key such as "lmstudio" must not rewrite them.
_IDENTITY_FIELDS = frozenset({"type", "kind", "model", "judge", "suite", "verdict", "state"})

_SECRET_NAME = re.compile(
    r"auth(?!or(?!i[sz]))|key|secret|passw|credential|cookie|signature|jwt|(?<!eos_)token(?!iz)"
    r"|^(sig|code)$",
    re.IGNORECASE,
)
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
# Masked first, since the search for a likely key takes the square of a word's length.
_BLOB = re.compile(
    r"[\w-]{200,}|-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*(?:-----END [A-Z ]*-----)?", re.ASCII
)
_NAMED_VALUE = re.compile(
    r"""(?<![\w-])([\w-]{1,60})(?=\\?["'`*]*(?:[ \t]*[:=]|[ ]ist?[ ])[ \t\\"'`*]*"""
    r"""(?:(?:Bearer|Basic|Token)[ ])?([^\s\\"'`,;&]{1,500}))"""
)


class Secrets:
    """The keys that a process knows, and the one way in which it encodes what it stores."""

    def __init__(self, values: Iterable[str] = ()) -> None:
        self._values: set[str] = set()
        self.add(*values)

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def add(self, *values: str) -> None:
        self._values |= {key for key in map(str.strip, values) if len(key) >= _SHORTEST_SECRET}
        escaped = {json.dumps(value)[1:-1] for value in self._values}
        known = self._values | escaped | {text.replace("/", "\\/") for text in escaped}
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
            return self.redact(whole_characters(value))
        if isinstance(value, list | tuple):
            return [self._clean(item) for item in value]
        if isinstance(value, dict):
            return {
                whole_characters(str(name)): whole_characters(item)
                if name in _IDENTITY_FIELDS and isinstance(item, str)
                else self._clean(item)
                for name, item in value.items()
            }
        return value


def secrets_in(value: object, name: str = "") -> Iterator[str]:
    """The texts that stand under a secret's name, in headers, variables, a query or a body."""
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from secrets_in(item, str(key))
    elif isinstance(value, list):
        for item in value:
            yield from secrets_in(item, name)
    elif isinstance(value, str) and _SECRET_NAME.search(name):
        yield value.strip().rpartition(" ")[2]  # Without a scheme such as "Bearer".
        if " " in value and not name.lower().endswith("authorization"):
            yield value


def secrets_in_text(text: str) -> Iterator[str]:
    """What follows a secret's name, as in `DB_PASSWORD=…`, `"token": "…"` or `the key is …`."""
    for name, value in _NAMED_VALUE.findall(text):
        if _SECRET_NAME.search(name):
            yield value.rstrip(".)")


def url_secrets(url: str) -> list[str]:
    """The password in each form that it travels in, and the keys in the query."""
    try:
        parts = urlsplit(url.strip() if "://" in url else f"//{url.strip()}")
    except ValueError:
        return []
    password = parts.password or parts.username or ""
    keys = secrets_in(dict(parse_qsl(parts.query)))
    return [text for text in (password, unquote(password), basic_credentials(parts), *keys) if text]


def basic_credentials(parts: SplitResult) -> str | None:
    """The URL's user and password, as a `Basic` header carries them."""
    if not (parts.username or parts.password):
        return None
    pair = f"{unquote(parts.username or '')}:{unquote(parts.password or '')}"
    return b64encode(pair.encode(errors="replace")).decode()


def without_likely_keys(message: str) -> str:
    """For a message that quotes a file, since users paste keys into files."""
    return _LIKELY_KEY.sub(MASK, message[:_LONGEST_MESSAGE])


def masked_in_full(text: str, secrets: Secrets) -> str:
    """A text of any length without these secrets, and without all that looks like a key."""
    return _LIKELY_KEY.sub(MASK, _BLOB.sub(MASK, secrets.redact(text)))


def _without_cut_key(text: str, key: str) -> str:
    cut = rf"{re.escape(key[:_TELLING_START])}[^…]{{0,{len(key)}}}?(?=…|\Z)"
    return re.sub(cut, lambda found: MASK if key.startswith(found[0]) else found[0], text)
