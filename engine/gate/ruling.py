"""Applies the policy to the evidence."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tauglich.engine.config.schema import GatePolicy
from tauglich.engine.gate.approvals import Approval, CaseEvidence, Decision, PackEvidence
from tauglich.engine.gate.pools import Pool
from tauglich.engine.gate.requirements import Requirements
from tauglich.engine.store.rows import Scorecard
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
        # Without its empty lists, it equals the policy in an approval from before there were any.
        policy={key: value for key, value in policy.model_dump().items() if value != []},
        cases=[_case_evidence(pool) for pool in pools],
        packs=[_pack_evidence(card) for card in scores.cards],
        remarks=_other_tools(pools),
    )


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
    enough = 100 * len(whole - failed) >= policy.min_passed_percent * len(whole)
    for trial in trials:
        info, result = trial.requirement.case.info, trial.result
        if trial.failed or result == "reserved":
            # An agent that leaves its assignment is not made up for by other trials.
            tolerated = enough and result != "deviated" if trial.failed else policy.allow_reserved
            reason = excerpt(trial.reason, _REASON_LENGTH)
            subject = f"{info.suite}:{info.case_id}"
            remark = f"{subject} {result}: {reason} (attempt {trial.measured[0].attempt_id})"
            remarks.object(remark, tolerated=tolerated)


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
    )
