"""`judge:` checks: where the opinions on a statement come from, and what they add up to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from msgspec.structs import replace

from tauglich.engine.blame import Broken
from tauglich.engine.judging.judge import INTERRUPTIONS
from tauglich.engine.records import Opinion
from tauglich.engine.text import excerpt
from tauglich.engine.trials.grading.judge_question import Evidence
from tauglich.engine.trials.grading.verdicts import Finding

NOT_JUDGED = "not_judged"  # The cause of an error whose statement no judge was asked about.
JUDGED_FALSE = "judged_false"


class Panel(Protocol):
    async def opinions(self, statement: str, evidence: Evidence) -> Sequence[Opinion]:
        """One for each judge that was asked. With none, the check is skipped."""


@dataclass(frozen=True)
class StoredPanel:
    """Repeats what the judges said of this very episode, which costs nothing."""

    stored: Sequence[Opinion] = ()

    async def opinions(self, statement: str, evidence: Evidence) -> Sequence[Opinion]:
        said = {each.judge: each for each in self.stored if each.statement == statement}
        if not said:
            raise Broken("judge", NOT_JUDGED, f"no judge was asked whether “{excerpt(statement)}”")
        return [replace(each, cost_usd=0.0) for each in said.values()]


class SkippingPanel:
    """Leaves every `judge:` check out, so that the others can be tested at no cost."""

    async def opinions(self, statement: str, evidence: Evidence) -> Sequence[Opinion]:
        return []


def check_opinions(opinions: Sequence[Opinion]) -> Finding:
    """All judges must find it true. Raises `Broken` if none denies it and one gave no verdict."""
    statement = f"“{excerpt(opinions[0].statement, 200)}”"
    for each in opinions:
        if each.holds is False:
            why = excerpt(each.rationale, 400)
            reason = f"the judge {each.judge} finds {statement} false: {why}"
            return Finding("expect", False, reason, JUDGED_FALSE, proven=True, plain=why)
    for each in opinions:
        if each.holds is None:
            cause = each.cause or ""
            if cause not in INTERRUPTIONS:  # `deviated` alone would seem to accuse the model.
                cause = f"judge_{cause.removeprefix('judge_')}"
            raise Broken(
                "judge", cause, f"the judge {each.judge} gave no verdict: {each.rationale}"
            )
    names = " and ".join(each.judge for each in opinions)
    return Finding("expect", True, f"{statement} is true, according to {names}")
