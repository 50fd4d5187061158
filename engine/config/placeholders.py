"""The placeholders in an agent program's `command`, `env` and `cwd`."""

import re
from collections.abc import Iterable, Mapping

from tauglich.engine.errors import suggest

PLACEHOLDERS = (
    "task",
    "system_prompt",
    "mcp_url",
    "mcp_config",
    "base_url",
    "api_key",
    "model",
    "messages",
    "scratch",
)
# `${NAME}` is a variable, and `{{name}}` stands for the text `{name}`.
_FORM = re.compile(r"\{(\{[A-Za-z_][\w-]*\})\}|(?<!\$)\{([A-Za-z_][\w-]*)\}")


def placeholders_in(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(name for text in texts for _, name in _FORM.findall(text) if name)


def has_known_placeholders(text: str) -> str:
    for name in sorted(placeholders_in([text]).difference(PLACEHOLDERS)):
        advice = f"{suggest(name, PLACEHOLDERS)} For that very text, write {{{{{name}}}}}."
        raise ValueError(f"there is no placeholder {{{name}}}. {advice}")
    return text


def filled(text: str, values: Mapping[str, str]) -> str:
    """In one pass, so that nothing in a value is taken for a placeholder."""
    return _FORM.sub(lambda found: found[1] or values.get(found[2], found[0]), text)
