"""The attempts that speak for or against an agent.

They are found by fingerprint alone, so neither a new name for the agent or its model, nor going
back to an earlier definition, loses a result or escapes one.
"""

import json
from collections import defaultdict
from dataclasses import dataclass

from msgspec import Struct

from tauglich.engine.gate.approvals import CaseResult
from tauglich.engine.gate.requirements import Requirement, Requirements
from tauglich.engine.records import FAILING, Verdict
from tauglich.engine.store.history import History

_WORST_FIRST = ("deviated", "fail", "partial", "reserved", "pass", "answered")

_POOLED = """
    WITH met AS (
        SELECT DISTINCT run_id, suite, case_id, fingerprint, rank, fresh
        FROM stored.tallies JOIN part.runs USING (run_id)
        WHERE source = 'local' AND NOT excluded AND scripted IS NOT true AND started >= $2
            AND fingerprint IN (SELECT unnest(from_json($1, '["VARCHAR"]')))
    ),
    pooled AS (
        FROM met
        QUALIFY rank >= max(if(fresh, rank, 0)) OVER (PARTITION BY suite, case_id, fingerprint)
    )
    SELECT attempt_id, run_id, suite, case_id, fingerprint, repeat, verdict, reason, rank
    FROM stored.attempts JOIN pooled USING (run_id, suite, case_id, fingerprint)
    ORDER BY finished_at, attempt_id"""


class Witness(Struct, frozen=True):
    attempt_id: str
    run_id: str
    suite: str
    case_id: str
    fingerprint: str
    repeat: int
    verdict: Verdict
    reason: str
    rank: int


@dataclass(frozen=True)
class Pool:
    """All attempts at one requirement."""

    requirement: Requirement
    measured: list[Witness]  # The worst first.
    errors: list[Witness]

    @property
    def failed(self) -> bool:
        return any(attempt.verdict in FAILING for attempt in self.measured)

    @property
    def owed(self) -> bool:
        """Another attempt cannot undo a failure, so a trial that has one is never tried again."""
        repeats = {attempt.repeat for attempt in self.measured}
        return not self.failed and not repeats.issuperset(range(1, self.requirement.repeats + 1))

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
    """Only local runs count that are not excluded, and that started no earlier than `since`."""
    fingerprints = json.dumps([requirement.fingerprint for requirement in requirements.cases])
    found: defaultdict[tuple[str, str, str], list[Witness]] = defaultdict(list)
    for row in history.rows(_POOLED, [fingerprints, since], Witness):
        found[row.suite, row.case_id, row.fingerprint].append(row)
    pools = []
    for requirement in requirements.cases:
        attempts = found[
            requirement.case.info.suite, requirement.case.info.case_id, requirement.fingerprint
        ]
        measured = [attempt for attempt in attempts if attempt.verdict != "error"]
        measured.sort(key=lambda attempt: _WORST_FIRST.index(attempt.verdict))
        pools.append(Pool(requirement, measured, [a for a in attempts if a.verdict == "error"]))
    return pools
