"""The attempts that speak for or against an agent: the pools of today's fingerprints."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tauglich.engine.cases import Case
from tauglich.engine.gate.approvals import CaseResult
from tauglich.engine.gate.requirements import Requirement, Requirements
from tauglich.engine.records import FAILING, PLAIN_VARIANT, trial_of
from tauglich.engine.store.history import History
from tauglich.engine.store.rows import PooledAttempt
from tauglich.engine.store.scoring import Scores, Sheet, score_sheets
from tauglich.engine.trials.case import companions

_WORST_FIRST = ("deviated", "fail", "partial", "reserved", "pass", "answered")


@dataclass(frozen=True)
class Pool:
    """All attempts at one requirement."""

    requirement: Requirement
    measured: list[PooledAttempt]  # The worst first.
    errors: list[PooledAttempt]
    renewing: bool = False  # Only attempts with today's set of tools will do.
    is_shared: bool = False  # Another agent has attempts with this fingerprint, and other tools.

    @property
    def case(self) -> Case:
        return self.requirement.case

    @property
    def trial(self) -> tuple[str, str]:
        """The same plainly and under every condition."""
        return self.case.info.suite, trial_of(self.case.info.case_id)

    @cached_property
    def failures(self) -> list[PooledAttempt]:
        return [attempt for attempt in self.measured if attempt.verdict in FAILING]

    @cached_property
    def first_failures(self) -> int:
        """How many of the required repeats failed when they were first measured."""
        passes = defaultdict(list)
        for attempt in self.measured[len(self.failures) :]:
            passes[attempt.repeat].append(attempt)
        firsts = {
            failure.repeat
            for failure in self.failures
            if failure.repeat <= self.requirement.repeats
            # By both, since a clock can be wrong and an earlier run can be resumed later.
            and not any(
                each.rank <= failure.rank and each.finished_at < failure.finished_at
                for each in passes[failure.repeat]
            )
        }
        return len(firsts)

    @cached_property
    def spare(self) -> int:
        """How many more attempts may fail. Below zero, the missing ones cannot make up for it.

        The rate must hold for the first tries too, or one could run it again until it passes.
        """
        if any(attempt.verdict == "deviated" for attempt in self.failures):
            return -1
        allowed, repeats = self.requirement.policy.spare_attempts, self.requirement.repeats
        in_the_end = len(self.measured) + len(self._lacking(self.measured))
        return min(allowed(in_the_end) - len(self.failures), allowed(repeats) - self.first_failures)

    @property
    def failed(self) -> bool:
        return self.spare < 0

    @property
    def missing(self) -> list[int]:
        """A trial that has failed is never tried again."""
        counted = self._with_todays_tools if self.renewing else self.measured
        return [] if self.failed else self._lacking(counted)

    @property
    def has_other_tools(self) -> bool:
        """Whether its result rests on attempts that had another set of tools on offer."""
        today = self._with_todays_tools
        is_proven = self.failed and any(attempt.verdict in FAILING for attempt in today)
        return not (self.owed or is_proven) and bool(self._lacking(today))

    @property
    def _with_todays_tools(self) -> list[PooledAttempt]:
        today = companions(self.case)
        return [attempt for attempt in self.measured if (attempt.companions or {}) == today]

    def _lacking(self, attempts: Sequence[PooledAttempt]) -> list[int]:
        had = {attempt.repeat for attempt in attempts}
        return [n for n in range(1, self.requirement.repeats + 1) if n not in had]

    @property
    def owed(self) -> bool:
        return bool(self.missing)

    @property
    def result(self) -> CaseResult:
        if self.owed:
            return "unmeasured"
        worst, best = self.measured[0].verdict, self.measured[-1].verdict
        assert worst != "error"
        return "flaky" if worst in ("fail", "partial") and best not in FAILING else worst

    @property
    def reason(self) -> str:
        if self.owed:
            return self.errors[-1].reason if self.errors else ""
        return "" if self.result in ("pass", "answered") else self.measured[0].reason


def gather_pools(
    history: History, requirements: Requirements, cited: Collection[str], since: float | None
) -> list[Pool]:
    """Only local runs count that are not excluded, and, in a fresh gate, from the place `since` on.

    `cited` are the attempts that the agent's last decision rests on.
    """
    wanted = [each for own in requirements.cases for each in (own, own.formerly) if each]
    found: defaultdict[tuple[str, str, str], list[PooledAttempt]] = defaultdict(list)
    for row in history.attempts_under([each.fingerprint for each in wanted], since or 0.0):
        found[row.suite, row.case_id, row.fingerprint].append(row)

    def under(requirement: Requirement) -> list[PooledAttempt]:
        info = requirement.case.info
        return found[info.suite, info.case_id, requirement.fingerprint]

    def is_anothers(attempt: PooledAttempt, case: Case) -> bool:
        """Two agents may differ only in their further tools, which no fingerprint knows."""
        has_other_tools = attempt.companions not in (None, companions(case))
        is_taken = attempt.attempt_id in cited
        return has_other_tools and attempt.variant in requirements.others and not is_taken

    pools = []
    for requirement in requirements.cases:
        stored = under(requirement)
        own = [each for each in stored if not is_anothers(each, requirement.case)]
        pool = _pool(requirement, own, renewing=since is not None)
        pool = replace(pool, is_shared=len(own) < len(stored))
        if (formerly := requirement.formerly) and pool.owed and since is None:
            pool = _with_former(pool, _pool(formerly, under(formerly)), cited)
        pools.append(pool)
    # A trial that fails plainly is not paid for again under its conditions.
    failed = {pool.trial for pool in pools if pool.failed and not pool.case.info.condition}
    return [pool for pool in pools if not (pool.case.info.condition and pool.trial in failed)]


def _pool(requirement: Requirement, attempts: list[PooledAttempt], renewing: bool = False) -> Pool:
    measured = [attempt for attempt in attempts if attempt.verdict != "error"]
    measured.sort(key=lambda attempt: _WORST_FIRST.index(attempt.verdict))
    return Pool(requirement, measured, [a for a in attempts if a.verdict == "error"], renewing)


def _with_former(own: Pool, former: Pool, cited: Collection[str]) -> Pool:
    """What a gate once took for this agent still stands in for the repeats that it lacks.

    Before tools were offered together, that was any attempt in the plain variant.
    """
    was_plain = former.case.info.variant == PLAIN_VARIANT
    if not any(
        attempt.attempt_id in cited or (was_plain and attempt.companions is None)
        for attempt in former.measured
    ):
        return own
    if not (own.measured or former.owed):
        return former
    had = {attempt.repeat for attempt in own.measured}
    lent = [attempt for attempt in former.measured if attempt.repeat not in had]
    return _pool(own.requirement, [*own.measured, *lent, *own.errors])


def score_packs(history: History, requirements: Requirements, pools: list[Pool]) -> Scores:
    """The standings follow the latest run, but a gate goes by today's packs and judges."""
    packs = {pack.pack: pack for pack in requirements.packs}
    sheets: dict[tuple[str, str], Sheet] = {}
    for pool in pools:
        if (info := pool.requirement.case.info).kind == "prompt":
            new = Sheet(requirements.model, info.variant, packs[info.suite])
            sheet = sheets.setdefault((info.suite, info.variant), new)
            sheet.repeats[info.case_id] = pool.requirement.repeats
            sheet.answers.extend(pool.measured)
    return score_sheets(history, list(sheets.values()), requirements.judges)
