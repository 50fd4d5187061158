"""A function's parameters in the form that a provider takes. The tool's own schema never changes.

Calls are checked against the tool's own schema, whatever the model was shown.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import unquote

from tauglich.engine.models.jsonio import encode
from tauglich.engine.models.setup.providers import SchemaForm

Schema = dict[str, Any]

_ONE = ("items", "additionalProperties", "not", "contains", "if", "then", "else")
_LISTS = ("anyOf", "oneOf", "allOf", "prefixItems", "items")
_DEFINITIONS = ("$defs", "definitions")
_MAPS = ("properties", "patternProperties", *_DEFINITIONS)
_NOT_AT_THE_TOP = ("anyOf", "oneOf", "allOf", "enum", "not")
# References can multiply: ten definitions that each use the next ten times make 10^10 copies.
_MOST_COPIES = 1_000
_DEEPEST_COPY = 20

# Gemini's `Schema` has these fields for each type, and refuses a request with any other.
_GEMINI_FIELDS = {
    "string": ("enum", "format", "pattern", "minLength", "maxLength"),
    "number": ("minimum", "maximum"),
    "integer": ("minimum", "maximum"),
    "boolean": (),
    "array": ("items", "minItems", "maxItems"),
    "object": ("properties", "required", "minProperties", "maxProperties"),
}
_OF_SOME_TYPE = {name for names in _GEMINI_FIELDS.values() for name in names} - {"enum"}
_ANNOTATIONS = ("title", "description", "default")
_SILENT = ("type", "nullable", "$schema", "$id", "$comment")
_TYPE_NAMES = {str: "string", bool: "boolean", int: "integer", float: "number", list: "array"}
_ANY_ITEM = {"type": ["string", "number", "boolean", "object", "null"]}


def adapted(parameters: Mapping[str, Any], form: SchemaForm) -> Schema:
    schema = dict(parameters)
    if form in ("inlined", "gemini"):
        schema = _Inliner(schema).whole()
    elif isinstance(target := _target(schema, schema.get("$ref")), Mapping):
        schema = _joined(target, _without(schema, "$ref"))
    if form in ("standard", "gemini"):
        schema = _with_items(schema)
    # Arguments are always an object, so saying so changes nothing.
    if schema.get("type") is None or "object" in _listed(schema["type"]):
        schema |= {"type": "object", "properties": schema.get("properties") or {}}
    if schema.get("required", ()) is None:
        del schema["required"]
    if form == "gemini":
        # The top cannot be a choice, so one that stands there is put into words.
        top = _noting(schema, [name for name in _NOT_AT_THE_TOP if name in schema])
        return _for_gemini(top)
    return schema


def obstacles(parameters: Mapping[str, Any]) -> list[str]:
    """What no adapting can mend, each with the providers that it concerns."""
    top, inliner = adapted(parameters, "standard"), _Inliner(parameters)
    inliner.whole()
    found = [
        f"`{name}` at the top level, which OpenAI and other providers refuse"
        for name in _NOT_AT_THE_TOP
        if name in top
    ]
    if top["type"] != "object":
        found.append("a type other than `object`, which providers refuse")
    found += [
        f"the name {name!r}, which Anthropic refuses"
        for name in top.get("properties") or ()
        if not re.fullmatch(r"[A-Za-z0-9_.-]{1,64}", str(name))
    ]
    return found + list(inliner.left_out)


def _each(schema: Mapping[str, Any], change: Callable[[Any], Any]) -> Schema:
    """A copy in which each schema directly below is changed. Values such as `default` are not."""
    result = dict(schema)
    for name, value in schema.items():
        if name in _LISTS and isinstance(value, list):
            result[name] = [change(item) for item in value]
        elif name in _MAPS and isinstance(value, Mapping):
            result[name] = {key: change(item) for key, item in value.items()}
        elif name in _ONE:
            result[name] = change(value)
    return result


def _without(schema: Mapping[str, Any], *names: str) -> Schema:
    return {name: value for name, value in schema.items() if name not in names}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _joined(first: Mapping[str, Any], second: Mapping[str, Any]) -> Schema:
    both = {**first, **second}
    if all(isinstance(each.get("properties"), Mapping) for each in (first, second)):
        both["properties"] = {**first["properties"], **second["properties"]}
    if all(isinstance(each.get("required"), list) for each in (first, second)):
        both["required"] = list(dict.fromkeys([*first["required"], *second["required"]]))
    return both


def _with_items(schema: Any) -> Any:
    """OpenAI wants one schema as `items` of every list. Older drafts write a tuple there."""
    if not isinstance(schema, Mapping):
        return schema
    result = _each(schema, _with_items)
    if isinstance(result.get("items"), list):
        result["prefixItems"] = result["items"]
        result["items"] = result.pop("additionalItems", {})
    if "array" in _listed(result.get("type")):
        result.setdefault("items", {})
    return result


def _target(root: Mapping[str, Any], reference: object) -> Any:
    if not isinstance(reference, str) or reference.partition("/")[0] != "#":
        return None
    found: Any = root
    try:
        for step in unquote(reference).split("/")[1:]:
            key = step.replace("~1", "/").replace("~0", "~")
            found = found[int(key) if isinstance(found, list) else key]
    except (LookupError, TypeError, ValueError):
        return None
    return found


class _Inliner:
    """Puts a copy of its target in the place of each `$ref`."""

    def __init__(self, root: Mapping[str, Any]) -> None:
        self.left_out: dict[str, None] = {}
        self._root = root
        self._copies = 0

    def whole(self) -> Schema:
        return dict(self._inline(self._root, ("#",)))

    def _inline(self, schema: Any, within: tuple[str, ...]) -> Any:
        if not isinstance(schema, Mapping):
            return schema
        own = _each(_without(schema, "$ref", *_DEFINITIONS), lambda s: self._inline(s, within))
        if (reference := schema.get("$ref")) is None:
            return own
        target = _target(self._root, reference)
        if not isinstance(target, Mapping):
            if target is None:
                self.left_out[f"the `$ref` {reference}, which leads nowhere in the schema"] = None
            return own
        self._copies += 1
        if reference in within:
            why = f"the `$ref` {reference} inside itself"
        elif self._copies > _MOST_COPIES or len(within) > _DEEPEST_COPY:
            why = f"more than {_MOST_COPIES:,} uses or {_DEEPEST_COPY} levels of `$ref`"
        else:
            return _joined(self._inline(target, (*within, reference)), own)
        self.left_out[f"{why}, of which Gemini and Ollama see only the type"] = None
        return {name: target[name] for name in ("type", "description") if name in target} | own


def _noting(schema: Schema, names: list[str]) -> Schema:
    """These keywords move into the description, so that the model still learns of them."""
    if not names:
        return schema
    note = f"JSON Schema: {encode({name: schema[name] for name in names}).decode()}"
    said = schema.get("description")
    return _without(schema, *names) | {"description": f"{said} ({note})" if said else note}


def _for_gemini(schema: Any) -> Schema:
    """Gemini has one type for a value, `nullable` for null, and nothing beside an `anyOf`."""
    choices = _choices(schema)
    typed = [_typed(choice) for choice in choices if choice["type"] != "null"]
    if len(typed) < len(choices):
        typed = [choice | {"nullable": True} for choice in typed]
    return {"anyOf": typed} if len(typed) > 1 else next(iter(typed), {"type": "null"})


def _choices(given: Any) -> list[Schema]:
    """The same schema as alternatives, each of one type."""
    schema = dict(given) if isinstance(given, Mapping) else {}
    while parts := schema.pop("allOf", None):
        for part in _listed(parts):
            schema = _joined(part, schema) if isinstance(part, Mapping) else schema
    for name in ("anyOf", "oneOf"):
        if branches := schema.pop(name, None):
            whole = [_joined(schema, b) for b in _listed(branches) if isinstance(b, Mapping)]
            return [choice for branch in whole or [schema] for choice in _choices(branch)]
    if "const" in schema:
        schema["enum"] = [schema.pop("const")]
    types = [kind for kind in _listed(schema.get("type")) if kind in (*_GEMINI_FIELDS, "null")]
    if types and schema.get("nullable") is True:
        types.append("null")
    if not isinstance(values := schema.get("enum"), list):
        if not types and "properties" in schema:
            types = ["object"]
        anything = [*_ANY_ITEM["type"], "array"]
        return [schema | {"type": kind} for kind in dict.fromkeys(types or anything)]
    by_type: dict[str, list[Any]] = {}
    for value in values:
        kind = "null" if value is None else _TYPE_NAMES.get(type(value), "object")
        kind = "string" if isinstance(value, str) else kind
        kind = "number" if kind == "integer" and "number" in types else kind
        if kind in types or not types:
            by_type.setdefault(kind, []).append(value)
    return [schema | {"type": kind, "enum": own} for kind, own in by_type.items()]


def _typed(choice: Schema) -> Schema:
    kind = choice["type"]
    fields = set(_GEMINI_FIELDS[kind])
    schema = _without(choice, *_SILENT, *(_OF_SOME_TYPE - fields))
    if isinstance(schema.get("additionalProperties"), bool):
        del schema["additionalProperties"]
    if schema.get("default", "") is None:
        del schema["default"]
    if schema.get("format") != "date-time":
        fields.discard("format")
    if "" in _listed(schema.get("enum")):
        fields.discard("enum")
    schema = _noting(schema, [name for name in schema if name not in (*fields, *_ANNOTATIONS)])
    if kind == "array":
        schema["items"] = _for_gemini(schema.get("items") or _ANY_ITEM)
    elif kind == "object" and schema.keys() & {"properties", "required"}:
        known, required = schema.get("properties"), schema.pop("required", None)
        properties = dict(known) if isinstance(known, Mapping) else {}
        if isinstance(required, list):
            schema["required"] = required
            properties |= {name: True for name in required if name not in properties}
        schema["properties"] = {
            name: _for_gemini(each) for name, each in properties.items() if each is not False
        }
    return {"type": kind, **schema}
