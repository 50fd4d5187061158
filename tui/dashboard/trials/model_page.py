"""One model's weaknesses across tools."""

from rich.text import Text
from textual.app import ComposeResult

from tauglich.engine.analysis.weaknesses import FailedTrial, ModelReport, Weakness, model_report
from tauglich.tui.dashboard.screens import Page
from tauglich.tui.dashboard.widgets.bars import Lines
from tauglich.tui.dashboard.widgets.table import Column, RowTable
from tauglich.tui.dashboard.widgets.text_pane import TextPane
from tauglich.tui.display.marks import QUIET, model_text
from tauglich.tui.display.safe import indented, safe_line
from tauglich.tui.display.weaknesses import (
    advice_lines,
    findings,
    nothing_found,
    summary_text,
    trial_count,
    trial_name,
    weakness_text,
)

_LISTED = 200


class ModelPage(Page):
    HELP = """
    What this model does wrong, over all its tools and under conditions, the most frequent first.
    A failure is named by the trial's trap if it fell into that, and else by its cause. Outages,
    stale results and failures that point at the tool or the program do not count.

    Enter opens an attempt that shows the weakness. There, n and p step through its other trials.
    """

    def __init__(self, model: str, variant: str, run_id: str | None) -> None:
        super().__init__("Run" if run_id else "Matrix", model_text(model, variant))
        self._row = model, variant, run_id
        self._summary = Lines(id="model-summary")
        self._detail = TextPane("Advice and evidence", id="advice")
        columns: list[Column[Weakness]] = [
            Column("", trial_count, right=True),
            Column("", lambda weakness: weakness.words, width=10, flex=1),
        ]
        self.weaknesses = RowTable(
            columns, lambda weakness: weakness.words, title="Weaknesses", id="weaknesses"
        )

    def body(self) -> ComposeResult:
        yield from (self._summary, self.weaknesses, self._detail)

    def reload(self) -> None:
        self.read(lambda history: model_report(history, *self._row), self._show)

    def _show(self, report: ModelReport | None) -> None:
        found = findings(report) if report else []
        self._summary.show([summary_text(report)] if report else [])
        self.weaknesses.empty = nothing_found(report) if report else "It has no result."
        self.weaknesses.styles.height = max(1, len(found)) + 2
        self.weaknesses.set_rows(found)

    def on_row_table_highlighted(self) -> None:
        if (weakness := self.weaknesses.current) is None:
            self._detail.show([])
            return
        title = weakness_text(weakness)
        title.stylize("bold")
        trials = (line for trial in weakness.trials[:_LISTED] for line in _evidence(trial))
        self._detail.show([title, *advice_lines(weakness), Text(), *trials])

    def on_row_table_selected(self, event: RowTable.Selected) -> None:
        ids = [trial.attempt_id for trial in event.row.trials]
        self.dashboard.open_attempt(ids[0], ids)


def _evidence(trial: FailedTrial) -> list[Text]:
    return [trial_name(trial), *indented(safe_line(trial.reason, QUIET, 300))]
