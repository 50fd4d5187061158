"""Which parts of a configuration are secret."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from tauglich.engine.secrets import MASK

_CREDENTIAL = re.compile(
    r"auth|key|secret|passw|credential|cookie|signature|jwt|(?<!eos_)token(?!s|iz)|^(sig|code)$",
    re.IGNORECASE,
)


def is_credential(name: str) -> bool:
    """Whether a header, a query parameter or a field of this name holds a secret."""
    return _CREDENTIAL.search(name) is not None


def secrets_in(fields: Mapping[str, Any]) -> Iterator[str]:
    for name, value in fields.items():
        if isinstance(value, Mapping):
            yield from secrets_in(value)
        elif isinstance(value, str) and is_credential(name):
            yield value.rpartition(" ")[2] if name.lower().endswith("authorization") else value


def masked(fields: Mapping[str, Any]) -> dict[str, Any]:
    shown = dict(fields)
    for name, value in fields.items():
        if isinstance(value, Mapping):
            shown[name] = masked(value)
        elif isinstance(value, str) and is_credential(name):
            shown[name] = MASK
    return shown
