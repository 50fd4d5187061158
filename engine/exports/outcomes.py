"""What became of everything that a run set out to measure."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count, islice
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from tauglich.engine.records import FAILING, PASSING, Verdict
from tauglich.engine.store.rows import AttemptFilter, AttemptRow, RunRow, Scorecard

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

Status = Literal["passed", "failed", "unmeasured"]

_TRIALS = """
    SELECT model, variant, suite, case_id, max(planned) AS planned,
        coalesce(bool_or(scripted), false) AS scripted,
        coalesce(any_value(advice), '') AS advice
    FROM stored.tallies WHERE run_id = ? AND kind = 'trial'
    GROUP BY ALL ORDER BY model, variant, suite, any_value(line), case_id"""
_CARDS: dict[str, Status] = {"clear": "passed", "knocked_out": "failed", "incomplete": "unmeasured"}


class Trial(Struct, frozen=True):
    model: str
    variant: str
    suite: str
    case_id: str
    planned: int
    scripted: bool
    advice: str


class Outcome(Struct, frozen=True):
    """One repeat of a trial."""

    trial: Trial
    repeat: int
    attempt: AttemptRow | None  # None if the run never got to it.

    @property
    def verdict(self) -> Verdict:
        return self.attempt.verdict if self.attempt else "error"

    @property
    def reason(self) -> str:
        return self.attempt.reason if self.attempt else "the run has not attempted it"

    @property
    def status(self) -> Status:
        if self.verdict in FAILING:
            return "failed"
        return "passed" if self.verdict in PASSING else "unmeasured"

    @property
    def name(self) -> str:
        return self.trial.case_id + (f" #{self.repeat}" if self.repeat > 1 else "")


class RunOutcomes(Struct, frozen=True):
    run: RunRow
    trials: list[Outcome]
    scorecards: list[Scorecard]


def card_status(card: Scorecard) -> Status:
    return _CARDS[card.ko]


def run_outcomes(history: "History", run_id: str) -> RunOutcomes:
    run = history.run(run_id)
    repeats: dict[tuple[str, ...], dict[int, AttemptRow]] = defaultdict(dict)
    newest_first = history.attempts(AttemptFilter(run_id=run_id, kind="trial"), limit=None)
    # An error gives way to the result with which a resume made it good.
    for attempt in sorted(newest_first, key=lambda attempt: attempt.verdict == "error"):
        repeats[_place(attempt)].setdefault(attempt.repeat, attempt)
    trials = history.rows(_TRIALS, [run_id], Trial)
    outcomes = [each for trial in trials for each in _outcomes(trial, repeats[_place(trial)])]
    return RunOutcomes(run, outcomes, history.scorecards(run_id))


def _place(row: Trial | AttemptRow) -> tuple[str, ...]:
    return row.model, row.variant, row.suite, row.case_id


def _outcomes(trial: Trial, attempts: dict[int, AttemptRow]) -> Iterator[Outcome]:
    unused = (repeat for repeat in count(1) if repeat not in attempts)
    owed = islice(unused, max(0, trial.planned - len(attempts)))
    for repeat in sorted([*attempts, *owed]):
        yield Outcome(trial, repeat, attempts.get(repeat))
