"""One attempt from its first token to its verdict, for whichever pane shows it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from rich.text import Text

from tauglich.engine.errors import InputError
from tauglich.engine.records import Entry, now
from tauglich.engine.runs.live import InFlight, read_live_transcript
from tauglich.engine.store.layout import run_folder
from tauglich.engine.store.rows import AttemptDetail
from tauglich.tui.dashboard.node import DashboardNode
from tauglich.tui.dashboard.widgets.text_pane import TextPane
from tauglich.tui.display.answer import answer_lines, grading_lines
from tauglich.tui.display.attempt import paragraphs, summary_lines
from tauglich.tui.display.figures import clock
from tauglich.tui.display.marks import DOUBT, QUIET, joined, model_text, verdict_text
from tauglich.tui.display.safe import safe, safe_line
from tauglich.tui.display.transcript import transcript_lines

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

LONGEST_TEXT = 40_000  # Characters of one message; more would make the keys wait.

_Comparison = tuple[str, AttemptDetail | str]


def flight_step(flight: InFlight) -> str:
    return f"step {'?' if flight.step is None else flight.step}"


def flight_state(flight: InFlight) -> Text:
    if flight.waiting:
        return safe_line(f"◷ {flight.waiting}", DOUBT)
    return Text("judging" if flight.judge else flight_step(flight))


class AttemptFollower:
    """It reads the live files while the attempt is in flight, and the history afterwards."""

    def __init__(self, owner: DashboardNode, changed: Callable[[], object]) -> None:
        self.attempt_id: str | None = None
        self.flight: InFlight | None = None
        self.entries: list[Entry] = []
        self.detail: AttemptDetail | None = None
        self.in_flight = False
        self._trouble = ""
        self._owner = owner
        self._changed = changed

    def follow(self, attempt_id: str | None) -> None:
        if attempt_id != self.attempt_id:
            self.attempt_id, self.flight, self.detail = attempt_id, None, None
            self.entries, self.in_flight, self._trouble = [], False, ""
            self.tick()
            self.reload()

    def show(self, detail: AttemptDetail) -> None:
        """Follow one that has been read already."""
        if detail.attempt.attempt_id != self.attempt_id:
            self.attempt_id, self.flight, self.detail = detail.attempt.attempt_id, None, None
        if self.detail is None:
            self._found((detail.attempt.attempt_id, detail))

    def tick(self) -> None:
        if self.detail is not None:
            return
        dashboard = self._owner.dashboard
        flights = dashboard.activity.flights()
        found = next((pair for pair in flights if pair[1].attempt_id == self.attempt_id), None)
        landed, self.in_flight = self.in_flight and found is None, found is not None
        if found is not None:
            run_id, self.flight = found
            folder = run_folder(dashboard.home, run_id)
            self.entries = read_live_transcript(folder, self.flight.attempt_id) or self.entries
            self._changed()
        elif landed:
            self.reload()

    def reload(self) -> None:
        """Only an answer can still change once it is recorded: a judge may score it."""
        settled = self.detail is not None and self.detail.attempt.kind == "trial"
        if (attempt_id := self.attempt_id) and not self.in_flight and not settled:
            self._owner.read(lambda history: _look_up(history, attempt_id), self._found)

    def _found(self, found: _Comparison) -> None:
        attempt_id, result = found
        if attempt_id != self.attempt_id or result == self.detail:
            return
        if isinstance(result, str):
            self._trouble = "The run ended before this attempt did." if self.flight else result
        else:
            self.detail, self.entries, self.in_flight = result, result.transcript, False
        self._changed()

    @property
    def names(self) -> list[Text]:
        """The model and the case."""
        known = self.detail.attempt if self.detail else self.flight
        if known is None:
            return []
        scripted = self.detail is not None and self.detail.scripted
        model = model_text(known.model, known.variant, scripted=scripted)
        return [model, safe_line(f"{known.suite}:{known.case_id}")]

    def summary(self) -> list[Text]:
        if self.detail is not None:
            return summary_lines(self.detail)
        if self.flight is None or not self.in_flight:
            return [safe_line(self._trouble, QUIET)]
        elapsed = Text(clock(now() - self.flight.started_at), QUIET)
        return [joined(verdict_text("running"), flight_state(self.flight), elapsed)]

    def transcript(self) -> list[Text]:
        if self.detail is not None and self.detail.attempt.kind == "prompt":
            return answer_lines(self.detail)
        if self.detail is not None and not self.entries:
            return [Text("No transcript was kept.", QUIET)]
        return transcript_lines(self.entries, LONGEST_TEXT)


def _look_up(history: "History", attempt_id: str) -> _Comparison:
    try:
        return attempt_id, history.attempt(attempt_id)
    except InputError as error:
        return attempt_id, str(error)


class AttemptPane(TextPane):
    """An attempt in one pane: streaming while it runs, and then with its verdict on top."""

    def __init__(self, label: str = "", *, id: str | None = None) -> None:
        super().__init__(label, id=id)
        self.follower = AttemptFollower(self, self._draw_attempt)
        self._label = label
        self._showing: tuple[str | None, bool] = (None, False)

    def follow(self, attempt_id: str | None, otherwise: str = "") -> None:
        self.follower.follow(attempt_id)
        if attempt_id is None:
            self._showing = (None, False)
            self.set_title(self._label)
            self.show([safe(otherwise)])

    def _draw_attempt(self) -> None:
        follower, detail = self.follower, self.follower.detail
        if detail is None:
            lines = paragraphs(follower.transcript(), follower.summary())
        else:
            grading = grading_lines(detail) if detail.attempt.kind == "prompt" else []
            lines = paragraphs(follower.summary(), follower.transcript(), grading)
        showing = (follower.attempt_id, detail is None)
        self.set_title(joined(self._label, *follower.names[::-1]))
        self.show(lines, keep=showing == self._showing, follow=detail is None)
        self._showing = showing
