"""The parts from which a judge's task and the schema of its reply are made."""

from collections.abc import Mapping
from typing import Any

RATIONALE_BLANK = "<why>"


def fenced(name: str, code: str, text: str) -> str:
    """`code` is a digest that covers the text, which so cannot hold it and close its fence."""
    return f"<{name}-{code}>\n{text.strip()}\n</{name}-{code}>"


def headed(sections: Mapping[str, str]) -> str:
    return "\n\n".join(f"# {title}\n{text}" for title, text in sections.items() if text)


def strict_object(properties: dict[str, Any]) -> dict[str, Any]:
    """Keeps to the part of JSON Schema that every endpoint's strict mode accepts."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def or_null(schema: dict[str, Any]) -> dict[str, Any]:
    return {"anyOf": [schema, {"type": "null"}]}
