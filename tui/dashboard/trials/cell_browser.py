"""What both matrix views share: a grid, the detail of its cell, and the keys on that cell."""

from textual.binding import Binding

from tauglich.engine.analysis.profile import Profile
from tauglich.engine.analysis.ranking import Ranking
from tauglich.engine.store.rows import AttemptRow, Cell
from tauglich.tui.dashboard.screens import DESCRIBE, View
from tauglich.tui.dashboard.trials.cell_page import CellPage
from tauglich.tui.dashboard.trials.grid import CellKey, MatrixGrid
from tauglich.tui.dashboard.trials.profile_page import ProfilePage
from tauglich.tui.dashboard.trials.recommendation_bar import RecommendationBar
from tauglich.tui.dashboard.trials.trial_details import (
    TrialDetails,
    cell_lines,
    gather,
    most_telling,
    profile_of,
)
from tauglich.tui.dashboard.widgets.text_pane import TextPane
from tauglich.tui.display.marks import joined, model_text

_Gathered = tuple[CellKey, list[TrialDetails], Profile | None]

ROW_KEYS = [
    Binding("m", "model", "Model", id="model", tooltip="Show the model's weaknesses"),
    Binding("o", "order", "Order", id="order", tooltip="By passed, cost, name or this tool"),
]


class CellBrowser(View):
    BINDINGS = [
        *ROW_KEYS,
        Binding("r", "rerun", "Re-run", id="rerun", tooltip="Re-run on today's files"),
        DESCRIBE,
        Binding("p", "profile", "Profile", id="profile", tooltip="Show the cell under conditions"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.recommendation = RecommendationBar()
        self.grid = MatrixGrid()
        self.cell_pane = TextPane(id="cell")
        self._detailed: _Gathered | None = None

    @property
    def scope(self) -> str | None:
        """The run whose cells are shown, or None for all."""
        return None

    def show_matrix(self, cells: list[Cell], ranking: Ranking, *, hold: bool) -> None:
        """The grid is as high as its rows need, up to the stylesheet's limit."""
        self.recommendation.show(ranking, hold=hold)
        self.grid.set_cells(cells, ranking, hold=hold)
        self.grid.styles.height = 3 + 2 * max(1, len(ranking.rows))

    def read_cell(self) -> None:
        key, scope = self.grid.key, self.scope
        if key is None or self.grid.current is None:
            self.cell_pane.set_title(
                joined(key.suite, model_text(key.model, key.variant)) if key else ""
            )
            self.cell_pane.show([joined("Not run. n starts a run.")] if key else [])
            self.cell_read(None)
        elif self.cell_pane.display:
            self.read(
                lambda history: (key, gather(history, key, scope), profile_of(history, key, scope)),
                self._show_cell,
            )

    def _show_cell(self, gathered: _Gathered) -> None:
        (key, trials, profile), cell = gathered, self.grid.current
        if key == self.grid.key and cell is not None:
            name = model_text(cell.model, cell.variant, scripted=cell.scripted)
            self.cell_pane.set_title(joined(cell.suite, name))
            self.cell_pane.show(cell_lines(cell, trials, profile), keep=bool(self._known_trials))
            self._detailed = gathered
            self.cell_read(most_telling(trials))

    @property
    def _known_trials(self) -> list[TrialDetails]:
        """Those of the cell under the cursor, if they have been read."""
        key, trials, _ = self._detailed or (None, [], None)
        return trials if key == self.grid.key else []

    def cell_read(self, telling: AttemptRow | None) -> None:
        """Called with the attempt that best explains the cell under the cursor."""
        raise NotImplementedError

    def on_matrix_grid_highlighted(self, _event: MatrixGrid.Highlighted) -> None:
        self.read_cell()

    def on_matrix_grid_selected(self) -> None:
        if cell := self.grid.current:
            self.app.push_screen(CellPage(cell, self.scope, self._known_trials))

    def action_order(self) -> None:
        self.grid.next_order()

    def action_model(self) -> None:
        from tauglich.tui.dashboard.trials.model_page import ModelPage

        if key := self.grid.key:
            self.app.push_screen(ModelPage(key.model, key.variant, self.scope))

    def action_profile(self) -> None:
        if key := self.grid.key:
            self.app.push_screen(ProfilePage(key, self.scope))

    def action_rerun(self) -> None:
        key, scope = self.grid.key, self.scope
        if key is not None:
            self.read(lambda history: gather(history, key, scope), self._rerun)

    def action_describe(self) -> None:
        key, scope = self.grid.key, self.scope
        if key is not None:
            self.read(lambda history: gather(history, key, scope), self._describe)

    def _describe(self, trials: list[TrialDetails]) -> None:
        failing = [found for found in trials if found.trial.passes < found.trial.attempts]
        telling = [found.telling for found in failing or trials]
        self.dashboard.describe([attempt.attempt_id for attempt in telling if attempt])

    def _rerun(self, trials: list[TrialDetails]) -> None:
        self.dashboard.rerun([found.telling.attempt_id for found in trials if found.telling])
