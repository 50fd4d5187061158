"""Amounts and times, short enough for a table. Unknown never looks like zero."""

from datetime import datetime

UNKNOWN = "?"


def money(usd: float | None, unknown: str = "unknown") -> str:
    if usd is None:
        return unknown
    if usd == 0:
        return "$0"
    if usd < 0.0001:
        return "<$0.0001"
    return f"${usd:,.2f}" if usd >= 0.1 else f"${usd:.4f}"


def size(number_of_bytes: int) -> str:
    for unit, factor in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if number_of_bytes >= factor:
            return f"{number_of_bytes / factor:,.1f} {unit}"
    return f"{number_of_bytes} B"


def duration(ms: float | None) -> str:
    if ms is None:
        return UNKNOWN
    if ms < 999.5:
        return f"{ms:.0f}ms"
    if ms < 9950:
        return f"{ms / 1000:.1f}s"
    return clock(ms / 1000)


def clock(seconds: float) -> str:
    """A span in whole seconds, for counters that tick."""
    minutes, rest = divmod(max(0, round(seconds)), 60)
    if minutes >= 60:
        return f"{minutes // 60}h{minutes % 60:02}m"
    return f"{minutes}m{rest:02}s" if minutes else f"{rest}s"


def count(number: float | None) -> str:
    """A whole number in full, and a mean to one decimal."""
    return UNKNOWN if number is None else f"{number:,.1f}".removesuffix(".0")


def percent(share: float | None) -> str:
    """Rounded down, so that a near miss never shows as the mark it missed."""
    return UNKNOWN if share is None else f"{int(share + 1e-9)}%"


def chance(p_value: float) -> str:
    """With as many digits as it takes to tell it from 0.05."""
    if p_value < 0.001:
        return "p < 0.001"
    digits = 5 if 0.0495 <= p_value < 0.05 else 3
    return f"p = {p_value:.{digits}f}".rstrip("0").rstrip(".")


def day(when: float | datetime | None) -> str:
    return _local(when, "%Y-%m-%d")


def moment(when: float | datetime | None) -> str:
    return _local(when, "%Y-%m-%d %H:%M")


def time_of_day(when: float | datetime | None) -> str:
    return _local(when, "%H:%M:%S")


def _local(when: float | datetime | None, form: str) -> str:
    if when is None:
        return UNKNOWN
    local = when.astimezone() if isinstance(when, datetime) else datetime.fromtimestamp(when)
    return local.strftime(form)
