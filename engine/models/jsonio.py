"""JSON as endpoints send and take it, half surrogate pairs and broken UTF-8 included."""

import json
from typing import Any

import msgspec

from tauglich.engine.text import whole_characters

_decode = msgspec.json.Decoder().decode
_encode = msgspec.json.Encoder(
    enc_hook=lambda v: float(v) if isinstance(v, float) else dict(v)
).encode


def decode(data: bytes) -> Any:
    """The value, or None if this is no JSON."""
    try:
        return _decode(data)
    except (ValueError, RecursionError):
        try:
            return json.loads(data.decode(errors="replace"), strict=False)
        except (ValueError, RecursionError):
            return None


def encode(value: object) -> bytes:
    try:
        return _encode(value)
    except UnicodeEncodeError:
        return whole_characters(json.dumps(value, ensure_ascii=False, default=dict)).encode()


def as_object(arguments: str) -> dict[str, Any] | None:
    """A call's arguments, if they are a JSON object by the strict rules."""
    try:
        value = _decode(arguments)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def dig(value: Any, *keys: str) -> Any:
    """What lies under these keys, or None if the value has another shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def count(value: object) -> int | None:
    """A number of tokens or slots, or None for anything that cannot be one."""
    number = amount(value)
    return None if number is None else int(number)


def amount(value: object) -> float | None:
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < 1e9:
        return float(value)
    return None


def merged(base: dict[str, Any], extra: dict[str, Any]) -> dict[str, Any]:
    """`base` with `extra` laid over it, mapping by mapping."""
    result = dict(base)
    for key, value in extra.items():
        below = result.get(key)
        both = isinstance(value, dict) and isinstance(below, dict)
        result[key] = merged(result[key], value) if both else value
    return result
