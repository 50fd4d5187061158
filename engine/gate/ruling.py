"""Applies the policy to the evidence."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tauglich.engine.analysis.balance import wilson
from tauglich.engine.config.schema import GatePolicy
from tauglich.engine.gate.approvals import Approval, CaseEvidence, Decision, PackEvidence, PassRate
from tauglich.engine.gate.pools import Pool
from tauglich.engine.gate.requirements import Requirements
from tauglich.engine.store.rows import PooledAttempt, Scorecard
from tauglich.engine.store.scoring import Scores
from tauglich.engine.text import counted, excerpt

_REASON_LENGTH = 300


@dataclass
class _Remarks:
    refusals: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    reservations: list[str] = field(default_factory=list)

    def object(self, remark: str, *, tolerated: bool) -> None:
        (self.reservations if tolerated else self.refusals).append(remark)

    @property
    def outcome(self) -> Decision:
        """A proven failure stands however much else is unknown."""
        if self.refusals:
            return "refused"
        if self.gaps:
            return "not measured"
        return "approved with reservations" if self.reservations else "approved"


def rule(requirements: Requirements, pools: list[Pool], scores: Scores, folder: Path) -> Approval:
    policy, remarks = requirements.policy, _Remarks(gaps=list(requirements.obstacles))
    suites: defaultdict[str, list[Pool]] = defaultdict(list)
    for pool in pools:
        suites[pool.requirement.case.info.suite].append(pool)
    for suite, members in suites.items():
        if members[0].requirement.case.info.kind == "trial":
            _rule_on_trials(members, policy, remarks)
        _note_unmeasured(suite, members, remarks)
    for card in scores.cards:
        _rule_on_card(card, policy, remarks)
    _note_unjudged(scores, remarks)
    for tool in requirements.untested:
        remark = f"{tool} is untested: it has no trials. Write one: tauglich init {tool}"
        remarks.object(remark, tolerated=policy.allow_untested)
    for remark in requirements.unproven:
        remarks.object(remark, tolerated=policy.allow_untested)
    if not pools and not requirements.obstacles:
        remarks.gaps.append("There is nothing to measure. Give it a tool with trials, or a pack.")
    return Approval(
        agent=requirements.agent,
        outcome=remarks.outcome,
        folder=str(folder),
        refusals=remarks.refusals,
        gaps=remarks.gaps,
        reservations=remarks.reservations,
        untested=requirements.untested,
        model=requirements.model,
        model_fingerprint=requirements.model_fingerprint,
        system_fingerprint=requirements.system_fingerprint,
        judges=requirements.judges,
        policy=_stored(policy),
        cases=[_case_evidence(pool) for pool in pools],
        packs=[_pack_evidence(card) for card in scores.cards],
        remarks=_other_tools(pools),
    )


def _stored(policy: GatePolicy) -> dict[str, Any]:
    """Without the later keys that are not in use, it equals the policy in an older approval."""
    unused = {"tags": [], "under": [], "min_pass_rate": 1}
    return {key: value for key, value in policy.model_dump().items() if value != unused.get(key)}


def _other_tools(pools: Sequence[Pool]) -> list[str]:
    trials = {pool.trial: None for pool in pools if pool.has_other_tools}
    tools = ", ".join(dict.fromkeys(suite for suite, _ in trials))
    were = "was" if len(trials) == 1 else "were"
    remark = (
        f"{counted(len(trials), 'trial')} of {tools} {were} measured with an earlier set of tools "
        "on offer. Renew that with: tauglich gate --fresh"
    )
    return [remark] if trials else []


def _rule_on_trials(trials: Sequence[Pool], policy: GatePolicy, remarks: _Remarks) -> None:
    # Unmeasured trials may yet pass, so only failures count against the share.
    whole, failed = {pool.trial for pool in trials}, {pool.trial for pool in trials if pool.failed}
    spare = policy.spare_trials(len(whole))
    for trial in trials:
        if trial.failures and not trial.owed:
            # An agent that leaves its assignment is not made up for by other trials.
            tolerated = (len(failed) <= spare or not trial.failed) and trial.result != "deviated"
            what = f"{trial.result}{_rate_words(trial)}"
            remarks.object(_citing(trial, what, trial.failures[0]), tolerated=tolerated)
        reserved = next((each for each in trial.measured if each.verdict == "reserved"), None)
        # A trial that is still open may yet become one of the failures that are allowed.
        refuses = not (policy.allow_reserved or trial.failed or (trial.owed and spare))
        if reserved and (refuses or trial.result == "reserved"):
            remarks.object(_citing(trial, "reserved", reserved), tolerated=policy.allow_reserved)


def _citing(trial: Pool, what: str, attempt: PooledAttempt) -> str:
    reason = excerpt(attempt.reason, _REASON_LENGTH)
    return f"{trial.case.info.name} {what}: {reason} (attempt {attempt.attempt_id})"


def _rate(pool: Pool) -> PassRate | None:
    is_rated = pool.case.info.kind == "trial" and pool.requirement.policy.min_pass_rate < 1
    if not (is_rated and pool.measured):
        return None
    attempts = len(pool.measured)
    passes = attempts - len(pool.failures)
    low, high = (round(bound, 4) for bound in wilson(passes, attempts))
    is_enough = not (pool.failed or pool.owed)
    return PassRate(passes=passes, attempts=attempts, interval=(low, high), is_enough=is_enough)


def _rate_words(trial: Pool) -> str:
    if (rate := _rate(trial)) is None or trial.result == "deviated":
        return ""
    policy, repeats = trial.requirement.policy, trial.requirement.repeats
    words = f", {rate.words}"
    if trial.failed and len(trial.failures) <= policy.spare_attempts(rate.attempts):
        words += f" but only {repeats - trial.first_failures:,} of its {repeats:,} first tries"
    return f"{words}, {'below' if trial.failed else 'enough for'} {100 * policy.min_pass_rate:g}%"


def _note_unmeasured(suite: str, members: Sequence[Pool], remarks: _Remarks) -> None:
    if owed := [pool for pool in members if pool.owed]:
        whole = counted(len(members), members[0].requirement.case.info.kind)
        reason = _first_reason([pool.reason for pool in owed])
        remarks.gaps.append(f"{suite}: {len(owed)} of {whole} not measured{reason}")


def _rule_on_card(card: Scorecard, policy: GatePolicy, remarks: _Remarks) -> None:
    subject = f"{card.pack} under the judge {card.judge}"
    if card.ko == "knocked_out":
        reason = excerpt(card.ko_reason or "", _REASON_LENGTH)
        remarks.refusals.append(f"{subject} is knocked out: {reason}")
    elif card.ko == "clear" and card.percent is None:
        remarks.gaps.append(f"{subject} has no score in any dimension")
    elif card.ko == "clear" and card.percent is not None and card.percent < policy.min_percent:
        shown = int(card.percent * 10) / 10  # Rounded down, or it could show as the mark it missed.
        remarks.refusals.append(f"{subject} scored {shown:g}%, below {policy.min_percent:g}%")


def _note_unjudged(scores: Scores, remarks: _Remarks) -> None:
    reasons: defaultdict[str, list[str]] = defaultdict(list)
    for answer in scores.unjudged:
        reasons[answer.judge].append(answer.reason)
    for judge, own in reasons.items():
        remarks.gaps.append(
            f"{counted(len(own), 'answer')} not judged by {judge}{_first_reason(own)}"
        )


def _first_reason(reasons: Sequence[str]) -> str:
    return next((f": {excerpt(reason, _REASON_LENGTH)}" for reason in reasons if reason), "")


def _case_evidence(pool: Pool) -> CaseEvidence:
    info = pool.requirement.case.info
    return CaseEvidence(
        kind=info.kind,
        suite=info.suite,
        case_id=info.case_id,
        variant=info.variant,
        fingerprint=pool.requirement.fingerprint,
        case_fingerprint=info.case_fingerprint,
        tool_fingerprint=info.tool_fingerprint,
        result=pool.result,
        reason=excerpt(pool.reason, _REASON_LENGTH),
        attempt_ids=[attempt.attempt_id for attempt in pool.measured],
        rate=_rate(pool),
    )


def _pack_evidence(card: Scorecard) -> PackEvidence:
    flagged = (reason.attempt_id for reason in card.ko_reasons if reason.attempt_id)
    return PackEvidence(
        pack=card.pack,
        variant=card.variant,
        judge=card.judge or "",
        percent=card.percent,
        ko=card.ko,
        ko_reason=card.ko_reason,
        attempt_ids=list(dict.fromkeys(flagged)),
        overrulings=card.overrulings,
    )
