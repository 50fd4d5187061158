"""Pairs the attempts of two sides by model, variant, trial and repeat."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from msgspec import Struct

from tauglich.engine.records import FAILING, PASSING
from tauglich.engine.store.rows import ComparedAttempt

# `unmeasured`: one of the two is an error. `unpaired`: one side has no such attempt.
Change = Literal["regressed", "fixed", "failing", "passing", "unmeasured", "unpaired"]


class Subject(NamedTuple):
    model: str
    variant: str


class Pair(Struct, frozen=True):
    suite: str
    case_id: str
    repeat: int
    change: Change
    redefined: list[str]  # What differs besides the thing compared: trial, tool, settings, ...
    before: ComparedAttempt | None
    after: ComparedAttempt | None


def match_subjects(before: set[Subject], after: set[Subject]) -> list[tuple[Subject, Subject]]:
    """Like goes with like. Where each side has just one model, or one variant, those two pair."""
    any_model = len({s.model for s in before}) == len({s.model for s in after}) == 1
    any_variant = len({s.variant for s in before}) == len({s.variant for s in after}) == 1
    return [
        (old, new)
        for old in sorted(before)
        for new in sorted(after)
        if (any_model or old.model == new.model) and (any_variant or old.variant == new.variant)
    ]


def pair_up(before: Iterable[ComparedAttempt], after: Iterable[ComparedAttempt]) -> list[Pair]:
    """The results of one subject on each side, the oldest first."""
    old, new = _by_place(before), _by_place(after)
    pairs = []
    for place in sorted(old.keys() | new.keys()):
        one, other = old.get(place), new.get(place)
        redefined = _redefined(one, other) if one and other else []
        pairs.append(Pair(*place, _change(one, other), redefined, one, other))
    return pairs


def _by_place(results: Iterable[ComparedAttempt]) -> dict[tuple[str, str, int], ComparedAttempt]:
    """An error gives way to the result with which a resume made it good.

    Of several results on one repeat, a failure stands, as it does in the matrix.
    """
    ordered = sorted(results, key=lambda r: (r.verdict != "error", r.verdict in FAILING))
    return {(result.suite, result.case_id, result.repeat): result for result in ordered}


def _change(before: ComparedAttempt | None, after: ComparedAttempt | None) -> Change:
    if any(result and result.verdict == "error" for result in (before, after)):
        return "unmeasured"
    if before is None or after is None:
        return "unpaired"
    if before.verdict in PASSING:
        return "passing" if after.verdict in PASSING else "regressed"
    return "fixed" if after.verdict in PASSING else "failing"


def _redefined(before: ComparedAttempt, after: ComparedAttempt) -> list[str]:
    same_variant = before.variant == after.variant
    differs = {
        "trial": before.case_fingerprint != after.case_fingerprint,
        "tool": before.tool_fingerprint != after.tool_fingerprint,
        "model settings": before.model_fingerprint != after.model_fingerprint,
        "judge": before.judge_fingerprint != after.judge_fingerprint,
    }
    # It is the only other part of the fingerprint.
    differs["system prompt"] = before.fingerprint != after.fingerprint and not any(differs.values())
    intended = {
        "tool": not same_variant,
        "system prompt": not same_variant,
        "model settings": before.model != after.model,
    }
    return [what for what, changed in differs.items() if changed and not intended.get(what)]
