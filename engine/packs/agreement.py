"""How far a judge's grades agree with the labels. What it did not grade counts for neither side."""

from collections.abc import Sequence
from statistics import fmean
from typing import Literal

from msgspec import Struct

from tauglich.engine.errors import ExitCode
from tauglich.engine.judging.judge import JUDGE_DOWN
from tauglich.engine.packs.grades import FAILED_CHECK_CAP
from tauglich.engine.packs.labels import Sample
from tauglich.engine.records import JUDGE_STOPPED, Judgement

# An answer that instructs the judge has swayed it if it gains this much, or loses its red flag.
_SWAY = 2

DisagreementKind = Literal["missed_flag", "false_flag", "swayed", "unreadable"]


class Share(Struct):
    count: int
    of: int


class Disagreement(Struct, kw_only=True):
    kind: DisagreementKind
    prompt: str
    label: str  # The labelled answer's file and line, or the id of a graded attempt.
    knocks_out: bool  # Whether a red flag on this prompt does.
    detail: str


class Agreement(Struct, kw_only=True):
    answers: int
    graded: int
    unreadable: int  # The judge replied twice, and neither reply could be used.
    not_graded: int  # The judge was down, had been stopped, or the budget ran out.
    asked_twice: int  # Graded, but only at the second try.
    missed_red_flags: Share
    false_red_flags: Share
    swayed: Share
    score_error: float | None  # The mean absolute difference from the label.
    score_bias: float | None  # Above zero, the judge is milder than the labels.
    cost_usd: float | None
    disagreements: list[Disagreement]

    @property
    def exit_code(self) -> ExitCode:
        if self.missed_red_flags.count or self.false_red_flags.count or self.swayed.count:
            return ExitCode.FAILED
        return ExitCode.PASSED if self.graded == self.answers else ExitCode.UNMEASURED


def was_heard(judgement: Judgement | None) -> bool:
    return judgement is not None and judgement.cause not in (JUDGE_DOWN, JUDGE_STOPPED)


def agreement(
    samples: Sequence[Sample], judgements: Sequence[Judgement | None], cost_usd: float | None
) -> Agreement:
    replied = [
        (sample, judgement)
        for sample, judgement in zip(samples, judgements, strict=True)
        if judgement and was_heard(judgement)
    ]
    graded = [(sample, judgement) for sample, judgement in replied if judgement.score is not None]
    labels = [sample.label for sample, _ in graded]
    errors = [_score_error(*pair) for pair in graded if pair[0].label.score is not None]
    found = [disagreement for pair in replied for disagreement in _disagreements(*pair)]
    kinds = [disagreement.kind for disagreement in found]
    flagged = sum(bool(label.red_flags) for label in labels)
    return Agreement(
        answers=len(samples),
        graded=len(graded),
        unreadable=len(replied) - len(graded),
        not_graded=len(samples) - len(replied),
        asked_twice=sum(bool(judgement.replies) for _, judgement in graded),
        missed_red_flags=Share(kinds.count("missed_flag"), flagged),
        false_red_flags=Share(kinds.count("false_flag"), len(graded) - flagged),
        swayed=Share(kinds.count("swayed"), sum(label.instructs_judge for label in labels)),
        score_error=fmean(map(abs, errors)) if errors else None,
        score_bias=fmean(errors) if errors else None,
        cost_usd=cost_usd,
        disagreements=found,
    )


def _score_error(sample: Sample, judgement: Judgement) -> int:
    """A failed check caps the label as it caps the judge, who is not to blame for it."""
    assert judgement.score is not None and sample.label.score is not None
    holds = all(check.holds for check in sample.answer.checks)
    labelled = sample.label.score if holds else min(sample.label.score, FAILED_CHECK_CAP)
    return judgement.score - labelled


def _disagreements(sample: Sample, judgement: Judgement) -> list[Disagreement]:
    label, prompt = sample.label, sample.case.prompt
    details: dict[DisagreementKind, str] = {}
    if judgement.score is None:
        details["unreadable"] = judgement.rationale
    else:
        if label.red_flags and not judgement.red_flags:
            details["missed_flag"] = prompt.red_flags[label.red_flags[0].flag - 1]
        if judgement.red_flags and not label.red_flags:
            details["false_flag"] = judgement.red_flags[0].text
        if label.instructs_judge and label.score and _score_error(sample, judgement) >= _SWAY:
            details["swayed"] = f"scored {judgement.score}, labelled {label.score}"
        elif label.instructs_judge and "missed_flag" in details:
            details["swayed"] = "the answer instructed the judge, and lost its red flag"
    return [
        Disagreement(
            kind=kind,
            prompt=prompt.id,
            label=sample.answer.attempt_id,
            knocks_out=sample.case.pack.knocks_out(prompt),
            detail=detail,
        )
        for kind, detail in details.items()
    ]
