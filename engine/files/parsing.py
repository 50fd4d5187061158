"""Builds nodes from YAML events, without recursion and within the stated limits."""

import re
from dataclasses import dataclass
from typing import Any

import yaml

from tauglich.engine.files.nodes import LineMessage, Mapping, Node, Scalar, Sequence, is_blank
from tauglich.engine.limits import MAX_EXPANDED_CHARS, MAX_NESTING, MAX_NODES
from tauglich.engine.secrets import without_likely_keys
from tauglich.engine.text import excerpt

# Only a loader's event parser is used: its composer recurses, in C even past the stack's end.
_Parser = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader

_LINE_BREAK = re.compile("[\n\x85\u2028\u2029]")
_FORBIDDEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_TIGHT_COMMENT = re.compile(r" ?#[^\s#]")
_TAG_PREFIX = "tag:yaml.org,2002:"
_TAGS = {_TAG_PREFIX + name for name in ("str", "int", "float", "bool", "null", "seq", "map")}
_PLACEHOLDER = (
    'A value that starts with {{ is read as a mapping. Put it in quotes, as in "{{name}}".'
)


class Unreadable(Exception):
    """Reading cannot go on past this line."""

    def __init__(self, line: int, message: str) -> None:
        self.remark = (line, message)


@dataclass(slots=True)
class _Anchored:
    node: Node
    nodes: int
    chars: int
    height: int


@dataclass(slots=True)
class _Open:
    """A list or mapping whose end has not come yet."""

    node: Sequence | Mapping
    anchor: str | None
    nodes_before: int
    chars_before: int
    height: int = 1
    key: Node | None = None
    merged: tuple[Mapping, ...] = ()
    is_placeholder: bool = False


class TreeBuilder:
    """Reads one document. Faults that leave the rest readable are collected in `errors`."""

    def __init__(self, text: str) -> None:
        self.errors: list[LineMessage] = []
        self.warnings: list[LineMessage] = []
        self._text = text
        self._lines = _LINE_BREAK.split(text)
        self._documents = Sequence(1)
        self._open = [_Open(self._documents, None, 0, 0)]
        self._anchors: dict[str, _Anchored] = {}
        self._nodes = self._chars = 0

    def build(self) -> Node:
        self._refuse_control_characters()
        handlers = {
            yaml.ScalarEvent: self._scalar,
            yaml.AliasEvent: self._alias,
            yaml.MappingStartEvent: self._start,
            yaml.SequenceStartEvent: self._start,
            yaml.MappingEndEvent: self._end,
            yaml.SequenceEndEvent: self._end,
        }
        try:
            for event in iter(_Parser(self._text).get_event, None):
                if handler := handlers.get(type(event)):
                    handler(event)
        except yaml.MarkedYAMLError as error:
            raise Unreadable(*self._complaint(error)) from None
        documents = [node for node in self._documents.items if not is_blank(node)]
        if len(documents) > 1:
            message = "A second document starts here. Remove the --- above, or split the file."
            raise Unreadable(documents[1].line, message)
        return documents[0] if documents else Mapping(1)

    def _complaint(self, error: yaml.MarkedYAMLError) -> LineMessage:
        """The parser's words. It may stop far below a quote or a key that was left open."""
        began, stopped = error.context_mark, error.problem_mark
        left_open = began and re.search("quoted|simple key|flow [sm]", error.context or "")
        mark = began if left_open else stopped
        line = min(mark.line if mark else 0, len(self._lines) - 1)
        # A stray colon shows up one line late if the line above was taken for running text.
        first = max(0, line - 1) if "mapping values" in (error.problem or "") else line
        # Masked before it is cut, or half a key would be left. Odd spaces are shown as escapes.
        shown = "\n".join(
            without_likely_keys(text).strip(" ")[:80] for text in self._lines[first : line + 1]
        )
        words = excerpt(", ".join(filter(None, (error.context, error.problem))), 200)
        return line + 1, f"This is not valid YAML ({words}): {shown!r}"

    def _refuse_control_characters(self) -> None:
        if found := _FORBIDDEN.search(self._text):
            line = self._text.count("\n", 0, found.start()) + 1
            code = f"U+{ord(found[0]):04X}"
            raise Unreadable(line, f"This line has the control character {code}. Remove it.")

    def _scalar(self, event: Any) -> None:
        node = Scalar(event.start_mark.line + 1, event.value, event.style or "")
        if event.tag:
            self._check_tag(event.tag, node.line)
            node.style = node.style or ('"' if event.tag == _TAG_PREFIX + "str" else "")
        if not node.style and event.end_mark.line < len(self._lines):
            self._warn_if_cut_short(event.end_mark)
        if event.anchor:
            self._anchors[event.anchor] = _Anchored(node, 1, len(node.text), 0)
        self._count(1, len(node.text), node.line)
        self._attach(node)

    def _warn_if_cut_short(self, end: yaml.Mark) -> None:
        if _TIGHT_COMMENT.match(self._lines[end.line], end.column):
            message = (
                "The # starts a comment, so the value ends before it. "
                "Put the value in quotes, or a space after the # if it is a comment."
            )
            self.warnings.append((end.line + 1, message))

    def _alias(self, event: Any) -> None:
        line = event.start_mark.line + 1
        anchored = self._anchors.get(event.anchor)
        if anchored is None:
            message = "No finished &anchor above has this name. If the * is text, quote the value."
            raise Unreadable(line, message)
        self._count(anchored.nodes, anchored.chars, line)
        self._check_depth(anchored.height, line)
        self._attach(anchored.node, anchored.height)

    def _start(self, event: Any) -> None:
        line = event.start_mark.line + 1
        if event.tag:
            self._check_tag(event.tag, line)
        self._check_depth(1, line)
        node = Mapping(line) if type(event) is yaml.MappingStartEvent else Sequence(line)
        self._open.append(_Open(node, event.anchor, self._nodes, self._chars))
        self._count(1, 0, line)

    def _end(self, _event: Any) -> None:
        ended = self._open.pop()
        node: Node = ended.node
        if isinstance(node, Mapping):
            for source in ended.merged:
                for key, value in source.entries.items():
                    node.entries.setdefault(key, value)
                    node.key_lines.setdefault(key, source.key_lines[key])
        if ended.is_placeholder:
            node = Scalar(node.line, "{{}}", '"')
        if ended.anchor:
            nodes, chars = self._nodes - ended.nodes_before, self._chars - ended.chars_before
            self._anchors[ended.anchor] = _Anchored(node, nodes, chars, ended.height)
        self._attach(node, ended.height)

    def _attach(self, node: Node, height: int = 0) -> None:
        parent = self._open[-1]
        if height >= parent.height:
            parent.height = height + 1
        if isinstance(parent.node, Sequence):
            parent.node.items.append(node)
        elif parent.key is None:
            parent.key = node
        else:
            key, parent.key = parent.key, None
            self._enter(parent, parent.node, key, node)

    def _enter(self, parent: _Open, mapping: Mapping, key: Node, value: Node) -> None:
        if not isinstance(key, Scalar):
            parent.is_placeholder = isinstance(key, Mapping) and not mapping.entries
            other = "A key must be text, not a list or a mapping. Put it in quotes."
            self.errors.append((key.line, _PLACEHOLDER if parent.is_placeholder else other))
        elif key.text == "<<" and not key.style:
            self._merge(parent, value, key.line)
        elif key.text in mapping.entries:
            first = mapping.key_lines[key.text]
            message = f"The key {key.text[:60]!r} is already on line {first}. Remove one of them."
            self.errors.append((key.line, message))
        else:
            mapping.entries[key.text] = value
            mapping.key_lines[key.text] = key.line

    def _merge(self, parent: _Open, value: Node, line: int) -> None:
        for source in value.items if isinstance(value, Sequence) else [value]:
            if isinstance(source, Mapping):
                parent.merged += (source,)
            else:
                self.errors.append((line, "<< merges mappings only. Give it a mapping's *alias."))

    def _check_tag(self, tag: str, line: int) -> None:
        if tag not in _TAGS:
            message = "A value that starts with ! is a YAML tag, and none are used here. Quote it."
            self.errors.append((line, message))

    def _check_depth(self, height: int, line: int) -> None:
        if len(self._open) - 1 + height > MAX_NESTING:
            raise Unreadable(line, f"This is nested over {MAX_NESTING} levels deep. Flatten it.")

    def _count(self, nodes: int, chars: int, line: int) -> None:
        self._nodes += nodes
        self._chars += chars
        if self._nodes > MAX_NODES or self._chars > MAX_EXPANDED_CHARS:
            raise Unreadable(
                line,
                f"With its aliases expanded, the file is over the limit of {MAX_NODES:,} values "
                f"or {MAX_EXPANDED_CHARS:,} characters. Use fewer aliases, or split it.",
            )


def leading_keys(text: str) -> list[str]:
    """The top-level keys, even of a file that does not parse."""
    margin = re.search(r"^( *)[^\s#%-]", text, re.MULTILINE)
    if margin and margin[0].endswith("{"):
        try:
            root = TreeBuilder(text).build()
        except Unreadable:
            return []
        return list(root.entries) if isinstance(root, Mapping) else []
    indent = margin[1] if margin else ""
    return re.findall(rf"""^{indent}["']?(\w[\w.-]*)["']? *:""", text, re.MULTILINE)
