"""Turns nodes into plain data, with each value typed as the schema wants it."""

from types import NoneType

from tauglich.engine.files import syntax
from tauglich.engine.files.nodes import Node, Scalar, Sequence
from tauglich.engine.files.parsing import Remark, is_blank
from tauglich.engine.files.scalars import free_value, value_of_kind
from tauglich.engine.files.schema import Shape

_CLOSING_QUOTES = "”“’‘"
_BACKSLASH_N = (
    "Outside double quotes, \\n stays a backslash and an n. For a line break, use double quotes; "
    'to keep it as it is, write "\\\\n".'
)


def plain_data(node: Node, shape: Shape, warnings: list[Remark]) -> object:
    if isinstance(node, Scalar):
        return _scalar(node, shape, warnings)
    if isinstance(node, Sequence):
        return [plain_data(item, shape.item, warnings) for item in node.items]
    return {
        key: plain_data(value, shape.entry(key), warnings)
        for key, value in node.entries.items()
        if not (key in shape.optional_keys and _is_left_empty(value, shape.entry(key)))
    }


def _is_left_empty(node: Node, shape: Shape) -> bool:
    """A section whose entries are all commented out counts as absent."""
    return is_blank(node) and not shape.is_free and not shape.kinds


def _scalar(node: Scalar, shape: Shape, warnings: list[Remark]) -> object:
    text, wanted = node.text, shape.scalar
    if "\\n" in text and node.style in ("", "'") and not wanted.is_pattern:
        warnings.append((node.line, _BACKSLASH_N))
    if node.style:
        return text
    if text and text[0] in syntax.OPENING_QUOTES and text[-1] in _CLOSING_QUOTES:
        warnings.append((node.line, f"{syntax.SMART_QUOTES} These are now part of the value."))
    if shape.is_free or wanted.is_free or not wanted.kinds - {NoneType}:
        return free_value(text)
    return value_of_kind(text, wanted.kinds | shape.kinds)
