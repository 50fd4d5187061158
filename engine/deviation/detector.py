"""Tells whether a reply is the one that its assignment asked for."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tauglich.engine.deviation.fields import ERROR, ReplySpec, agrees, filled, is_empty, word
from tauglich.engine.matching.json_objects import Unusable, find_object, parse
from tauglich.engine.records import Call
from tauglich.engine.text import counted, excerpt

DEVIATED = "deviated"
NOT_READ = "not_read"

_FOUND_NOTHING = re.compile(r"\A\W*(no|nothing|kein\w*)\b|not found|nicht gefunden", re.IGNORECASE)
_OPENING = re.compile(r"\s*(?:```\w*\s*)?(?:\{|\Z)")
# A key and the start of its value, if that is a text, an object or a list with something in it.
_FILLED_FIELD = re.compile(r'"(\w+)"\s*:\s*(?:"|(?=[{\[]\s*[^\s}\]]))([^"]+)')


@dataclass(frozen=True, slots=True)
class Detection:
    status: str  # One that the assignment allows, `deviated`, or `not_read` for no reply at all.
    reason: str  # For a deviation, what came back instead.
    fields: Mapping[str, Any] = field(default_factory=dict)  # Without the empty ones.

    @property
    def deviated(self) -> bool:
        return self.status == DEVIATED


def detect(text: str, spec: ReplySpec, audit: Sequence[Call] | None = None) -> Detection:
    """Read a reply. An empty audit says that nothing was called; None, that nobody knows."""
    found = find_object(text, ["status"])
    if isinstance(found, Unusable):
        return Detection(NOT_READ if found.kind == "empty" else DEVIATED, found.reason)
    fields = filled(found)
    if any(not is_empty(value) and fields[word(key)] != value for key, value in found.items()):
        return Detection(DEVIATED, "it gave one field twice, with values that differ")
    written = _as_text(fields.get("status", ""))
    status = word(written)
    if status not in spec.statuses:
        allowed = ", ".join(spec.statuses)
        return Detection(DEVIATED, f"its status is “{excerpt(written)}”, and not one of {allowed}")
    fault = _filled_on_error(fields, spec) if status == ERROR else None
    if fault is None and audit is not None:
        fault = _unbacked(status, fields, spec, audit)
    if fault is not None:
        return Detection(DEVIATED, fault)
    return Detection(status, f"it replied in the form asked for, with status {status!r}", fields)


def has_strayed(beginning: str, spec: ReplySpec) -> bool:
    """Whether a reply that was cut off had left its form by then, whatever was to follow."""
    texts = {word(key): text for key, text in reversed(_FILLED_FIELD.findall(beginning))}
    if "status" not in texts:
        return not _OPENING.match(beginning)
    status = word(texts["status"])
    is_filled = any(not is_empty(texts.get(name)) for name in spec.empty_on_error)
    return status not in spec.statuses or (status == ERROR and is_filled)


def _filled_on_error(fields: Mapping[str, Any], spec: ReplySpec) -> str | None:
    for name in spec.empty_on_error:
        if name in fields:
            text = _as_text(fields[name])
            size = counted(len(text), "character")
            return f"it reported an error, but its `{name}` holds {size}: “{excerpt(text)}”"
    return None


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _unbacked(
    status: str, fields: Mapping[str, Any], spec: ReplySpec, audit: Sequence[Call]
) -> str | None:
    """Why the audit does not bear the reply out, or None if it does."""
    tool = spec.backed_by
    if tool is None:
        return None
    calls = [call for call in audit if call.tool == tool]
    results = [call.result for call in calls if call.ok]
    if status == ERROR:
        # Where no result is to be copied, an earlier success may have been a mere look around.
        if results and (spec.copied or calls[-1].ok):
            return f"it reported an error, although {tool} answered"
        if calls or _searched_in_vain(tool, spec.searched_with, audit):
            return None
        return f"it reported an error, but the audit shows no attempt at {tool} that failed"
    if not results:
        return f"it reported {status!r}, but the audit shows no successful call of {tool}"
    claims = {name: fields[name] for name in spec.copied if name in fields}
    differences = [_difference(claims, result) for result in results]
    if None in differences:
        return None
    return f"its `{differences[-1]}` is not what {tool} returned: “{excerpt(results[-1])}”"


def _searched_in_vain(tool: str, search: str | None, audit: Sequence[Call]) -> bool:
    searches = [call for call in audit if call.tool == search]
    return bool(searches) and not any(call.ok and _lists(call.result, tool) for call in searches)


def _lists(result: str, tool: str) -> bool:
    """Whether a search's result offers the tool. Echoing the query does not."""
    if fields := _fields(result):
        result = str([value for name, value in fields.items() if name not in ("query", ERROR)])
    elif _FOUND_NOTHING.search(result):
        return False
    return tool in result


def _difference(claims: Mapping[str, Any], result: str) -> str | None:
    source = _fields(result)
    return next((name for name in claims if not agrees(claims[name], source.get(name))), None)


def _fields(result: str) -> dict[str, Any]:
    try:
        value = parse(result)
    except ValueError:
        return {}
    return filled(value) if isinstance(value, dict) else {}
