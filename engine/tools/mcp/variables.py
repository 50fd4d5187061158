"""`${NAME}` in a server's settings, and which of their values are secret."""

import re
from collections.abc import Mapping
from pathlib import Path

from tauglich.engine.config.tools import McpConfig
from tauglich.engine.errors import InputError

_VARIABLE = re.compile(r"\$\{(\w+)\}")
_SECRET_NAME = re.compile(r"key|token|secret|passw|authorization|cookie", re.IGNORECASE)


def expand(text: str, environment: Mapping[str, str]) -> str:
    def value(found: re.Match[str]) -> str:
        if found[1] not in environment:
            raise InputError(f"{found[1]} is not set. Set it in the environment or in .env.")
        return environment[found[1]]

    return _VARIABLE.sub(value, text)


def without_secrets(settings: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in settings.items() if not _SECRET_NAME.search(name)}


def secrets_of(server: McpConfig, environment: Mapping[str, str]) -> list[str]:
    """Every variable that it uses, and every key that is written out."""
    settings = server.env | server.headers
    texts = [*(server.command or ()), server.url or "", *settings.values()]
    used = [environment.get(name, "") for text in texts for name in _VARIABLE.findall(text)]
    written = [
        value.rpartition(" ")[2]  # Without a scheme such as "Bearer".
        for name, value in settings.items()
        if _SECRET_NAME.search(name) and not _VARIABLE.search(value)
    ]
    return [value.strip() for value in used + written if value and not _is_path(value)]


def _is_path(value: str) -> bool:
    """Masking `${HOME}` or `${PATH}` would garble transcripts and protect nothing."""
    try:
        return value.startswith("/") and Path(value.partition(":")[0]).exists()
    except OSError:
        return False
