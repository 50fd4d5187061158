"""From the text that a model wrote to the arguments that a tool gets."""

import json
import re
from collections.abc import Mapping
from typing import Any, NoReturn

from tauglich.engine.errors import suggest
from tauglich.engine.limits import MAX_NESTING
from tauglich.engine.text import excerpt
from tauglich.engine.tools.tool import ToolError

Schema = Mapping[str, Any]

_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list,),
    "object": (dict,),
    "null": (type(None),),
}
_NULL = {"type": "null"}
_INTEGER = re.compile(r"-?[0-9]{1,18}(\.0)?")


def parse_arguments(text: str) -> dict[str, Any]:
    try:
        arguments = json.loads(text.strip() or "{}", parse_constant=_refuse_constant)
        if "\\ud" in text.lower() or not text.isascii():
            json.dumps(arguments, ensure_ascii=False).encode()  # Refuses half a surrogate pair.
    except (ValueError, RecursionError) as error:
        raise ToolError(f"the arguments are not valid JSON: {excerpt(str(error))}") from None
    if arguments is None:
        return {}
    if not isinstance(arguments, dict):
        raise ToolError("the arguments must be a JSON object")
    if _is_deeper(arguments, MAX_NESTING):
        raise ToolError(f"the arguments are nested more than {MAX_NESTING} levels deep")
    return arguments


def properties(schema: Schema) -> dict[str, Schema]:
    listed = schema.get("properties") or {}
    return {name: _spelt_out(entry, schema) for name, entry in listed.items()}


def _spelt_out(entry: object, root: Schema) -> Schema:
    """With the type and choices that generators hide in `const`, `$ref` or `anyOf` with null."""
    if not isinstance(entry, Mapping):
        return {}
    if "const" in entry:
        return {"enum": [entry["const"]], **entry}
    if "$ref" in entry:
        return {**root.get("$defs", {}).get(entry["$ref"].rpartition("/")[2], {}), **entry}
    options = entry.get("anyOf", ())
    if len(options) != 2 or _NULL not in options:
        return entry
    other = dict(_spelt_out(options[1 - options.index(_NULL)], root))
    other["type"] = [*(types_of(other) or _TYPES), "null"]
    if "enum" in other:
        other["enum"] = [*other["enum"], None]
    return {**other, **entry}


def takes(schema: Schema, name: str) -> bool:
    """A schema that lists arguments takes no others, unless it says so."""
    listed = schema.get("properties")
    return name in (listed or ()) or schema.get("additionalProperties", not listed) is not False


def types_of(schema: Schema) -> list[str]:
    named = schema.get("type", [])
    return [named] if isinstance(named, str) else list(named)


def is_only(kind: str, schema: Schema) -> bool:
    """Whether every value but null is of that type."""
    return set(types_of(schema)) - {"null"} == {kind}


def as_meant(arguments: Mapping[str, Any], schema: Schema) -> dict[str, Any]:
    """With defaults filled in. A null is an omitted argument, as strict providers write it."""
    known = properties(schema)
    meant = {name: entry["default"] for name, entry in known.items() if "default" in entry}
    for name, value in arguments.items():
        entry = known.get(name, {})
        if value is not None or "null" in types_of(entry):
            meant[name] = _unquoted(value) if is_only("integer", entry) else value
    return meant


def validate(arguments: Mapping[str, Any], schema: Schema) -> None:
    """Refuse what the top level of the schema forbids, in words that let a model try again."""
    known = properties(schema)
    for name, value in arguments.items():
        if not takes(schema, name):
            raise ToolError(f"there is no argument {excerpt(name)!r}. {suggest(name[:80], known)}")
        entry = known.get(name, {})
        if "enum" in entry and value not in entry["enum"]:
            raise ToolError(f"{name} must be one of: {', '.join(map(str, entry['enum']))}")
        types = types_of(entry)
        if types and not any(type(value) in _TYPES.get(kind, ()) for kind in types):
            raise ToolError(f"{name} must be of type {' or '.join(types)}")
    for name in schema.get("required", ()):
        if name not in arguments:
            raise ToolError(f"the argument {name} is required")


def _unquoted(value: Any) -> Any:
    """`"7"` and `7.0` are the integer 7, as nearly every tool framework has it."""
    if isinstance(value, str | float) and _INTEGER.fullmatch(str(value)):
        return int(str(value).removesuffix(".0"))
    return value


def _is_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    items = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_is_deeper(item, levels - 1) for item in items)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number")
