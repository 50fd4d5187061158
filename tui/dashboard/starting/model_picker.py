"""Which models to run: those known here, and any that the user types."""

from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text
from textual.binding import Binding

from tauglich.engine.models.local.names import BUILT_IN_NAMES
from tauglich.tui.dashboard.starting.checklist import Checklist
from tauglich.tui.dashboard.widgets.columns import Column
from tauglich.tui.display.marks import CONTROLS, QUIET, is_scripted

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

_RECENT_RUNS = 200


class Candidate(NamedTuple):
    name: str
    origin: str


class ModelPicker(Checklist[Candidate]):
    BINDINGS = [Binding("a", "add", "Add model", id="add_model", tooltip="Type a model's name")]

    def __init__(self) -> None:
        columns: list[Column[Candidate]] = [
            Column("", lambda candidate: candidate.name, flex=1, middle=True),
            Column("", lambda candidate: Text(candidate.origin, QUIET)),
        ]
        super().__init__(columns, lambda candidate: candidate.name, "Models", id="models")
        self._candidates: list[Candidate] = []

    def on_mount(self) -> None:
        self.read(self._known, self._offer)

    def _known(self, history: "History") -> list[Candidate]:
        used = [model for run in history.runs(limit=_RECENT_RUNS) for model in run.models]
        embedded = [f"local/{name.removeprefix('local/')}" for name in BUILT_IN_NAMES]
        return [
            *(Candidate(name, "configured") for name in self.dashboard.config.models),
            *(Candidate(name, "used") for name in used if name not in embedded + CONTROLS),
            *(Candidate(name, "embedded") for name in embedded),
            *(Candidate(name, "scripted") for name in CONTROLS),
        ]

    def _offer(self, candidates: list[Candidate]) -> None:
        """They go on top; a name that is there already keeps its first origin."""
        by_name: dict[str, Candidate] = {}
        for candidate in [*candidates, *self._candidates]:
            by_name.setdefault(candidate.name, candidate)
        self._candidates = list(by_name.values())
        self.set_rows(self._candidates)

    def action_add(self) -> None:
        names = [candidate.name for candidate in self._candidates]
        self.dashboard.ask("Model (PROVIDER/NAME):", self._add, suggestions=names)

    def _add(self, typed: str) -> None:
        if names := typed.split():
            self.set_filter("")
            self._offer([Candidate(n, "scripted" if is_scripted(n) else "typed") for n in names])
            self.mark([*self.marked, *names])
            self.move_to(names[0])
