"""The texts by which a tool explains itself to a model, each under the place where it stands."""

from collections.abc import Iterator
from typing import Any, NamedTuple

_BRANCHES = ("anyOf", "oneOf", "allOf", "prefixItems")


class TextPlace(NamedTuple):
    """Without a function, it is the tool's instructions."""

    function: str = ""
    parameter: str = ""

    def __str__(self) -> str:
        if self.parameter:
            return f"{self.function}({self.parameter})"
        return self.function or "instructions"


INSTRUCTIONS = TextPlace()


def texts_of(function: str, description: str, schema: object) -> dict[TextPlace, str]:
    """A parameter that has no description has an empty one."""
    texts = {TextPlace(function): description}
    for name, part in parameters_in(schema):
        place, text = TextPlace(function, name), part.get("description")
        texts[place] = texts.get(place) or (text if isinstance(text, str) else "")
    return texts


def parameters_in(schema: object, above: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    """Each with its own schema. An inner one is `outer.inner`, or `Type.field` under `$defs`."""
    if not isinstance(schema, dict):
        return
    for name, part in _entries(schema, "properties"):
        yield above + name, part
        yield from parameters_in(part, f"{above}{name}.")
    for name, part in (*_entries(schema, "$defs"), *_entries(schema, "definitions")):
        yield from parameters_in(part, f"{name}.")
    yield from parameters_in(schema.get("items"), above)
    for branches in map(schema.get, _BRANCHES):
        for branch in branches if isinstance(branches, list) else ():
            yield from parameters_in(branch, above)


def _entries(schema: dict[str, Any], key: str) -> list[tuple[str, dict[str, Any]]]:
    named = schema.get(key)
    entries = named.items() if isinstance(named, dict) else ()
    return [(str(name), part) for name, part in entries if isinstance(part, dict)]
