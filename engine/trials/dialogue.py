"""How far a trial's conversation has come."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from tauglich.engine.trials.format.schema import Turn
from tauglich.engine.trials.grading.verdicts import Finding

# Gives what a turn's `expect` finds, or None if the turn is to be skipped.
Examiner = Callable[[Turn], Awaitable[Sequence[Finding] | None]]


@dataclass(frozen=True)
class Dialogue:
    turns_met: int = 0  # Sent or skipped.
    exchanges: tuple[tuple[str, str], ...] = ()  # An answer, and the message that followed it.
    findings: tuple[Finding, ...] = ()
    calls_before: tuple[int, ...] = ()  # How many there were when each message was sent.
    changes: int = 0  # Likewise, at the last one.

    @property
    def calls(self) -> int:
        return self.calls_before[-1] if self.calls_before else 0

    @property
    def has_failed(self) -> bool:
        return not all(finding.holds for finding in self.findings)

    def having_met(self, findings: Sequence[Finding]) -> "Dialogue":
        return replace(self, turns_met=self.turns_met + 1, findings=(*self.findings, *findings))
