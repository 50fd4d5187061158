"""What a run's journal says that the run owed and did, read back for a resume or a re-run."""

from dataclasses import dataclass, field
from pathlib import Path

from tauglich.engine.errors import InputError
from tauglich.engine.records import Attempt, Judgement, Planned, RunStarted, Spent
from tauglich.engine.runs.budget import Bill, payer_name
from tauglich.engine.runs.requests import Limits
from tauglich.engine.store.journal import JournalTail

CaseKey = tuple[str, str, str, str]  # Model, suite, case and variant.


def _key(attempt: Attempt) -> CaseKey:
    return attempt.model, attempt.suite, attempt.case_id, attempt.variant


@dataclass
class PastRun:
    started: RunStarted  # The latest start.
    offset: int
    planned: dict[CaseKey, Planned] = field(default_factory=dict)
    attempts: list[Attempt] = field(default_factory=list)
    judged: set[tuple[str, str]] = field(default_factory=set)  # Attempt id and judge.
    bills: list[Bill] = field(default_factory=list)

    def plan_of(self, attempt: Attempt) -> Planned:
        return self.planned[_key(attempt)]

    def answers(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.verdict == "answered"]

    def owed(self) -> list[tuple[Planned, list[int]]]:
        """Each planned case with its repeats that are still unmeasured, which may be none."""
        measured = {(_key(a), a.repeat) for a in self.attempts if a.verdict != "error"}
        return [
            (
                plan,
                [n for n in plan.reruns or range(1, plan.repeats + 1) if (key, n) not in measured],
            )
            for key, plan in self.planned.items()
        ]

    def limits(self, wanted: Limits) -> Limits:
        """The limits that the run had, except where new ones are wanted."""
        had = self.started
        return Limits(
            concurrency=had.concurrency if wanted.concurrency is None else wanted.concurrency,
            budget_usd=had.budget_usd if wanted.budget_usd is None else wanted.budget_usd,
            timeout=had.timeout if wanted.timeout is None else wanted.timeout,
            retries=had.retries if wanted.retries is None else wanted.retries,
        )


def read_past_run(folder: Path) -> PastRun:
    tail = JournalTail(folder)
    records = iter(tail.read())
    first = next(records, None)
    if not isinstance(first, RunStarted):
        raise InputError(f"The run {folder.name} has no readable journal. Start a new run.")
    past = PastRun(first, tail.offset)
    for record in records:
        if isinstance(record, Attempt | Spent):
            past.bills.append((record.model, record.cost_usd))
        elif isinstance(record, Judgement):
            past.bills.append((payer_name(record.judge, judging=True), record.cost_usd))
        if isinstance(record, RunStarted):
            past.started = record
        elif isinstance(record, Planned):
            case = record.case
            past.planned[record.model, case.suite, case.case_id, case.variant] = record
        elif isinstance(record, Attempt):
            past.attempts.append(record)
        elif isinstance(record, Judgement) and record.score is not None:
            past.judged.add((record.attempt_id, record.judge))
    return past
