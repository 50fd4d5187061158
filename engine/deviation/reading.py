"""A usage reader's reply, turned into a status and a number of slots."""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from tauglich.engine.deviation.detector import NOT_READ, detect
from tauglich.engine.deviation.fields import ReplySpec, filled, number
from tauglich.engine.errors import InputError
from tauglich.engine.records import Call

WITHOUT_EVIDENCE = 2
USAGE_REPLY = ReplySpec(
    statuses=["ok", "not_applicable", "unavailable", "error"],
    empty_on_error=["plan"],
    backed_by="get_usage",
    copied=["status", "plan", "windows"],
    searched_with="tool_search",
)

# Unless the caller has set up logging, Python writes a warning to standard error as it is.
_log = logging.getLogger("tauglich")


@dataclass(frozen=True, slots=True)
class Reading:
    status: str  # ok, not_applicable, unavailable, error, not_read or deviated.
    slots: int
    reason: str


def read_usage(
    reply: str | None, max_slots: int = 8, audit: Sequence[Call] | None = None
) -> Reading:
    """Read the reply of an agent that was to call `get_usage`. A deviation logs a WARNING line.

    `audit` is every call that the reader made. Without it, two things cannot be seen: a reader
    that strayed and then wrote the exact error form, and an invented reading with status `ok`.
    """
    if max_slots < 1:
        raise InputError(f"The maximum of slots is {max_slots}. Give at least 1.")
    detection = detect(reply or "", USAGE_REPLY, audit)
    status, reason = detection.status, detection.reason
    percents = _percents(detection.fields.get("windows"))
    if status == "ok" and not percents:
        status, reason = NOT_READ, "`ok` needs windows, each with a `used_percent` from 0 to 100"
    if detection.deviated:
        _log.warning("WARNING The reader left its assignment, to report the usage: %s", reason)
    return Reading(status, slots_for(status, percents, max_slots), reason)


def _percents(windows: object) -> list[Decimal]:
    """How full each window is. One unreadable window spoils all, since it may be the fullest."""
    if not isinstance(windows, list):
        return []
    percents = []
    for window in windows:
        percent = number(filled(window).get("used_percent")) if isinstance(window, dict) else None
        if percent is None or not 0 <= percent <= 100:
            return []
        percents.append(percent)
    return percents


def slots_for(status: str, percents: Sequence[Decimal], maximum: int) -> int:
    """The slots for a reading, given how full each of its windows is."""
    if status == "not_applicable":
        return maximum
    if status == "ok":
        # In floats, 10 * (1 - 0.7) is above 3 and would round up to 4.
        return math.ceil(maximum * (1 - Fraction(max(percents)) / 100))
    return min(WITHOUT_EVIDENCE, maximum)
