"""What became of everything that a run set out to measure."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count, islice
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from tauglich.engine.records import FAILING, PASSING, SETTLED, Verdict
from tauglich.engine.store.rows import (
    AttemptFilter,
    AttemptRow,
    Named,
    PlannedCase,
    RunRow,
    Scorecard,
)

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

Status = Literal["passed", "failed", "unmeasured", "skipped"]

_CARDS: dict[str, Status] = {"clear": "passed", "knocked_out": "failed", "incomplete": "unmeasured"}


class Repeat(Struct, frozen=True):
    """One repeat of a trial."""

    trial: PlannedCase
    repeat: int
    attempt: AttemptRow | None  # None if the run never got to it.
    is_skipped: bool = False  # By --fail-fast.

    @property
    def verdict(self) -> Verdict:
        return self.attempt.verdict if self.attempt else "error"

    @property
    def reason(self) -> str:
        if self.is_skipped:
            return f"not run, since {SETTLED}"
        return self.attempt.reason if self.attempt else "the run has not attempted it"

    @property
    def status(self) -> Status:
        if self.is_skipped:
            return "skipped"
        if self.verdict in FAILING:
            return "failed"
        return "passed" if self.verdict in PASSING else "unmeasured"

    @property
    def name(self) -> str:
        return self.trial.case_id + (f" #{self.repeat}" if self.repeat > 1 else "")


class RunOutcomes(Struct, frozen=True):
    run: RunRow
    trials: list[Repeat]
    scorecards: list[Scorecard]


def card_status(card: Scorecard) -> Status:
    return _CARDS[card.ko]


def run_outcomes(history: "History", run_id: str) -> RunOutcomes:
    run = history.run(run_id)
    repeats: dict[tuple[str, ...], dict[int, AttemptRow]] = defaultdict(dict)
    newest_first = history.attempts(AttemptFilter(run_id=run_id, kind="trial"), limit=None)
    # An error gives way to the result with which a resume made it good.
    for attempt in sorted(newest_first, key=lambda attempt: attempt.verdict == "error"):
        repeats[_place(attempt, attempt)].setdefault(attempt.repeat, attempt)
    trials = [case for case in history.planned_cases(run_id) if case.kind == "trial"]
    outcomes = [
        each
        for trial in trials
        for each in _outcomes(trial, repeats[_place(trial.subject, trial)], run)
    ]
    return RunOutcomes(run, outcomes, history.scorecards(run_id))


def _place(subject: Named | AttemptRow, case: PlannedCase | AttemptRow) -> tuple[str, ...]:
    return subject.model, subject.variant, case.suite, case.case_id


def _outcomes(trial: PlannedCase, attempts: dict[int, AttemptRow], run: RunRow) -> Iterator[Repeat]:
    unused = (repeat for repeat in trial.only or count(1) if repeat not in attempts)
    owed = islice(unused, max(0, trial.planned - len(attempts)))
    for repeat in sorted([*attempts, *owed]):
        yield Repeat(trial, repeat, attempts.get(repeat), run.is_settled and repeat not in attempts)
