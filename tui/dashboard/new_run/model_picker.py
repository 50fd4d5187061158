"""Which models to run: those known here, those that the endpoints list, and any that is typed."""

from collections.abc import Iterable, Sequence
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from rich.text import Text
from textual.binding import Binding
from textual.strip import Strip

from tauglich.engine.analysis.choosing import Candidate, Results, recommend
from tauglich.engine.records import is_scripted, is_selected
from tauglich.tui.dashboard.new_run.checklist import Checklist
from tauglich.tui.dashboard.widgets.columns import Column
from tauglich.tui.display.candidates import (
    PRICE_HEADING,
    price_text,
    row_text,
    shipped_text,
    tool_score,
)
from tauglich.tui.display.marks import CONTROLS, DOUBT, QUIET
from tauglich.tui.display.recommendation import recommendation_lines
from tauglich.tui.display.safe import safe_line

if TYPE_CHECKING:
    from tauglich.engine.models.listing import Listing
    from tauglich.engine.project.inventory import Suite
    from tauglich.engine.store.history import History

_NAME_AND_PRICE_WIDTH, _SCORE_WIDTH = 44, 11
_FOOT_LINES = 5


class ModelPicker(Checklist[Candidate]):
    """Under the list stand the current model's matrix row and the cheapest model that passed."""

    BINDINGS = [Binding("a", "add", "Add model", id="add_model", tooltip="Type a model's name")]

    def __init__(self) -> None:
        super().__init__(_columns(()), lambda candidate: candidate.name, "Models", id="models")
        self._box_column = self._columns[0]
        self._search = lambda candidate: f"{candidate.name} {candidate.id}"
        self._typed: list[Candidate] = []
        self._known: list[Candidate] = []
        self._results = Results([], [], [])
        self._listings: list[Listing] = []
        self._trials: dict[str, list[str]] = {}
        self._tools: list[str] = []
        self._advice: list[Text] = []

    def on_mount(self) -> None:
        self.read(self._gather, self._offer)
        # Its imports are heavy, so they get a thread. The requests do not, or a slow endpoint
        # would hold up quitting.
        self.in_thread(_load_listing, lambda _: self.run_worker(self._list_endpoints()))

    def choose_tools(self, suites: Iterable["Suite"], marked: Sequence[str]) -> None:
        """`suites` may be a filtered list, so those seen before are remembered."""
        for suite in (suite for suite in suites if suite.kind == "tool"):
            self._trials[suite.name] = [case.id for case in suite.cases if is_selected(case.tags)]
        tools = [name for name in marked if name in self._trials]
        if tools != self._tools:
            self._tools = tools
            self._show()

    async def _list_endpoints(self) -> None:
        from tauglich.engine.analysis.candidates import endpoints_to_list
        from tauglich.engine.models.listing import list_models

        if names := endpoints_to_list(self.dashboard.config):
            self._listings = await list_models(self.dashboard.config, names)
            self.read(self._gather, self._offer)

    def _gather(self, history: "History") -> tuple[Results, list[Candidate]]:
        from tauglich.engine.analysis.candidates import gather_candidates, read_results

        config = self.dashboard.config
        results = read_results(history, config)
        return results, gather_candidates(config, results, self._listings)

    def _offer(self, found: tuple[Results, list[Candidate]]) -> None:
        self._results, candidates = found
        listed = [each for each in candidates if each.origin == "listed"]
        others = [each for each in candidates if each.origin != "listed"]
        self._known = [*others, *map(_unlisted, CONTROLS), *listed]
        self._show()

    def _show(self) -> None:
        wanted = {tool: self._trials[tool] for tool in self._tools}
        found = recommend(self._results.trials, wanted, self._results.conditions)
        advice = recommendation_lines(found) if wanted else []
        problems = [
            safe_line(f"! {listing.endpoint} is not listed: {listing.problem}", DOUBT)
            for listing in self._listings
            if listing.problem
        ]
        self._advice = [*advice[:1], *problems, *advice[1:]]
        known = {each.name for each in self._known}
        measured = {cell.suite for cell in self._results.cells}
        self.set_columns([self._box_column, *_columns([t for t in self._tools if t in measured])])
        self.set_rows([*(each for each in self._typed if each.name not in known), *self._known])

    @property
    def _foot_height(self) -> int:
        return min(_FOOT_LINES + 1, self.room[1] * 2 // 5)

    def extent(self) -> tuple[int, int]:
        rows, fitting = super().extent()
        return rows, max(1, fitting - self._foot_height)

    def inside(self, width: int, height: int) -> list[Strip]:
        above = height - self._foot_height
        lines = super().inside(width, height)[:above]
        lines += [self.strip(Text())] * (above - len(lines))
        own = [row_text(self.current)] if self.current and self.current.cells else []
        foot = [Text("─" * width, QUIET)]
        for note in [*self._advice[:1], *own, *self._advice[1:]]:
            foot += note.wrap(self.app.console, width)
        return [*lines, *map(self.strip, foot[: self._foot_height])]

    def action_add(self) -> None:
        names = [candidate.name for candidate in self._known]
        self.dashboard.ask("Model (PROVIDER/NAME):", self._add, suggestions=names)

    def _add(self, typed: str) -> None:
        if names := typed.split():
            self.set_filter("")
            earlier = [each.name for each in self._typed]
            self._typed = [_unlisted(name) for name in dict.fromkeys([*names, *earlier])]
            self._show()
            self.mark([*self.marked, *names])
            self.move_to(names[0])


def _load_listing() -> None:
    for module in ("tauglich.engine.analysis.candidates", "genai_prices"):
        import_module(module)


def _unlisted(name: str) -> Candidate:
    if is_scripted(name):
        return Candidate(name, "scripted", name, 0.0, 0.0)
    return Candidate(name, "typed", name)


def _price(candidate: Candidate) -> Text:
    """Beside the name, this note would crowd it out of a narrow list."""
    return Text("scripted", QUIET) if is_scripted(candidate.name) else price_text(candidate)


def _columns(tools: Sequence[str]) -> list[Column[Candidate]]:
    """A narrow list leaves out the tools that do not fit, the last first."""
    scores: list[Column[Candidate]] = [
        Column(tool, partial(tool_score, tool=tool), needs=_NAME_AND_PRICE_WIDTH + _SCORE_WIDTH * n)
        for n, tool in enumerate(tools, 1)
    ]
    widest = _NAME_AND_PRICE_WIDTH + _SCORE_WIDTH * len(tools)
    return [
        Column("model", lambda each: each.name, flex=1, middle=True),
        Column(PRICE_HEADING, _price, right=True),
        *scores,
        Column("", shipped_text, needs=widest + 2 * _SCORE_WIDTH),
    ]
