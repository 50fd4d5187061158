"""From the text that a model wrote to the arguments that a tool gets."""

import contextlib
import json
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NoReturn

from tauglich.engine.errors import suggest
from tauglich.engine.files.patterns import search
from tauglich.engine.limits import MAX_NESTING
from tauglich.engine.text import excerpt
from tauglich.engine.tools.tool import ToolError

if TYPE_CHECKING:
    from jsonschema.protocols import Validator

Schema = Mapping[str, Any]

# As pydantic reads them, which the Python SDK uses.
_TRUTHS = dict.fromkeys(("1", "on", "t", "true", "y", "yes"), True) | dict.fromkeys(
    ("0", "off", "f", "false", "n", "no"), False
)
UNREADABLE = "the arguments are not valid JSON"

_TYPES = ("string", "integer", "number", "boolean", "array", "object", "null")
_RULES = {
    "minimum": "must be at least {}",
    "maximum": "must be at most {}",
    "exclusiveMinimum": "must be more than {}",
    "exclusiveMaximum": "must be less than {}",
    "minLength": "must have {} or more characters",
    "maxLength": "must have {} or fewer characters",
    "minItems": "must have {} or more items",
    "maxItems": "must have {} or fewer items",
    "pattern": "must match {}",
}
_NULL = {"type": "null"}
_INTEGER = re.compile(r"-?[0-9]{1,18}(\.0)?")


def parse_arguments(text: str) -> dict[str, Any]:
    try:
        arguments = json.loads(text.strip() or "{}", parse_constant=_refuse_constant)
        if "\\ud" in text.lower() or not text.isascii():
            json.dumps(arguments, ensure_ascii=False).encode()  # Refuses half a surrogate pair.
    except (ValueError, RecursionError) as error:
        raise ToolError(f"{UNREADABLE}: {excerpt(str(error))}") from None
    if arguments is None:
        return {}
    if not isinstance(arguments, dict):
        raise ToolError("the arguments must be a JSON object")
    if is_deeper(arguments, MAX_NESTING):
        raise ToolError(f"the arguments are nested more than {MAX_NESTING} levels deep")
    return arguments


def properties(schema: Schema) -> dict[str, Schema]:
    listed = schema.get("properties")
    listed = listed if isinstance(listed, Mapping) else {}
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
    return list(named) if isinstance(named, list | tuple) else [str(named)]


def is_only(kind: str, schema: Schema) -> bool:
    """Whether every value but null is of that type."""
    return set(types_of(schema)) - {"null"} == {kind}


def as_meant(arguments: Mapping[str, Any], schema: Schema) -> dict[str, Any]:
    """With defaults filled in."""
    known = properties(schema)
    defaults = {name: entry["default"] for name, entry in known.items() if "default" in entry}
    return defaults | _given(arguments, known)


def as_taken(arguments: Mapping[str, Any], schema: Schema) -> dict[str, Any]:
    """What a lenient server makes of them, at any depth. It is what checks are held against."""
    return dict(_taken(as_meant(arguments, schema), schema, schema))


def _taken(value: Any, entry: Schema, root: Schema) -> Any:
    types = types_of(entry)
    if isinstance(value, str) and types and "string" not in types:
        with contextlib.suppress(ValueError, RecursionError):
            parsed = json.loads(value, parse_constant=_refuse_constant)
            value = value if is_deeper(parsed, MAX_NESTING) else parsed
    if is_only("boolean", entry) and isinstance(value, str | int | float):
        return _TRUTHS.get(str(value).lower().removesuffix(".0"), value)
    if isinstance(value, list):
        return [_taken(item, _spelt_out(entry.get("items"), root), root) for item in value]
    if not isinstance(value, dict):
        return value
    inner = {**entry, "$defs": root.get("$defs", {})}
    known = properties(inner)
    fields = as_meant(value, inner) if known else value
    return {name: _taken(item, known.get(name, {}), root) for name, item in fields.items()}


def _given(arguments: Mapping[str, Any], known: Mapping[str, Schema]) -> dict[str, Any]:
    """A null is an omitted argument, as strict providers write it."""
    return {
        name: _unquoted(value) if is_only("integer", known.get(name, {})) else value
        for name, value in arguments.items()
        if value is not None or "null" in types_of(known.get(name, {}))
    }


def validate(arguments: Mapping[str, Any], schema: Schema) -> None:
    """Refuse what a model wrote with a `ToolError`, in words that let it try again.

    Any other exception means that the schema is faulty, which is never the model's doing.
    """
    text = json.dumps(schema, default=dict)
    try:
        known, validator = properties(schema), _validator(text)
        given = _given(arguments, known)
        errors = list(validator.iter_errors(given))
    except Exception:
        _check_schema(text)
        raise
    if errors:
        _check_schema(text)
    for name in given:
        if not takes(schema, name):
            raise ToolError(f"there is no argument {excerpt(name)!r}. {suggest(name[:80], known)}")
        for error in errors:
            if error.path and error.path[0] == name:
                raise ToolError(_in_words(error, validator, schema))
    for error in errors:
        raise ToolError(_in_words(error, validator, schema))


def breach(arguments: Mapping[str, Any], schema: Schema) -> str | None:
    """How the arguments break the schema by its letter. A faulty schema finds nothing."""
    text = json.dumps(schema, default=dict)
    try:
        _check_schema(text)
        validator = _validator(text, fills_defaults=False)
        error = next(iter(validator.iter_errors(dict(arguments))), None)
    except Exception:
        return None
    return None if error is None else _in_words(error, validator, schema)


def schema_fault(schema: Schema) -> str | None:
    try:
        _check_schema(json.dumps(schema, default=dict))
    except ValueError as error:
        return str(error)
    except Exception:  # So faulty that it cannot be held against the rules.
        return "its schema is no JSON Schema"
    return None


@lru_cache(maxsize=1024)
def _validator(text: str, *, fills_defaults: bool = True) -> "Validator":
    from jsonschema import Draft202012Validator, ValidationError, validators
    from referencing import Registry

    def pattern(_validator: Any, wanted: str, value: Any, _schema: Any) -> Any:
        """Python's own engine has no timeout, and lacks classes such as `\\p{L}`."""
        if isinstance(value, str) and search(wanted, value) is None:
            yield ValidationError("no match")

    schema = json.loads(text)
    if "required" in schema and fills_defaults:
        filled = as_meant({}, schema)
        schema["required"] = [name for name in schema["required"] if name not in filled]
    draft = validators.validator_for(schema, Draft202012Validator)
    extended: Any = validators.extend(draft, {"pattern": pattern})  # type: ignore[no-untyped-call]
    # An empty registry, or a `$ref` to an address would be fetched.
    validator: Validator = extended(schema, registry=Registry())
    return validator


@lru_cache(maxsize=1024)
def _check_schema(text: str) -> None:
    """This takes milliseconds, so it is done only before a model gets the blame."""
    rules = _validator(json.dumps(_validator(text).META_SCHEMA))
    for error in rules.iter_errors(json.loads(text)):
        raise ValueError(f"its schema is faulty at {error.json_path}: {excerpt(error.message)}")


def _in_words(error: Any, validator: "Validator", root: Schema) -> str:
    place, value = error.json_path.removeprefix("$").removeprefix("."), error.instance
    if len(error.absolute_path) == 1:
        place = str(error.absolute_path[0])
    subject, entry = excerpt(place) or "the arguments", _spelt_out(error.schema, root)
    if error.validator in ("enum", "const") or ("enum" in entry and value not in entry["enum"]):
        return f"{subject} must be one of: {', '.join(map(str, entry['enum']))}"
    if (types := types_of(entry)) and not any(validator.is_type(value, kind) for kind in types):
        return f"{subject} must be of type {' or '.join(types)}"
    if error.validator == "required":
        missing = next(name for name in entry["required"] if name not in value)
        return f"the argument {f'{subject}.' if place else ''}{missing} is required"
    if error.context:  # Of several alternatives, explain the one whose type the value has.
        near = [inner for inner in error.context if inner.path or inner.validator != "type"]
        if near:
            return _in_words(near[0], validator, root)
        types = [kind for inner in error.context for kind in types_of(inner.schema)]
        return f"{subject} must be of type {' or '.join(types)}"
    if rule := _RULES.get(str(error.validator)):
        return f"{subject} {rule.format(error.validator_value)}"
    return f"{subject}: {excerpt(error.message, 200)}"


def _unquoted(value: Any) -> Any:
    """`"7"` and `7.0` are the integer 7, as nearly every tool framework has it."""
    if isinstance(value, str | float) and _INTEGER.fullmatch(str(value)):
        return int(str(value).removesuffix(".0"))
    return value


def is_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    items = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(is_deeper(item, levels - 1) for item in items)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number")
