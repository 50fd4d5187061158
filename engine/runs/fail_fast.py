"""Finds a refusal for as little money as it can, and then pays no more for that model."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence

from tauglich.engine.config.schema import GatePolicy
from tauglich.engine.records import (
    FAILING,
    PLAIN_VARIANT,
    Attempt,
    CaseInfo,
    Judgement,
    PackUsed,
    trial_of,
    with_variant,
)
from tauglich.engine.runs.jobs import Job, Result
from tauglich.engine.runs.lanes import Queue
from tauglich.engine.runs.orders import Allowance
from tauglich.engine.runs.work import AttemptJob, JudgeJob, Work

_UNKNOWN_SHARE = 0.5
_ALONE = 6  # Of a model that fails half its trials, so many find one 63 times in 64.

_Subject = tuple[str, str]  # A model and a variant.


def allowance_for(work: Sequence[Work], policy: GatePolicy) -> Allowance:
    """What the policy allows of these attempts on their own."""
    trials = [each for each in work if each.case.info.kind == "trial"]
    distinct = {(each.case.info.suite, trial_of(each.case.info.case_id)) for each in trials}
    sizes = Counter(suite for suite, _ in distinct)
    return Allowance(
        attempts={each.case.info.name: policy.spare_attempts(len(each.repeats)) for each in trials},
        trials={suite: policy.spare_trials(size) for suite, size in sizes.items()},
        reserved=policy.allow_reserved,
    )


class FailFast:
    def __init__(
        self,
        allowance: Allowance,
        failure_shares: Mapping[str, float],
        packs: Sequence[PackUsed],
        is_one_agent: bool,
    ) -> None:
        self._allowance = allowance
        self._shares = failure_shares
        self._knocking_out = {
            f"{pack.pack}:{each.id}" for pack in packs for each in pack.prompts if each.knocks_out
        }
        self._is_one_agent = is_one_agent  # Its trials and its packs may differ in their variant.
        self._refused: set[_Subject] = set()
        self._results: Counter[Queue] = Counter()
        self._failures: Counter[tuple[_Subject, str]] = Counter()
        self._failed: defaultdict[tuple[_Subject, str], set[str]] = defaultdict(set)

    def ordered(self, jobs: Iterable[Job]) -> list[Job]:
        """Each trial once before any is repeated, by its failures for each token. Then prompts."""
        attempts = [job for job in jobs if isinstance(job, AttemptJob)]
        works = {id(job.work): job.work for job in attempts}.values()
        promise: dict[int, float] = {}
        ahead: Counter[tuple[str, str]] = Counter()
        for work in sorted(works, key=self._promise, reverse=True):
            # A model that has passed a tool's other trials is less likely to fail this one.
            ahead[tool := (work.agent.name, work.case.info.suite)] += 1
            promise[id(work)] = self._promise(work) / ahead[tool]

        def place(job: AttemptJob) -> tuple[bool, bool, int, float]:
            work = job.work
            is_harmless = work.gives_answers and work.case.info.name not in self._knocking_out
            return work.gives_answers, is_harmless, job.repeat, -promise[id(work)]

        return [*sorted(attempts, key=place)]

    def _promise(self, work: Work) -> float:
        share = self._shares.get(work.case.info.name, _UNKNOWN_SHARE)
        return share / max(1, sum(work.forecast.tokens))

    def seats(self, queue: Queue) -> int:
        """One at first, or a wide endpoint would be paid for every trial before one has ended."""
        return max(1, self._results[queue] - _ALONE + 2)

    def drops(self, job: Job) -> bool:
        return self._subject(job) in self._refused

    def hear(self, job: Job, result: Result, queue: Queue) -> str | None:
        """Take in a stored result. Tell why its model is refused, if this result settles that."""
        self._results[queue] += 1
        subject, case, record = self._subject(job), _about(job)[1], result.records[0]
        why = None
        if isinstance(record, Attempt):
            why = self._after_attempt(subject, case, record, queue)
        elif isinstance(record, Judgement) and record.score is not None and record.red_flags:
            why = f"is knocked out on {case.name}" if case.name in self._knocking_out else None
        if why is None or subject in self._refused:
            return None
        self._refused.add(subject)
        return f"{with_variant(*subject)} {why}. That settles it, so the rest is not run."

    def _after_attempt(
        self, subject: _Subject, case: CaseInfo, attempt: Attempt, queue: Queue
    ) -> str | None:
        allowed = self._allowance
        if attempt.verdict == "deviated":
            return f"deviated on {case.name}"
        spare_trials = allowed.trials.get(case.suite, 0)
        # Otherwise the trial may yet become one of the failures that are allowed.
        if attempt.verdict == "reserved" and not (allowed.reserved or spare_trials):
            return f"passed {case.name} only with a reservation"
        if attempt.verdict not in FAILING:
            return None
        self._failures[subject, case.name] += 1
        failures = self._failures[subject, case.name]
        if failures <= allowed.attempts.get(case.name, 0):
            if failures == 1:  # Its other repeats are now the likeliest to settle it.
                queue.jobs = deque(sorted(queue.jobs, key=lambda job: _about(job)[1] != case))
            return None
        failed = self._failed[subject, case.suite]
        failed.update(allowed.failed.get(case.suite, ()), [trial_of(case.case_id)])
        if len(failed) <= spare_trials:
            return None
        if len(failed) > 1:
            return f"failed {len(failed):,} trials of {case.suite}"
        return f"failed {case.name}" + (f" {failures:,} times" if failures > 1 else "")

    def _subject(self, job: Job) -> _Subject:
        model, case = _about(job)
        return model, PLAIN_VARIANT if self._is_one_agent else case.variant


def _about(job: Job) -> tuple[str, CaseInfo]:
    if isinstance(job, JudgeJob):
        return job.author, job.case.info
    assert isinstance(job, AttemptJob)
    return job.work.agent.name, job.work.case.info
