"""Writes YAML as a person would, and edits a file in one place, leaving every other as it is."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from textwrap import indent
from typing import Any

import yaml

from tauglich.engine.files.nodes import Location
from tauglich.engine.files.scalars import SpeltNumber
from tauglich.engine.text import excerpt, whole_characters

_LONGEST_FLOW = 76
# What YAML's own rules would leave bare, but tauglich would read as something else or warn of.
# A path is quoted too, so that `{world}` can be typed into it.
_NEEDS_QUOTES = re.compile(r"\\|^[“„‘‚”«»]|^[-\d.eE+]+$|^(?i:true|false)$|[{}]|(?:^|=)[/~.]")


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def choose_scalar_style(self) -> Any:
        style = super().choose_scalar_style()
        text = getattr(self.event, "value", "")
        if style not in ("'", '"'):
            return style
        return "'" if '"' in text and "\\" not in text and text.isprintable() else '"'


def dumped(value: object, *, flow: bool = False, open_levels: int = 1) -> str:
    """What is short stands on one line, from below `open_levels` on."""
    node = _node(value, -1 if flow else open_levels)
    text = yaml.serialize(node, Dumper=_Dumper, allow_unicode=True, width=sys.maxsize)
    return str(text).removesuffix("...\n") if str(text).endswith("\n...\n") else str(text)


def _node(value: object, open_levels: int) -> yaml.Node:
    """Below zero, all is on one line."""
    if isinstance(value, str):
        text = whole_characters(value)
        is_block = "\n" in text.strip() and not text.endswith("\n\n") and text[0] not in " \n"
        style = '"' if _NEEDS_QUOTES.search(text) or not text.isprintable() else None
        style = "|" if is_block and text.replace("\n", "").isprintable() else style
        return yaml.ScalarNode("tag:yaml.org,2002:str", text, style=style)
    if isinstance(value, SpeltNumber):
        tag = yaml.resolver.Resolver().resolve(yaml.ScalarNode, value.text, (True, False))  # type: ignore[no-untyped-call]
        return yaml.ScalarNode(tag, value.text)
    if not isinstance(value, dict | list):
        node: yaml.Node = yaml.representer.SafeRepresenter().represent_data(value)
        return node
    is_short = len(json.dumps(value, ensure_ascii=False).replace('"', "")) <= _LONGEST_FLOW
    is_flow = open_levels < 0 or (not open_levels and is_short)
    inner = -1 if is_flow else max(open_levels - 1, 0)
    if isinstance(value, list):
        items = [_node(item, inner) for item in value]
        return yaml.SequenceNode("tag:yaml.org,2002:seq", items, flow_style=is_flow)
    pairs = [(_node(str(key), -1), _node(item, inner)) for key, item in value.items()]
    return yaml.MappingNode("tag:yaml.org,2002:map", pairs, flow_style=is_flow)


@dataclass
class _Extent:
    opening: Any  # The event with which it starts.
    end: Any = None  # The mark after its last character.
    children: list["_Extent"] = field(default_factory=list)

    @property
    def is_blank(self) -> bool:
        event = self.opening
        is_plain = isinstance(event, yaml.ScalarEvent) and not event.style
        return is_plain and event.value.lower() in ("", "~", "null")

    def child(self, step: str | int) -> "_Extent | None":
        if isinstance(step, int):
            return self.children[step] if step < len(self.children) else None
        pairs = zip(self.children[::2], self.children[1::2], strict=False)
        return next((v for key, v in pairs if getattr(key.opening, "value", None) == step), None)


def added(
    text: str, at: Location, more: list[Any] | dict[str, Any], comment: str = "", levels: int = 2
) -> str:
    """The text with further items or keys in the list or mapping at that place.

    The text must be valid. Raises `ValueError` where more would change than that.
    """
    text += "\n" * (bool(text) and not text.endswith("\n"))
    remark = "".join(f"# {excerpt(line, 200)}\n" for line in comment.splitlines())
    try:
        result = _spliced(text, at, more, remark, levels)
        if _plain(result) == _joined(_plain(text), at, _plain(dumped(more))):
            return result
    except (yaml.YAMLError, TypeError, LookupError):
        pass
    raise ValueError("its layout leaves no place to add to")


def _spliced(text: str, at: Location, more: Any, remark: str, levels: int) -> str:
    parent, found, depth = None, _outline(text), 0
    while found and depth < len(at) and (child := found.child(at[depth])):
        parent, found, depth = found, child, depth + 1
    for key in reversed(at[depth:]):
        more, levels = {key: more}, levels + 1
    block = remark + dumped(more, open_levels=levels)
    if found is None or (found.is_blank and parent is None):
        return text + block
    start, end = found.opening.start_mark.index, found.end.index
    if found.is_blank or (getattr(found.opening, "flow_style", False) and not found.children):
        if parent is None:
            return text[:start] + text[end:].lstrip("\n") + block
        if parent.opening.flow_style:
            return f"{text[:start].rstrip()} {dumped(more, flow=True).strip()}{text[end:]}"
        margin, line_end = parent.children[0].opening.start_mark.column + 2, _line_end(text, end)
        head = text[:start].rstrip(" ") + text[end:line_end]
        return head + indent(block, " " * margin) + text[line_end:]
    if getattr(found.opening, "flow_style", False):
        last = found.children[-1].end.index
        return f"{text[:last]}, {dumped(more, flow=True).strip()[1:-1]}{text[last:]}"
    first = found.children[0].opening.start_mark
    margin = first.column
    if isinstance(more, list):
        dash = text.rindex("-", 0, first.index)
        margin = dash - text.rfind("\n", 0, dash) - 1
    place = end if found.end.column == 0 else _line_end(text, end)
    gap = "\n" * (bool(remark) and not text[:place].endswith("\n\n"))
    return text[:place] + gap + indent(block, " " * margin) + text[place:]


def with_text(text: str, at: Location, value: str) -> str:
    """The text with this value for that key, which need not be there yet. See `added`."""
    text += "\n" * (bool(text) and not text.endswith("\n"))
    if _pair(text, at) is None:
        text = added(text, at[:-1], {str(at[-1]): ""}, levels=1)
    expected = _joined(_plain(text), at[:-1], {at[-1]: value})
    for result in _with_value(text, at, value):
        with suppress(yaml.YAMLError):
            if _plain(result) == expected:
                return result
    raise ValueError("an alias shares that place")


def removed(text: str, at: Location, kept_levels: int) -> str:
    """Without that key, and those above it that it leaves empty. Comments stay. See `added`."""
    result = text + "\n" * (not text.endswith("\n"))
    with suppress(yaml.YAMLError, LookupError):
        for depth in range(len(at), kept_levels - 1, -1):
            if (pair := _pair(result, at[:depth])) is None:
                break
            if depth < len(at) and pair[2].children:
                break
            if depth > kept_levels:
                result = _without_pair(result, *pair)
            else:
                result = next(_with_value(result, at[:depth], {}))
        if result != text and without(_plain(result), at) == without(_plain(text), at):
            return result
    raise ValueError("an alias shares that place")


def without(whole: Any, at: Location) -> Any:
    """Data without the value at that place, and without what is empty on the way there."""
    if not isinstance(whole, dict):
        return whole or {}
    rest = without(whole.get(at[0]), at[1:]) if at[1:] else None
    return {key: part for key, part in whole.items() if key != at[0]} | (
        {at[0]: rest} if rest else {}
    )


def _pair(text: str, at: Location) -> tuple[_Extent, _Extent, _Extent] | None:
    """The mapping, the key and the value."""
    parent = _outline(text)
    for step in at[:-1]:
        parent = parent and parent.child(step)
    if parent is None or (value := parent.child(at[-1])) is None:
        return None
    index = next(n for n, child in enumerate(parent.children) if child is value)
    return parent, parent.children[index - 1], value


def _with_value(text: str, at: Location, value: object) -> Iterator[str]:
    """The best-looking form first. Lines that follow may spoil a block of text."""
    pair = _pair(text, at)
    assert pair is not None
    parent, key, old = pair
    start, end = key.end.index, len(text[: old.end.index].rstrip())
    if not parent.opening.flow_style:
        head, _, block = dumped({"k": value}).removeprefix("k").partition("\n")
        margin, line_end = " " * key.opening.start_mark.column, _line_end(text, end)
        yield text[:start] + head + text[end:line_end] + indent(block, margin) + text[line_end:]
    yield text[:start] + dumped({"k": value}, flow=True).strip()[2:-1] + text[end:]


def _without_pair(text: str, parent: _Extent, key: _Extent, value: _Extent) -> str:
    start, end = key.opening.start_mark.index, len(text[: value.end.index].rstrip())
    before, after = text[:start], text[end:]
    if parent.opening.flow_style:
        if comma := re.match(r"\s*, *", after):
            return before + after[comma.end() :]
        return re.sub(r", *\Z", "", before) + after
    after = after.lstrip(" ")
    return before + after if after.startswith("#") else before.rstrip(" ") + after[1:]


def _outline(text: str) -> _Extent | None:
    open_ones = [_Extent(None)]
    for event in yaml.parse(text, yaml.BaseLoader):
        if isinstance(event, yaml.CollectionEndEvent):
            ended = open_ones.pop()
            ended.end = event.end_mark if ended.opening.flow_style else ended.children[-1].end
        elif isinstance(event, yaml.NodeEvent):
            open_ones[-1].children.append(extent := _Extent(event, event.end_mark))
            open_ones += [extent] if isinstance(event, yaml.CollectionStartEvent) else []
    return next(iter(open_ones[0].children), None)


def _line_end(text: str, index: int) -> int:
    return text.index("\n", index) + 1


def _plain(text: str) -> Any:
    return yaml.load(text, yaml.BaseLoader)


def _joined(whole: Any, at: Location, more: Any) -> Any:
    """A copy, since an alias may share the part that grows."""
    if not isinstance(whole, list | dict):
        whole = {} if at else type(more)()
    if not at:
        return whole + more if isinstance(more, list) else whole | more
    changed: Any = whole.copy()
    part = whole[int(at[0])] if isinstance(whole, list) else whole.get(at[0])
    changed[at[0]] = _joined(part, at[1:], more)
    return changed
