"""Puts pydantic's findings into plain words: one message for each fault, and no value quoted."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from tauglich.engine.errors import suggest
from tauglich.engine.files.nodes import Location, Mapping, Node, Scalar, Sequence, child, is_blank
from tauglich.engine.files.scalars import OPENING_QUOTES, SMART_QUOTES
from tauglich.engine.files.schema import Shape
from tauglich.engine.text import counted, excerpt

_TEXT, _LIST, _MAPPING = "text", "a list", "a mapping (key: value)"
_NUMBER, _WHOLE = "a number", "a whole number"
_ODD_SPACES = "\xa0\u2002\u2003\u2007\u2009\u200b\u202f\u3000"
_ODD_SPACE = "This line has a no-break or other special space. Replace it with ordinary spaces."

# By the first word of pydantic's name for the error.
_WANTED = {
    "string": _TEXT,
    "path": _TEXT,
    "int": _WHOLE,
    "float": _NUMBER,
    "bool": "true or false",
    "list": _LIST,
    "tuple": _LIST,
    "set": _LIST,
    "dict": _MAPPING,
    "model": _MAPPING,
    "dataclass": _MAPPING,
}
_SENTENCES = {
    "greater_than": "This must be more than {gt:g}.",
    "greater_than_equal": "This must be at least {ge:g}.",
    "less_than": "This must be less than {lt:g}.",
    "less_than_equal": "This must be at most {le:g}.",
    "finite_number": "This must be a finite number.",
    "string_too_long": "This is too long. Shorten it to {max_length} characters.",
    "string_pattern_mismatch": "This must be of the form {pattern}.",
    "too_long": "This has too many entries. Keep at most {max_length}.",
    "value_error": "{error}",
    "assertion_error": "{error}",
}


@dataclass(frozen=True)
class _Finding:
    """An error, with the way to it split into keys of the file and the branches of unions."""

    error: ErrorDetails
    location: Location
    branches: tuple[tuple[Location, str | int], ...]
    node: Node
    shape: Shape
    parent: Shape
    wanted: tuple[str, ...]

    @property
    def is_unknown_key(self) -> bool:
        return self.error["type"] == "extra_forbidden"


def explain(error: ValidationError, root: Node, shape: Shape) -> list[tuple[Location, str]]:
    found = [_locate(details, root, shape) for details in error.errors(include_url=False)]
    findings = _likeliest_branches(found)
    misspelt = {
        (finding.location[:-1], _advice_on_key(finding))
        for finding in findings
        if finding.is_unknown_key
    }
    faults = []
    for finding in findings:
        if finding.error["type"] == "missing" and isinstance(finding.node, Mapping):
            key = finding.error["loc"][-1]
            if (finding.location, f"Did you mean {key!r}?") not in misspelt:
                faults.append(
                    (finding.location, _placed(finding.location, f"Add the key {key!r}."))
                )
        elif finding.is_unknown_key:
            faults.append((finding.location, _placed(finding.location[:-1], _unknown_key(finding))))
        else:
            faults.append((finding.location, _placed(finding.location, _sentence(finding))))
    return faults


def _locate(error: ErrorDetails, node: Node, shape: Shape) -> _Finding:
    location: Location = ()
    branches: list[tuple[Location, str | int]] = []
    parent = shape
    for step in error["loc"][:-1] if error["type"] == "missing" else error["loc"]:
        inner = child(node, step)
        if inner is not None:
            location, node, parent = (*location, step), inner, shape
            shape = shape.item if isinstance(step, int) else shape.entry(step)
        elif isinstance(step, str):
            branches.append((location, step))
    return _Finding(error, location, tuple(branches), node, shape, parent, _wanted(error))


def _wanted(error: ErrorDetails) -> tuple[str, ...]:
    """What should have been there, if the value is of another kind altogether."""
    name = error["type"]
    if name in ("literal_error", "enum"):
        expected = str(error["ctx"]["expected"]).replace("True", "true").replace("False", "false")
        return tuple(re.split(", | or ", expected))
    if name.endswith(("_type", "_parsing", "_from_float")) and name.split("_")[0] in _WANTED:
        return (_WANTED[name.split("_")[0]],)
    return ()


def _likeliest_branches(findings: list[_Finding]) -> list[_Finding]:
    """Of each union, keep the findings of the one alternative that the user was aiming at."""
    kept = [finding for finding in findings if not finding.branches]
    unions: dict[Location, dict[str | int, list[_Finding]]] = defaultdict(lambda: defaultdict(list))
    for finding in findings:
        if finding.branches:
            place, label = finding.branches[0]
            unions[place][label].append(replace(finding, branches=finding.branches[1:]))
    for place, branches in unions.items():
        options = [_likeliest_branches(branch) for branch in branches.values()]
        near = [
            option
            for option in options
            if not all(finding.wanted and finding.location == place for finding in option)
        ]
        if near:
            kept += min(near, key=lambda option: _distance(option, place))
        else:
            wanted = (kind for option in options for finding in option for kind in finding.wanted)
            kept.append(replace(options[0][0], wanted=tuple(dict.fromkeys(wanted))))
    return kept


def _distance(findings: list[_Finding], place: Location) -> tuple[int, int, int]:
    unknown = [f for f in findings if f.is_unknown_key and f.location[:-1] == place]
    missing = [f for f in findings if f.error["type"] == "missing" and f.location == place]
    meant = {_advice_on_key(finding) for finding in unknown}
    unexplained = [f for f in missing if f"Did you mean {f.error['loc'][-1]!r}?" not in meant]
    return len(unknown) + len(unexplained), -len(missing), len(findings)


def _unknown_key(finding: _Finding) -> str:
    key = str(finding.location[-1])
    if any(space in key for space in _ODD_SPACES):
        return _ODD_SPACE
    if key[:1] and key[0] in OPENING_QUOTES:
        return SMART_QUOTES
    if ":" in key:
        return f"The colon after {excerpt(key.partition(':')[0], 40)!r} needs a space after it."
    advice = _advice_on_key(finding)
    if is_blank(finding.node) and not advice.startswith("Did you mean"):
        advice += " If a comma cut a value short here, quote the value; write decimals as 0.5."
    return f"Unknown key {excerpt(key, 40)!r}. {advice}"


def _advice_on_key(finding: _Finding) -> str:
    return suggest(str(finding.location[-1])[:60].lower(), finding.parent.fields)


def _sentence(finding: _Finding) -> str:
    name, context = finding.error["type"], finding.error.get("ctx", {})
    if finding.wanted:
        return _wrong_kind(finding.node, finding.wanted)
    if name in ("too_short", "string_too_short"):
        if context["min_length"] == 1:
            return "This is empty. Fill it in."
        units = ("entry", "entries") if name == "too_short" else ("character", "characters")
        return f"This needs at least {counted(context['min_length'], *units)}."
    if name == "missing":
        return "This has too few entries. Add the rest."
    if name in _SENTENCES:
        return _SENTENCES[name].format(**context)
    return finding.error["msg"].replace("Input should", "This must").rstrip(".") + "."


def _wrong_kind(node: Node, wanted: tuple[str, ...]) -> str:
    if _NUMBER in wanted:
        wanted = tuple(kind for kind in wanted if kind != _WHOLE)
    kinds = f"{', '.join(wanted[:-1])} or {wanted[-1]}" if len(wanted) > 1 else wanted[0]
    if is_blank(node):
        return f"This has no value. Give it {kinds}, or remove it."
    if isinstance(node, Scalar):
        return f"This must be {kinds}.{_advice_on_value(node.text, wanted)}"
    found = "a list" if isinstance(node, Sequence) else "a mapping"
    if _TEXT in wanted:
        advice = " If it is text with a colon or brackets in it, put it in quotes."
    elif _LIST in wanted:
        advice = " Start each item with a hyphen and a space."
    else:
        advice = " Remove the hyphens or brackets." if isinstance(node, Sequence) else ""
    return f"This must be {kinds}, not {found}.{advice}"


def _advice_on_value(text: str, wanted: tuple[str, ...]) -> str:
    if any(space in text for space in _ODD_SPACES):
        return f" {_ODD_SPACE}"
    if (_NUMBER in wanted or _WHOLE in wanted) and re.search("[0-9]", text):
        return " Write plain digits, with no unit or grouping, and a point for decimals."
    if _MAPPING in wanted and re.match(r"[\w-]+:[^\s/]", text):
        return " A key's colon needs a space after it."
    if _LIST in wanted:
        return " Write it as [first, second]."
    advice = suggest(text[:60].lower(), [kind[1:-1] for kind in wanted if kind.startswith("'")])
    return f" {advice}" if advice.startswith("Did you mean") else ""


def _placed(location: Location, message: str) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{excerpt(step, 40)}" for step in location)
    return f"{''.join(steps).removeprefix('.')}: {message}" if location else message
