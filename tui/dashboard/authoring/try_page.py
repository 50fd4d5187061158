"""The page on which a model is given one task, and is watched at it."""

from functools import partial
from typing import TYPE_CHECKING

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.suggester import SuggestFromList
from textual.widgets import Input, Label

from tauglich.engine.runs.orders import Limits, NewRun
from tauglich.engine.store.rows import AttemptFilter
from tauglich.tui.dashboard.authoring.keeping import ask_to_keep
from tauglich.tui.dashboard.screens import Page
from tauglich.tui.dashboard.trials.attempt_pane import AttemptPane
from tauglich.tui.display.kept import UNGRADED

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

_INTRODUCTION = f"Name a tool and a model, write a task, and press Enter.\n\n{UNGRADED}"


class TryPage(Page):
    HELP = """
    A try gives a model one task with a real tool, in a throwaway world. It needs no trial, and
    enters no matrix. The world is empty, unless World names a trial whose setup it should take.

    If the model did right, K makes a trial of it. If not, K keeps it as an example that must fail.
    """
    BINDINGS = [
        Binding("K", "keep", "Keep", id="keep", tooltip="Keep it as a trial or an example"),
        Binding("o", "open", "Open", id="open_try", tooltip="The attempt in full"),
        Binding("i", "another", "Another task", id="another_try"),
    ]

    def __init__(self) -> None:
        super().__init__("Try", "no check grades its task", name="try")
        self._tool = Input(compact=True, id="try-tool")
        self._model = Input(placeholder="PROVIDER/NAME", compact=True, id="try-model")
        self._world = Input(placeholder="empty", compact=True, id="try-world")
        self._request = Input(compact=True, id="try-task")
        self._pane = AttemptPane("Attempt", id="try-attempt")
        self._run_id: str | None = None

    def body(self) -> ComposeResult:
        with Vertical(id="try-form", classes="pane"):
            with Horizontal():
                yield from (Label("Tool"), self._tool, Label("Model"), self._model)
                yield from (Label("World"), self._world)
            yield Horizontal(Label("Task"), self._request)
        yield self._pane

    def on_mount(self) -> None:
        self._pane.follow(None, _INTRODUCTION)
        self.in_thread(self._list_names, self._suggest)

    def _list_names(self) -> tuple[list[str], list[str]]:
        from tauglich.engine.tools.catalog import ToolCatalog  # Heavy.

        config = self.dashboard.config
        return ToolCatalog(config).in_use(), [*config.models]

    def _suggest(self, names: tuple[list[str], list[str]]) -> None:
        for field, known in zip((self._tool, self._model), names, strict=True):
            field.suggester = SuggestFromList(known)

    @on(Input.Submitted)
    def _start(self) -> None:
        for field in (self._tool, self._model, self._request):
            if not field.value.strip():
                field.focus()
                return
        fields = (self._tool, self._model, self._request, self._world)
        self.in_thread(partial(self._order, *(f.value.strip() for f in fields)), self._place)

    def _order(self, tool: str, model: str, task: str, world: str) -> tuple[NewRun, list[str]]:
        from tauglich.engine.authoring.tries import try_order  # Heavy.

        return try_order(self.dashboard.config, tool, model, task, world or None, Limits())

    def _place(self, ordered: tuple[NewRun, list[str]]) -> None:
        order, warnings = ordered
        start = partial(self.dashboard.run_control.start, order, self._started)
        if warnings:
            self.dashboard.confirm("Try it on real data?", warnings[0], then=start, yes="Try")
        else:
            start()

    def _started(self, run_id: str) -> None:
        self._run_id = run_id
        self._pane.follow(None, "Starting…")
        self._pane.focus()
        self.reload()

    def tick(self) -> None:
        for run_id, flight in self.dashboard.activity.flights():
            if run_id == self._run_id:
                self._pane.follow(flight.attempt_id)
        self._pane.follower.tick()

    def reload(self) -> None:
        if self._run_id is not None:
            self.read(partial(_result_of, self._run_id), self._landed)

    def _landed(self, result: tuple[str | None, str]) -> None:
        attempt_id, trouble = result
        if attempt_id is not None or trouble:
            self._pane.follow(attempt_id, trouble)
            self._pane.follower.reload()

    def action_keep(self) -> None:
        if detail := self._pane.follower.detail:
            ask_to_keep(self, detail.attempt.attempt_id)
        else:
            self.dashboard.tell("There is no finished attempt yet.")

    def action_open(self) -> None:
        if attempt_id := self._pane.follower.attempt_id:
            self.dashboard.open_attempt(attempt_id)

    def action_another(self) -> None:
        self._request.focus()


def _result_of(run_id: str, history: "History") -> tuple[str | None, str]:
    """The attempt's id, or else why there will be none."""
    run = history.run(run_id)
    rows = history.attempts(AttemptFilter(run_id=run_id))
    if rows or run.state == "running":
        return (rows[0].attempt_id if rows else None), ""
    return None, f"The try has no result: {run.reason or 'its worker died'}."
