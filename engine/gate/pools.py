"""The attempts that speak for or against an agent: the pools of today's fingerprints."""

from collections import defaultdict
from dataclasses import dataclass

from tauglich.engine.cases import Case
from tauglich.engine.gate.approvals import CaseResult
from tauglich.engine.gate.requirements import Requirement, Requirements
from tauglich.engine.records import FAILING, trial_of
from tauglich.engine.store.history import History
from tauglich.engine.store.rows import PooledAttempt
from tauglich.engine.store.scoring import Scores, Sheet, score_sheets

_WORST_FIRST = ("deviated", "fail", "partial", "reserved", "pass", "answered")


@dataclass(frozen=True)
class Pool:
    """All attempts at one requirement."""

    requirement: Requirement
    measured: list[PooledAttempt]  # The worst first.
    errors: list[PooledAttempt]

    @property
    def case(self) -> Case:
        return self.requirement.case

    @property
    def trial(self) -> tuple[str, str]:
        """The same plainly and under every condition."""
        return self.case.info.suite, trial_of(self.case.info.case_id)

    @property
    def failed(self) -> bool:
        return any(attempt.verdict in FAILING for attempt in self.measured)

    @property
    def missing(self) -> list[int]:
        """Another attempt cannot undo a failure, so a trial that has one is never tried again."""
        had, needed = {attempt.repeat for attempt in self.measured}, self.requirement.repeats
        return [] if self.failed else [n for n in range(1, needed + 1) if n not in had]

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


def gather_pools(history: History, requirements: Requirements, since: float = 0.0) -> list[Pool]:
    """Only local runs count that are not excluded, and whose place is `since` or later."""
    fingerprints = [requirement.fingerprint for requirement in requirements.cases]
    found: defaultdict[tuple[str, str, str], list[PooledAttempt]] = defaultdict(list)
    for row in history.attempts_under(fingerprints, since):
        found[row.suite, row.case_id, row.fingerprint].append(row)
    pools = []
    for requirement in requirements.cases:
        attempts = found[
            requirement.case.info.suite, requirement.case.info.case_id, requirement.fingerprint
        ]
        measured = [attempt for attempt in attempts if attempt.verdict != "error"]
        measured.sort(key=lambda attempt: _WORST_FIRST.index(attempt.verdict))
        pools.append(Pool(requirement, measured, [a for a in attempts if a.verdict == "error"]))
    # A trial that fails plainly is not paid for again under its conditions.
    failed = {pool.trial for pool in pools if pool.failed and not pool.case.info.condition}
    return [pool for pool in pools if not (pool.case.info.condition and pool.trial in failed)]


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
