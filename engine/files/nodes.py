"""A YAML file as written: text with line numbers, before any value has a type."""

from dataclasses import dataclass, field

Location = tuple[str | int, ...]
LineMessage = tuple[int, str]  # A line and a message.


@dataclass(slots=True)
class Scalar:
    line: int
    text: str
    style: str  # The quote or block sign that it was written with; empty if there was none.


@dataclass(slots=True)
class Sequence:
    line: int
    items: list["Node"] = field(default_factory=list)


@dataclass(slots=True)
class Mapping:
    line: int
    entries: dict[str, "Node"] = field(default_factory=dict)
    key_lines: dict[str, int] = field(default_factory=dict)


Node = Scalar | Sequence | Mapping


def is_blank(node: Node) -> bool:
    return isinstance(node, Scalar) and not node.text and not node.style


def child(node: Node, step: str | int) -> Node | None:
    if isinstance(node, Mapping):
        return node.entries.get(str(step))
    if isinstance(node, Sequence) and isinstance(step, int) and 0 <= step < len(node.items):
        return node.items[step]
    return None


def line_of(node: Node, location: Location) -> int:
    """The line of the key or item at the location, or of the nearest one that exists."""
    line = node.line
    for step in location:
        inner = child(node, step)
        if inner is None:
            break
        line = node.key_lines[str(step)] if isinstance(node, Mapping) else inner.line
        node = inner
    return line
