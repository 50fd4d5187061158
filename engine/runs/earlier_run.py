"""What a run's journal says that it owed and did, read back to resume, re-run or report it."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from tauglich.engine.errors import InputError
from tauglich.engine.records import (
    JUDGE_STOPPED,
    JUDGE_UNKNOWN,
    AnyRecord,
    Attempt,
    CaseInfo,
    Judgement,
    Notice,
    Offered,
    Planned,
    RunEnded,
    RunStarted,
    Spent,
)
from tauglich.engine.runs.budget import Bill, payer_name
from tauglich.engine.runs.orders import Limits
from tauglich.engine.store.journal import JournalTail
from tauglich.engine.store.layout import JOURNAL, refuse_if_removed
from tauglich.engine.store.long_calls import brief
from tauglich.engine.store.opening import read_start

CaseKey = tuple[str, str, str, str]  # Model, suite, case and variant.


def _key(attempt: Attempt) -> CaseKey:
    return attempt.model, attempt.suite, attempt.case_id, attempt.variant


def _repeats(plan: Planned) -> list[int]:
    return list(plan.reruns or plan.only or range(1, plan.repeats + 1))


@dataclass
class EarlierRun:
    started: RunStarted  # The latest start.
    offset: int
    planned: dict[CaseKey, Planned] = field(default_factory=dict)
    offers: list[Offered] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)  # See `store.transcripts.read_whole`.
    replaced: list[Attempt] = field(default_factory=list)  # By a regrade.
    ended: RunEnded | None = None  # Since the latest start.
    judged: set[tuple[str, str]] = field(default_factory=set)  # Attempt id and judge.
    judge_failures: Counter[tuple[str, str]] = field(default_factory=Counter)  # Likewise.
    judge_fingerprints: dict[str, str] = field(default_factory=dict)  # Behind each latest score.
    judgements: dict[str, Judgement] = field(default_factory=dict)  # A calibration's, by label.
    warnings: list[str] = field(default_factory=list)  # Since the latest start.
    bills: list[Bill] = field(default_factory=list)
    budget_used: float = 0.0

    def add(self, record: AnyRecord) -> None:
        match record:
            case RunStarted():
                self.started, self.ended, self.warnings = record, None, []
            case Notice(level="warning"):
                self.warnings.append(record.text)
            case Planned(case=case):
                self.planned[record.model, case.suite, case.case_id, case.variant] = record
            case Offered():
                self.offers.append(record)
            case Attempt():
                self.attempts.append(brief(record))
                if record.regrade_of is None:
                    self.bills.append((record.model, record.cost_usd))
                    self.bills += [(payer_name(o.judge, True), o.cost_usd) for o in record.opinions]
            case Judgement():
                if self.started.calibration:
                    self.judgements[record.attempt_id] = record
                self.bills.append((payer_name(record.judge, judging=True), record.cost_usd))
                if record.score is not None:
                    self.judged.add((record.attempt_id, record.judge))
                    self.judge_fingerprints[record.judge] = record.judge_fingerprint
                elif record.cause == JUDGE_UNKNOWN:
                    self.started.judges[:] = [j for j in self.started.judges if j != record.judge]
                elif record.cause != JUDGE_STOPPED:
                    self.judge_failures[record.attempt_id, record.judge] += 1
            case Spent():
                self.bills.append((record.model, record.cost_usd))
            case RunEnded():
                self.ended = record
                self.budget_used = max(self.budget_used, record.budget_used_usd)

    def plan_of(self, attempt: Attempt) -> Planned:
        return self.planned.get(_key(attempt)) or self._lost_plan(attempt)

    def _lost_plan(self, attempt: Attempt) -> Planned:
        """Its line is damaged, and format 1 has no copy. The case's neighbours name its file."""
        names = ("kind", "suite", "case_id", "variant", "case_fingerprint", "tool_fingerprint")
        known = {name: getattr(attempt, name) for name in names}
        others = [p.case for key, p in self.planned.items() if key[1] == attempt.suite]
        others.sort(key=lambda c: (c.variant == attempt.variant, c.case_id == attempt.case_id))
        return Planned(
            run_id=attempt.run_id,
            at=self.started.at,
            model=attempt.model,
            model_fingerprint=attempt.model_fingerprint,
            settings="lost with a damaged line",
            case=replace(others[-1], **known) if others else CaseInfo(**known, file="", line=0),
            fingerprint=attempt.fingerprint,
            repeats=max(each.repeat for each in self.attempts if _key(each) == _key(attempt)),
        )

    def answers(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.verdict == "answered"]

    def unjudged(self) -> list[tuple[Attempt, str]]:
        """Answers with the judge that owes them a score.

        Those that a judge has failed on come last, or they would stop it again on every resume.
        """
        owed = [
            (answer, judge)
            for answer in self.answers()
            for judge in self.started.judges
            if (answer.attempt_id, judge) not in self.judged
        ]
        return sorted(owed, key=lambda pair: self.judge_failures[pair[0].attempt_id, pair[1]])

    def owed(self) -> list[tuple[Planned, list[int]]]:
        """Each planned case with its repeats that are still unmeasured, which may be none."""
        measured = {(_key(a), a.repeat) for a in self.attempts if a.verdict != "error"}
        return [
            (
                plan,
                [n for n in _repeats(plan) if (key, n) not in measured],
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


def read_earlier_run(folder: Path) -> EarlierRun:
    refuse_if_removed(folder)
    if (first := read_start(folder / JOURNAL)) is None:
        raise InputError(f"The run {folder.name} has no readable journal. Start a new run.")
    earlier, tail = EarlierRun(first, 0), JournalTail(folder)
    for record in tail:
        earlier.add(record)
    earlier.offset = tail.offset
    for attempt in earlier.attempts:
        earlier.planned[_key(attempt)] = earlier.plan_of(attempt)
    gone = {attempt.regrade_of for attempt in earlier.attempts}
    earlier.replaced = [attempt for attempt in earlier.attempts if attempt.attempt_id in gone]
    earlier.attempts = [attempt for attempt in earlier.attempts if attempt.attempt_id not in gone]
    return earlier
