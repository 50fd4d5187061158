"""A run's two lists: what is in flight, and the feed of results and warnings."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text

from tauglich.engine.records import NOT_TRIED, PLAIN_VARIANT, now
from tauglich.engine.runs.live import InFlight
from tauglich.engine.store.rows import AttemptFilter, AttemptRow, NoticeRow
from tauglich.tui.dashboard.trials.attempt_pane import flight_state, flight_step
from tauglich.tui.dashboard.widgets.columns import Row
from tauglich.tui.dashboard.widgets.table import Column, RowTable
from tauglich.tui.display.figures import clock, time_of_day
from tauglich.tui.display.marks import ALARM, DOUBT, QUIET, joined, model_text, verdict_mark
from tauglich.tui.display.safe import fit, safe_line

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

_LONGEST_FEED = 200
_ROOMY_PANE = 60
_ROOM_FOR_REASONS = 20
_NOTICES = {"deviation": ("‼", ALARM), "warning": ("!", DOUBT), "info": ("i", QUIET)}


class Event(NamedTuple):
    at: datetime
    what: AttemptRow | NoticeRow


def read_feed(history: "History", run_id: str) -> list[Event]:
    """The newest first. Warnings are not crowded out by results."""
    attempts = history.attempts(AttemptFilter(run_id=run_id), limit=_LONGEST_FEED)
    events = [Event(attempt.finished_at, attempt) for attempt in attempts]
    shown = {attempt.attempt_id for attempt in attempts if attempt.verdict == "deviated"}
    notices = history.notices(run_id, _LONGEST_FEED)
    events += [Event(note.noted_at, note) for note in notices if note.attempt_id not in shown]
    return sorted(events, key=lambda event: event.at, reverse=True)


class _RunList(RowTable[Row]):
    scripted: Collection[str] = ()
    _measured: frozenset[tuple[str, str, str]] = frozenset()
    _case_width = _model_width = 0

    def model_name(self, model: str, variant: str) -> Text:
        name = model_text(model, variant, scripted=model in self.scripted)
        name.stylize(QUIET)
        return name

    def measure(self, names: Iterable[tuple[str, str, str]]) -> None:
        """Take note of the cases, models and variants. Columns only grow, so rows hold still."""
        new = frozenset(names) - self._measured
        self._measured = self._measured | new if len(self._measured) < _LONGEST_FEED else new
        for case, model, variant in new:
            self._case_width = max(self._case_width, safe_line(case).cell_len)
            self._model_width = max(self._model_width, self.model_name(model, variant).cell_len)

    def names(self, case: str, model: Text, taken: int) -> Text:
        """The case and the model in two columns. In a narrow one, the provider gives way."""
        room = min(self._case_width + self._model_width, self.room[0] - taken - 1)
        width = min(self._model_width, max(room * 9 // 20, room - self._case_width))
        if model.cell_len > width:
            model = model[model.plain.rfind("/") + 1 :]
        name = fit(model, width, middle=" " not in model.plain)  # A note would crowd the name out.
        return Text.assemble(fit(safe_line(case), room - width), " ", name)


class Feed(_RunList[Event]):
    def __init__(self) -> None:
        columns: list[Column[Event]] = [
            Column(
                "", lambda event: Text(time_of_day(event.at), QUIET), width=8, needs=_ROOMY_PANE
            ),
            Column("", self._words, width=10, flex=1),
        ]
        super().__init__(
            columns, lambda event: event, title="Results", empty="No result yet.", id="feed"
        )

    def show(self, events: Sequence[Event]) -> None:
        """The cursor stays on the newest, unless it was moved away."""
        results = (event.what for event in events if isinstance(event.what, AttemptRow))
        self.measure((f"{row.suite}:{row.case_id}", row.model, row.variant) for row in results)
        at_newest = self.cursor == 0
        self.set_rows(events, keep_cursor=not at_newest)

    def _words(self, event: Event) -> Text:
        what = event.what
        if isinstance(what, NoticeRow):
            mark, style = _NOTICES[what.level]
            return Text.assemble((f"{mark}  ", style), safe_line(what.text, style))
        taken = 13 if self.size.width >= _ROOMY_PANE else 3
        model = self.model_name(what.model, what.variant)
        names = self.names(f"{what.suite}:{what.case_id}", model, taken)
        line = Text.assemble(fit(verdict_mark(what.verdict), 3), names)
        room = self.room[0] - taken - names.cell_len
        if what.verdict in ("pass", "answered") or room < _ROOM_FOR_REASONS:
            return line
        # One warning says why an endpoint or a judge was given up.
        reason = "not tried" if what.cause == NOT_TRIED else what.reason
        style = ALARM if what.verdict == "deviated" else QUIET
        return Text.assemble(line, " ", safe_line(reason, style, 200))


def _identity(flight: InFlight) -> tuple[str, str | None]:
    return flight.attempt_id, flight.judge


def _names(flight: InFlight) -> tuple[str, str, str]:
    case = f"{flight.suite}:{flight.case_id}"
    if flight.judge:
        return f"judging {case}", flight.judge, PLAIN_VARIANT
    return case, flight.model, flight.variant


class InFlightList(_RunList[InFlight]):
    def __init__(self) -> None:
        columns: list[Column[InFlight]] = [
            # What ticks stands first, since a line is sent from its start to its last change.
            Column("", lambda f: Text(clock(now() - f.started_at), QUIET), width=5, right=True),
            Column("", flight_step, width=7, needs=_ROOMY_PANE),
            Column("", self._words, width=10, flex=1),
        ]
        super().__init__(
            columns,
            _identity,
            title="In flight",
            empty="Nothing just now.",
            id="flights",
        )

    def show(self, flights: Sequence[InFlight]) -> None:
        """A newcomer takes the row of one that has landed, so that the other rows hold still."""
        self.measure(map(_names, flights))
        current = {_identity(flight): flight for flight in flights}
        stayed = [current.pop(_identity(flight), None) for flight in self.rows]
        newcomers = list(current.values())
        while len(stayed) > len(flights):
            if last := stayed.pop():
                newcomers.append(last)
        self.set_rows([flight or newcomers.pop(0) for flight in stayed] + newcomers)

    def _words(self, flight: InFlight) -> Text:
        case, *who = _names(flight)
        model = self.model_name(*who)
        if flight.waiting:
            return joined(flight_state(flight), model, between="  ")
        return self.names(case, model, 16 if self.size.width >= _ROOMY_PANE else 7)
