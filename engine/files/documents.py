"""Loads a YAML file against a schema, and reports all its faults at once, each with its line."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Generic, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from tauglich.engine.errors import FileError, Problem
from tauglich.engine.files.decoding import read_text
from tauglich.engine.files.nodes import LineMessage, Location, Mapping, Node, line_of
from tauglich.engine.files.parsing import TreeBuilder, Unreadable, leading_keys
from tauglich.engine.files.scalars import plain_data
from tauglich.engine.files.schema import Shape
from tauglich.engine.secrets import without_likely_keys

M = TypeVar("M", bound=BaseModel)
Fault = tuple[Location, str]


@dataclass(frozen=True)
class Document(Generic[M]):
    value: M
    path: Path
    warnings: list[Problem]
    _root: Node = field(repr=False, compare=False)

    def line(self, *location: str | int) -> int:
        """The line of a key or item; for one that is absent, the line of what would hold it."""
        return line_of(self._root, location)

    def problem(self, location: Location, message: str) -> Problem:
        return Problem(str(self.path), self.line(*location), without_likely_keys(message))


@contextmanager
def collector_paused() -> Iterator[None]:
    """Loading makes many objects and no cycles, and searching them for cycles doubles its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def load_yaml(
    path: Path, schema: type[M], cross_check: Callable[[M], Iterable[Fault]] | None = None
) -> Document[M]:
    """`cross_check` finds the faults that lie between the parts of an otherwise valid file."""
    return parse_yaml(read_text(path), path, schema, cross_check)


@collector_paused()
def parse_yaml(
    text: str,
    path: Path,
    schema: type[M],
    cross_check: Callable[[M], Iterable[Fault]] | None = None,
) -> Document[M]:
    """Like `load_yaml`, for decoded text. `path` only names it."""
    builder = TreeBuilder(text)
    try:
        root = builder.build()
    except Unreadable as error:
        # What is already known about that line says more than the parser does.
        last = [] if error.remark[0] in dict(builder.errors) else [error.remark]
        raise FileError(_problems(path, builder.errors + last)) from None
    shape = _shape_of(schema)
    try:
        value = schema.model_validate(plain_data(root, shape, builder.warnings))
    except ValidationError as error:
        from tauglich.engine.files.explaining import explain

        raise _refusal(path, builder, root, explain(error, root, shape)) from None
    faults = list(cross_check(value)) if cross_check else []
    if faults or builder.errors:
        raise _refusal(path, builder, root, faults)
    return Document(value, path, _problems(path, builder.warnings), root)


def top_level_keys(path: Path) -> list[str]:
    """Enough to tell the kinds of file apart, without loading one."""
    return leading_keys(read_text(path))


@cache
def _shape_of(schema: type[BaseModel]) -> Shape:
    return Shape(schema)


def _refusal(path: Path, builder: TreeBuilder, root: Node, faults: list[Fault]) -> FileError:
    if isinstance(root, Mapping) and not root.entries:
        faults = [((), "The file is empty."), *faults]
    remarks = [(line_of(root, location), message) for location, message in faults]
    # On a line with a fault, a warning is usually its cause.
    causes = dict(builder.warnings)
    remarks = [(line, f"{message} {causes.get(line, '')}".strip()) for line, message in remarks]
    return FileError(_problems(path, builder.errors + remarks))


def _problems(path: Path, remarks: list[LineMessage]) -> list[Problem]:
    in_order = sorted(dict.fromkeys(remarks), key=lambda remark: remark[0])
    return [Problem(str(path), line, without_likely_keys(message)) for line, message in in_order]


FileKind = Literal["trials", "pack", "labels", "configuration"]

_TELLING_KEYS: dict[FileKind, set[str]] = {
    "trials": {"tool", "trials"},
    "pack": {"id", "title", "scale", "dimensions", "ko_rule", "prompt_variants", "categories"},
    "labels": {"pack", "answers"},
    "configuration": {"endpoints", "models", "judge", "tools", "agents", "packs", "gate"},
}


def file_kind(path: Path) -> FileKind:
    """The format that fits best, so that a broken file gets the messages of its own format."""
    keys = set(top_level_keys(path))
    if path.name == "tauglich.yaml":
        return "configuration"
    return max(_TELLING_KEYS, key=lambda kind: len(keys & _TELLING_KEYS[kind]))
