"""Reads function definitions as OpenAI, Anthropic and MCP write them."""

from collections.abc import Iterator

from tauglich.engine.models.conversation import Function

_SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema")
_LIST_KEYS = ("tools", "functions", "result")


class DefinitionError(ValueError):
    """The text names the definition and the fix. The caller adds the file."""


def read_functions(definitions: object) -> list[Function]:
    """From one definition, a list of them, or a request or `tools/list` reply that holds the list.

    A namespace gives its functions under their own names. A provider's built-in tool without a
    name, such as `{"type": "web_search"}`, is no function. Of two with one name, the first counts.
    """
    found: dict[str, Function] = {}
    for function in _functions(definitions, "the definition"):
        found.setdefault(function.name, function)
    return list(found.values())


def _functions(entry: object, place: str) -> Iterator[Function]:
    if isinstance(entry, list):
        for number, item in enumerate(entry, 1):
            yield from _functions(item, f"definition {number}")
        return
    if not isinstance(entry, dict):
        raise DefinitionError(f"{place} is not an object. Give it a `name` and `parameters`.")
    for key in ("function", "custom", *_LIST_KEYS):
        if isinstance(entry.get(key), dict | list):
            yield from _functions(entry[key], place)
            return
    name, description = entry.get("name"), entry.get("description")
    if not (isinstance(name, str) and name):
        if entry.get("type") in (None, "function", "custom"):
            raise DefinitionError(f"{place} has no `name`. Add one.")
        return
    key = next((key for key in _SCHEMA_KEYS if entry.get(key) is not None), "")
    schema = entry[key] if key else {"type": "object", "properties": {}}
    if not isinstance(schema, dict):
        raise DefinitionError(f"`{key}` of {place} is not an object. Give a JSON Schema.")
    yield Function(name, description if isinstance(description, str) else "", schema)
