"""The rule that turns how an episode ended, and what its checks found, into a verdict."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from tauglich.engine.records import Verdict
from tauglich.engine.trials.episode import TURN_FAILED, Ending


class Finding(NamedTuple):
    """What one check found."""

    level: Literal["expect", "prefer", "limit", "reply"]
    holds: bool
    reason: str
    cause: str = "check_failed"  # Counts only if it does not hold.
    proven: bool = False  # Nothing that the model might have done later could mend it.
    step: int | None = None  # When the mistake was made. None if it shows only at the end.
    plain: str | None = None  # The reason without patterns and SQL, if it has any.
    label: str = ""
    trap: bool | None = None

    def placed(self, where: str) -> "Finding":
        plain = self.plain and f"{where}, {self.plain}"
        return self._replace(reason=f"{where}, {self.reason}", plain=plain)

    def in_words(self) -> str:
        """For the verdict's reason. A label leads, and keeps technical details out of it."""
        if not self.label:
            return self.reason
        detail = self.reason if self.plain is None else self.plain
        return f"it failed the check “{self.label}”{f': {detail}' if detail else ''}"


class Ruling(NamedTuple):
    verdict: Verdict
    cause: str | None
    reason: str


def decide(ending: Ending, findings: Sequence[Finding]) -> Ruling:
    missed = [finding for finding in findings if not finding.holds]
    proven = [finding for finding in missed if finding.proven and finding.level == "expect"]
    if strayed := _at(missed, "reply"):
        return _because("deviated", strayed[0])
    if proven:
        return _because("fail", proven[0])
    if ending.kind == "broke":
        return Ruling("error", ending.cause, ending.reason)
    if ending.kind == "stopped" and ending.cause != TURN_FAILED:
        return Ruling("fail", ending.cause, ending.reason)
    if expected := _at(missed, "expect"):
        return _because("fail", expected[0])
    if preferred := _at(missed, "prefer"):
        return Ruling("partial", "preference_missed", preferred[0].in_words())
    if missed:
        return _because("reserved", missed[0])
    return Ruling("pass", None, "every check holds")


def _at(findings: Sequence[Finding], level: str) -> list[Finding]:
    return [finding for finding in findings if finding.level == level]


def _because(verdict: Verdict, finding: Finding) -> Ruling:
    return Ruling(verdict, finding.cause, finding.in_words())
