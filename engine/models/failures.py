"""Why one try brought no reply, read from whatever shape the endpoint's error has."""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from tauglich.engine.models.jsonio import dig, encode
from tauglich.engine.models.setup.providers import ErrorRule, table

_PASSING_CAUSES = frozenset(
    {"unreachable", "timeout", "broken_stream", "server_error", "rate_limited", "loading"}
)


@dataclass(eq=False)
class Failure(Exception):
    cause: str
    message: str  # Foreign text: not yet redacted or bounded.
    advice: str = ""
    status: int | None = None
    param: str = ""  # The request field that the endpoint blames.
    retry_after: float | None = None
    should_retry: bool | None = None  # The endpoint's own word on it.
    body: bytes = field(default=b"", repr=False)  # Of an HTTP error, as it came.

    @property
    def may_pass(self) -> bool:
        if self.should_retry is None or self.cause in ("no_money", "model_quota"):
            return self.cause in _PASSING_CAUSES
        return self.should_retry


def failure_from(body: Any, status: int = 200, headers: Mapping[str, str] = {}) -> Failure:
    """Classify an error body: decoded JSON, or else text. An error in a stream has status 200."""
    if isinstance(body, list) and body:
        body = body[0]
    error = dig(body, "error") or dig(body, "detail") or body
    code = str(dig(error, "code"))
    if status == 200 and len(code) == 3 and code.isdecimal() and int(code) >= 400:
        status = int(code)
    wait = retry_after(headers)
    rule = _rule_for(encode(error).decode().lower(), status, wait)
    return Failure(
        rule.cause,
        _message(error),
        rule.advice,
        status,
        param=str(dig(error, "param") or ""),
        retry_after=wait,
        should_retry={"true": True, "false": False}.get(headers.get("x-should-retry", "")),
    )


def _rule_for(text: str, status: int, wait: float | None) -> ErrorRule:
    for rule in table().errors:
        if (
            (not rule.statuses or status in rule.statuses)
            and (not rule.markers or any(marker in text for marker in rule.markers))
            and (not rule.needs_retry_after or wait is not None)
        ):
            return rule
    passing = status in (200, 408, 409, 425) or status >= 500
    return ErrorRule("server_error" if passing else "rejected")


def _message(error: Any) -> str:
    message = dig(error, "message") or error or "no reason given"
    text = message if isinstance(message, str) else encode(message).decode()
    upstream = dig(error, "metadata", "raw")  # OpenRouter's own message says next to nothing.
    return f"{text}: {upstream}" if isinstance(upstream, str) else text


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that the endpoint asks us to wait, if it gives a usable number."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if text := headers.get(name):
            try:
                seconds = float(text) * unit
            except ValueError:
                seconds = _seconds_until(text)
            if math.isfinite(seconds) and seconds >= 0:
                return seconds
    return None


def _seconds_until(date: str) -> float:
    from email.utils import mktime_tz, parsedate_tz

    try:
        parts = parsedate_tz(date)
        return mktime_tz(parts) - time.time() if parts else math.nan
    except (ValueError, OverflowError):
        return math.nan
