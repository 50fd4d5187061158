"""Progress as lines of text, few enough for a log."""

import time
from collections.abc import Callable

Report = Callable[[str], None]

_SECONDS_BETWEEN_LINES = 2.0


class Progress:
    """Reports lines such as `downloading smollm2-360m: 42% of 724 MB`."""

    def __init__(self, activity: str, report: Report) -> None:
        self._activity = activity
        self._report = report
        self._last_line = ""
        self._due = 0.0

    def __call__(self, done: int, total: int) -> None:
        if not total or time.monotonic() < self._due:
            return
        line = f"{self._activity}: {100 * done // total}% of {total / 1e6:,.0f} MB"
        if line != self._last_line:
            self._last_line, self._due = line, time.monotonic() + _SECONDS_BETWEEN_LINES
            self._report(line)
