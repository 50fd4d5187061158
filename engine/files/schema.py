"""The base of our YAML formats, and what a schema accepts at each place in a file."""

import types
from collections import abc
from functools import cached_property
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import AfterValidator, BaseModel, ConfigDict, JsonValue

from tauglich.engine.files.patterns import check_pattern


class Strict(BaseModel):
    """Refuses unknown keys, so that a misspelt one never silently means its default."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        defer_build=True,
        use_attribute_docstrings=False,
    )


_JSON_KINDS = (str, bool, int, float, types.NoneType)


class Shape:
    """The alternatives of a union are pooled. Inner shapes are made on first use."""

    def __init__(self, *annotations: object) -> None:
        self.kinds: set[type] = set()
        self.is_free = not annotations
        self.is_pattern = False
        self.fields: dict[str, list[object]] = {}
        self.optional_keys: set[str] = set()
        self._values: list[object] = []
        self._items: list[object] = []
        self._inner: dict[str | None, Shape] = {}
        for annotation in annotations:
            self._add(annotation)

    @cached_property
    def item(self) -> "Shape":
        return FREE if self.is_free or not self._items else Shape(*self._items)

    @cached_property
    def scalar(self) -> "Shape":
        """The shape for a single value, which a validator may take in place of a list of them."""
        return self.item if self._items and not self.kinds - {types.NoneType} else self

    def entry(self, key: str) -> "Shape":
        name = key if key in self.fields else None
        if name not in self._inner:
            annotations = self.fields.get(key, []) + self._values
            self._inner[name] = FREE if self.is_free or not annotations else Shape(*annotations)
        return self._inner[name]

    def _add(self, annotation: Any) -> None:
        origin, arguments = get_origin(annotation), get_args(annotation)
        if annotation in (Any, object, JsonValue):
            self.is_free = True
        elif origin is Annotated:
            self._add(arguments[0])
            self.is_pattern |= AfterValidator(check_pattern) in arguments[1:]
        elif origin in (Union, types.UnionType):
            for member in arguments:
                self._add(member)
        elif origin is Literal:
            self.kinds.update(type(choice) for choice in arguments)
        elif isinstance(origin or annotation, type):
            self._add_class(origin or annotation, arguments)
        else:
            self.is_free = True

    def _add_class(self, kind: type, arguments: tuple[object, ...]) -> None:
        if issubclass(kind, BaseModel):
            self._add_model(kind)
        elif kind in _JSON_KINDS:
            self.kinds.add(kind)
        elif issubclass(kind, abc.Mapping):
            self._values.append(arguments[1] if arguments else Any)
        elif issubclass(kind, abc.Collection):
            self._items += [item for item in arguments if item is not ...] or [Any]
        else:
            self.kinds.add(str)  # Paths, dates and URLs are parsed from text.

    def _add_model(self, model: type[BaseModel]) -> None:
        if not model.__pydantic_fields_complete__:
            model.model_rebuild()
        for name, field in model.model_fields.items():
            annotation: Any = field.annotation
            if field.metadata:
                annotation = Annotated[annotation, *field.metadata]
            key = field.validation_alias if isinstance(field.validation_alias, str) else name
            self.fields.setdefault(key, []).append(annotation)
            if not field.is_required():
                self.optional_keys.add(key)


FREE = Shape()
