"""A run's two lists: what is in flight, and the feed of results and warnings."""

from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text

from tauglich.engine.records import now
from tauglich.engine.runs.live import InFlight
from tauglich.engine.store.rows import AttemptFilter, AttemptRow, NoticeRow
from tauglich.tui.dashboard.trials.following import flight_state
from tauglich.tui.dashboard.widgets.table import Column, RowTable
from tauglich.tui.display.figures import clock, time_of_day
from tauglich.tui.display.marks import ALARM, DOUBT, QUIET, joined, model_text, verdict_mark
from tauglich.tui.display.safe import fit, safe_line

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

_LONGEST_FEED = 200
_LONGEST_NAME = 30
_NOTICES = {"deviation": ("‼", ALARM), "warning": ("!", DOUBT), "info": ("i", QUIET)}


class Event(NamedTuple):
    at: datetime
    what: AttemptRow | NoticeRow


def read_feed(history: "History", run_id: str) -> list[Event]:
    """The newest first. Warnings are not crowded out by results."""
    attempts = history.attempts(AttemptFilter(run_id=run_id), limit=_LONGEST_FEED)
    events = [Event(attempt.finished_at, attempt) for attempt in attempts]
    events += [Event(note.noted_at, note) for note in history.notices(run_id, _LONGEST_FEED)]
    return sorted(events, key=lambda event: event.at, reverse=True)


def _short_model(model: str, variant: str) -> Text:
    name = model_text(model, variant)
    return fit(name, min(name.cell_len, _LONGEST_NAME), middle=True)


def _mark(event: Event) -> Text:
    what = event.what
    return (
        Text(*_NOTICES[what.level]) if isinstance(what, NoticeRow) else verdict_mark(what.verdict)
    )


def _words(event: Event) -> Text:
    what = event.what
    if isinstance(what, NoticeRow):
        return safe_line(what.text, _NOTICES[what.level][1])
    reason = "" if what.verdict in ("pass", "answered") else safe_line(what.reason, QUIET, 200)
    model = _short_model(what.model, what.variant)
    model.stylize(QUIET)
    return joined(f"{what.suite}:{what.case_id}", model, reason, between="  ")


def feed_table() -> RowTable[Event]:
    columns: list[Column[Event]] = [
        Column("", lambda event: Text(time_of_day(event.at), QUIET), width=8, needs=60),
        Column("", lambda event: fit(_mark(event), 3).append_text(_words(event)), width=10, flex=1),
    ]
    return RowTable(
        columns, lambda event: event, title="Results", empty="No result yet.", id="feed"
    )


def _flight_words(flight: InFlight) -> Text:
    model = _short_model(flight.judge or flight.model, "none" if flight.judge else flight.variant)
    model.stylize(QUIET)
    waiting = flight_state(flight) if flight.waiting or flight.judge else ""
    return joined(waiting, f"{flight.suite}:{flight.case_id}", model, between="  ")


def flight_table() -> RowTable[InFlight]:
    columns: list[Column[InFlight]] = [
        Column("", _flight_words, width=10, flex=1),
        Column("", lambda flight: f"step {flight.step}", width=7, needs=60),
        Column("", lambda f: Text(clock(now() - f.started_at), QUIET), width=5, right=True),
    ]
    return RowTable(
        columns,
        lambda flight: (flight.attempt_id, flight.judge),
        title="In flight",
        empty="Nothing just now.",
        id="flights",
    )
