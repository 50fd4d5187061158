"""Makes up a value that fits a JSON Schema, at any depth."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tauglich.engine.tools.arguments import Schema, types_of

_DEEPEST = 8  # A schema may hold itself.
_LONGEST = 100  # Of a text or a list, whatever the schema demands.
_FORMATS = {
    "date": "2026-03-02",
    "date-time": "2026-03-02T17:00:00Z",
    "time": "17:00:00Z",
    "duration": "PT1H",
    "email": "someone@example.com",
    "hostname": "example.com",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "uri": "https://example.com/",
    "url": "https://example.com/",
    "uuid": "00000000-0000-4000-8000-000000000000",
}


def sample_arguments(
    schema: Schema, text: str, number: int = 1, *, optional_too: bool = False
) -> dict[str, Any]:
    """`text` and `number` stand wherever the schema allows them."""
    return dict(_Sampler(schema, text, number, optional_too).value({**schema, "type": "object"}, 0))


@dataclass(frozen=True)
class _Sampler:
    root: Schema
    text: str
    number: int
    optional_too: bool

    def value(self, entry: object, depth: int) -> Any:
        schema = self._flat(entry, 0)
        if "const" in schema:
            return schema["const"]
        for given in (schema.get("default"), *schema.get("enum", ())):
            if given is not None:
                return given
        kinds = types_of(schema)
        if "array" in kinds or (not kinds and "items" in schema):
            return self._list(schema, depth) if depth < _DEEPEST else []
        if "object" in kinds or (not kinds and "properties" in schema):
            return self._object(schema, depth) if depth < _DEEPEST else {}
        if "integer" in kinds or "number" in kinds:
            return self._number(schema, is_whole="number" not in kinds)
        if kinds == ["null"]:
            return None
        return False if "boolean" in kinds else self._text(schema)

    def _flat(self, entry: object, hops: int) -> dict[str, Any]:
        """With what it refers to, all that it must meet, and the first of its alternatives."""
        if not isinstance(entry, Mapping) or hops > _DEEPEST:
            return {}
        options = [*entry.get("anyOf", ()), *entry.get("oneOf", ())]
        parts = [self._target(entry.get("$ref")), *entry.get("allOf", ())]
        parts += [option for option in options if option != {"type": "null"}][:1]
        flat: dict[str, Any] = {}
        for part in (*(self._flat(part, hops + 1) for part in parts), entry):
            own, needed = part.get("properties"), part.get("required")
            fields = flat.get("properties", {}) | (own if isinstance(own, dict) else {})
            required = [*flat.get("required", ()), *(needed if isinstance(needed, list) else ())]
            flat = {**flat, **part, "required": required}
            flat |= {"properties": fields} if "properties" in flat else {}
        return flat

    def _target(self, reference: object) -> object:
        found: Any = self.root if str(reference).startswith("#") else None
        for name in str(reference).split("/")[1:]:
            found = found.get(name) if isinstance(found, Mapping) else None
        return found

    def _object(self, schema: Schema, depth: int) -> dict[str, Any]:
        fields = schema.get("properties", {})
        names = [*(fields if self.optional_too and depth < 4 else ()), *schema["required"]]
        return {name: self.value(fields.get(name), depth + 1) for name in dict.fromkeys(names)}

    def _list(self, schema: Schema, depth: int) -> list[Any]:
        items = schema.get("prefixItems", schema.get("items"))
        if isinstance(items, list):
            return [self.value(item, depth + 1) for item in items]
        wanted = max(schema.get("minItems", 0), depth < 4)
        return [self.value(items, depth + 1)] * min(
            wanted, schema.get("maxItems", wanted), _LONGEST
        )

    def _number(self, schema: Schema, is_whole: bool) -> float:
        low = schema.get("minimum", schema.get("exclusiveMinimum", -math.inf))
        high = schema.get("maximum", schema.get("exclusiveMaximum", math.inf))
        barred = (schema.get("exclusiveMinimum"), schema.get("exclusiveMaximum"))
        step = schema.get("multipleOf") or 1
        nearest = math.floor(min(max(self.number, low), high) / step)
        for number in (nearest * step, (nearest + 1) * step, (nearest - 1) * step):
            if low <= number <= high and number not in barred:
                return int(number) if is_whole else number
        return float(low + high) / 2

    def _text(self, schema: Schema) -> Any:
        if schema.get("format") in _FORMATS:
            return _FORMATS[schema["format"]]
        if (
            "pattern" in schema
            and isinstance(examples := schema.get("examples"), list)
            and examples
        ):
            return examples[0]
        shortest = min(schema.get("minLength", 0), _LONGEST)
        return self.text.ljust(shortest, "x")[: schema.get("maxLength")]
