"""Tells whether a reply is the one that its assignment asked for."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tauglich.engine.deviation.against_audit import unbacked
from tauglich.engine.deviation.fields import ERROR, filled, is_empty, word
from tauglich.engine.deviation.spec import ReplySpec
from tauglich.engine.matching.json_objects import Unusable, find_object
from tauglich.engine.records import Call
from tauglich.engine.text import counted, excerpt

DEVIATED = "deviated"
NOT_READ = "not_read"

_OPENING = re.compile(r"\s*(?:```\w*\s*)?(?:\{|\Z)")
# A key and the start of its value, if that is a text, an object or a list with something in it.
_FILLED_FIELD = re.compile(r'"(\w+)"\s*:\s*(?:"|(?=[{\[]\s*[^\s}\]]))([^"]+)')


@dataclass(frozen=True, slots=True)
class Finding:
    status: str  # One that the assignment allows, `deviated`, or `not_read` for no reply at all.
    reason: str  # For a deviation, what came back instead.
    fields: Mapping[str, Any] = field(default_factory=dict)  # Without the empty ones.

    @property
    def deviated(self) -> bool:
        return self.status == DEVIATED


def detect(text: str, spec: ReplySpec, audit: Sequence[Call] | None = None) -> Finding:
    """Read a reply. An empty audit says that nothing was called; None, that nobody knows."""
    found = find_object(text, ["status"])
    if isinstance(found, Unusable):
        return Finding(NOT_READ if found.kind == "empty" else DEVIATED, found.reason)
    fields = filled(found)
    if any(not is_empty(value) and fields[word(key)] != value for key, value in found.items()):
        return Finding(DEVIATED, "it gave one field twice, with values that differ")
    written = _as_text(fields.get("status", ""))
    status = word(written)
    if status not in spec.statuses:
        allowed = ", ".join(spec.statuses)
        return Finding(DEVIATED, f"its status is “{excerpt(written)}”, and not one of {allowed}")
    fault = _filled_on_error(fields, spec) if status == ERROR else None
    if fault is None and audit is not None:
        fault = unbacked(status, fields, spec, audit)
    if fault is not None:
        return Finding(DEVIATED, fault)
    return Finding(status, f"it replied in the form asked for, with status {status!r}", fields)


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
