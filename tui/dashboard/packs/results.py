"""What the Packs view shows at one time: one pack under one judge, in a run or the standings."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from tauglich.engine.store.pack_report import Gap, PackReport, pack_report
from tauglich.engine.store.rows import PromptCell, Scorecard
from tauglich.tui.dashboard.screens import View

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

Contestant = tuple[str, str]  # A model and a variant.


def contestant_of(row: Scorecard | PromptCell | Gap) -> Contestant:
    return row.model, row.variant


class Scope(NamedTuple):
    """What the user has chosen. No run is the standings, and no pack is the first."""

    run_id: str | None = None
    pack: str | None = None
    judge: str | None = ""  # None has the answers without a judge; an unknown one is the first.


@dataclass(frozen=True)
class PackResults:
    scope: Scope
    judges: list[str | None]
    report: PackReport

    @cached_property
    def ranking(self) -> list[Scorecard]:
        return [card for card in self.report.scorecards if card.judge == self.scope.judge]

    @cached_property
    def cells(self) -> dict[tuple[Contestant, str], PromptCell]:
        judged = (cell for cell in self.report.cells if cell.judge == self.scope.judge)
        return {(contestant_of(cell), cell.case_id): cell for cell in judged}

    @cached_property
    def prompts(self) -> list[str]:
        return list(dict.fromkeys(case_id for _, case_id in self.cells))

    @cached_property
    def failures(self) -> dict[tuple[Contestant, str], str]:
        """The last failed request of each prompt that still lacks an answer."""
        return {
            (contestant_of(gap), gap.case_id): gap.attempt_id
            for gap in self.report.gaps
            if gap.kind == "missing" and gap.attempt_id and gap.judge == self.scope.judge
        }

    def attempts(self, contestant: Contestant, case_id: str) -> list[str]:
        """The answers, the worst first, and then the failed request."""
        cell, failure = (
            self.cells.get((contestant, case_id)),
            self.failures.get((contestant, case_id)),
        )
        return [*(cell.attempt_ids if cell else ()), *([failure] if failure else ())]

    def all_attempts(self, contestant: Contestant) -> Iterator[str]:
        for case_id in self.prompts:
            yield from self.attempts(contestant, case_id)

    @property
    def advice(self) -> str:
        """What to say where there are no results."""
        if self is EMPTY:
            return "Reading the history…"
        command = f"tauglich run -m MODEL --judge MODEL {self.scope.pack or 'buero'}"
        return f"No results yet. Press n to run a pack, or in a shell: {command}"


EMPTY = PackResults(Scope(), [], PackReport(None, [], [], [], [], [], []))


def read_board(wanted: Scope, history: "History") -> PackResults:
    """A run that does not have the pack gives way to the standings."""
    run_id, pack, judge = wanted
    report = pack_report(history, run_id, pack)
    if run_id and not report.scorecards:
        return read_board(wanted._replace(run_id=None), history)
    if pack is None and len(report.packs) > 1:
        return read_board(wanted._replace(pack=report.packs[0]), history)
    pack = pack or next(iter(report.packs), None)
    judges = list(dict.fromkeys(card.judge for card in report.scorecards))
    judge = judge if judge in judges else next(iter(judges), None)
    return PackResults(Scope(run_id, pack, judge), judges, report)


class PackTab(View):
    board = EMPTY

    def show(self, board: PackResults) -> None:
        self.board = board
