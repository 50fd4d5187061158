"""Placeholders such as `{{level}}`, filled in anywhere in a trial."""

import glob
import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, TypeVar, cast

from pydantic import BaseModel

from tauglich.engine.files.nodes import Location

T = TypeVar("T")
Values = Mapping[str, str | int | float]

# A backslash in front keeps the braces as they are.
_PLACEHOLDER = re.compile(r"(\\?)\{\{ *([A-Za-z_]\w*) *\}\}")

_NEAR_PLACEHOLDER = re.compile(r"(?<!\\)\{\{([^{}]+)\}\}")

# In these fields a value stands for itself, so the point in 21.5 is no wildcard.
_PATTERN_FIELDS = frozenset({"pattern", "matches", "grounded"})


class Cell(str):
    """A value from a table. Only the values have this type: what is filled in is plain text."""

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


class Globs:
    """Marks a model whose fields are globs. There too, a cell stands for itself."""


def fill(template: T, values: Values) -> T:
    """A copy with the values filled in. A placeholder that stands alone keeps its value's type."""
    return cast(T, _fill(template, values))


def fill_text(template: str, values: Values) -> str:
    def replacement(found: re.Match[str]) -> str:
        return found[0][1:] if found[1] else str(values.get(found[2], found[0]))

    return _PLACEHOLDER.sub(replacement, template) if "{{" in template else template


def fill_sql(template: str, values: Values) -> str:
    """Between single quotes, a cell stays one text whatever quotes it holds."""

    def replacement(found: re.Match[str]) -> str:
        text = fill_text(found[0], values)
        is_cell = not found[1] and isinstance(values.get(found[2]), Cell)
        is_quoted = is_cell and template.count("'", 0, found.start()) % 2
        return text.replace("'", "''") if is_quoted else text

    return _PLACEHOLDER.sub(replacement, template)


def lone_placeholder(text: str) -> str | None:
    """Its name, if the text is one placeholder and nothing else."""
    whole = _PLACEHOLDER.fullmatch(text)
    return whole[2] if whole and not whole[1] else None


def without_placeholders(text: str) -> str:
    return _PLACEHOLDER.sub(lambda found: f"{found[1]}x", text)


def near_placeholders(template: object) -> Iterator[tuple[Location, str]]:
    """What stands in double braces and is no placeholder, such as `{{two words}}`."""
    for location, text in _texts(template, ()):
        found = _NEAR_PLACEHOLDER.finditer(text)
        yield from ((location, near[1]) for near in found if not lone_placeholder(near[0]))


def placeholders(template: object) -> Iterator[tuple[Location, str]]:
    """The name of each placeholder, and where it stands."""
    for location, text in _texts(template, ()):
        yield from ((location, name) for escape, name in _PLACEHOLDER.findall(text) if not escape)


def has_placeholders(template: object) -> bool:
    """Whether `fill` would change it, if only by removing a backslash."""
    return any(_PLACEHOLDER.search(text) for _, text in _texts(template, ()))


def _texts(template: object, at: Location) -> Iterator[tuple[Location, str]]:
    if isinstance(template, str):
        yield at, template
    elif isinstance(template, BaseModel):
        for name in sorted(template.model_fields_set):
            yield from _texts(getattr(template, name), (*at, name))
    elif isinstance(template, dict):
        for key, item in template.items():
            yield from _texts(key, (*at, key))
            yield from _texts(item, (*at, key))
    elif isinstance(template, list):
        for index, item in enumerate(template):
            yield from _texts(item, (*at, index))


def _fill(template: Any, values: Values, *, keep_text: bool = False) -> Any:
    if isinstance(template, str):
        if "{{" not in template:
            return template
        name = None if keep_text else lone_placeholder(template)
        if name is not None and name in values and not isinstance(values[name], str):
            return values[name]
        return fill_text(template, values)
    if isinstance(template, BaseModel):
        changes = {name: _fill_field(template, name, values) for name in template.model_fields_set}
        return template.model_copy(update=changes)
    if isinstance(template, dict):
        return {
            _fill(key, values, keep_text=True): _fill_entry(key, item, values, keep_text)
            for key, item in template.items()
        }
    if isinstance(template, list):
        return [_fill(item, values, keep_text=keep_text) for item in template]
    return template


def _fill_field(model: BaseModel, name: str, values: Values) -> Any:
    if name in _PATTERN_FIELDS:
        values = {key: re.escape(str(value)) for key, value in values.items()}
    elif isinstance(model, Globs):
        values = {k: glob.escape(v) if isinstance(v, Cell) else v for k, v in values.items()}
    return _fill_entry(name, getattr(model, name), values, _is_text(type(model), name))


def _fill_entry(key: object, item: Any, values: Values, keep_text: bool) -> Any:
    if key == "sql" and isinstance(item, str) and "'" in item:
        return fill_sql(item, values)
    return _fill(item, values, keep_text=keep_text)


@cache
def _is_text(model: type[BaseModel], name: str) -> bool:
    return model.model_fields[name].annotation in (str, str | None, list[str])
