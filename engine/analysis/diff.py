"""Compares two runs, or two models or variants within runs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from tauglich.engine.analysis.balance import Balance, balance_of
from tauglich.engine.analysis.pairs import Pair, Subject, match_subjects, pair_up
from tauglich.engine.errors import InputError, suggest
from tauglich.engine.records import PLAIN_VARIANT, Kind
from tauglich.engine.store.rows import ComparedAttempt, KnockOut, Named, PlannedCase, Scorecard

if TYPE_CHECKING:
    from tauglich.engine.store.history import History


class Side(Struct, frozen=True):
    """A run, or the part of it that one model or variant did."""

    run_id: str
    model: str | None = None
    variant: str | None = None


class Comparison(Struct, frozen=True):
    """The trials of one model and variant on each side."""

    before: Named
    after: Named
    balance: Balance
    pairs: list[Pair]


class PackResult(Struct, frozen=True):
    subject: Named
    judge: str | None
    percent: float | None
    ko: KnockOut
    ko_reason: str | None
    complete: bool


class PackChange(Struct, frozen=True):
    pack: str
    before: PackResult
    after: PackResult
    points: float | None  # Known only if both are complete and have one judge.
    redefined: list[str]  # The prompts that changed.


class Diff(Struct, frozen=True):
    before: Side
    after: Side
    balance: Balance  # Of all comparisons together.
    comparisons: list[Comparison]
    packs: list[PackChange]
    only_before: list[Named]
    only_after: list[Named]


class _Contents:
    """All that one side holds, by subject."""

    def __init__(self, history: "History", side: Side) -> None:
        self.plans = _plans(history, side)
        self.names = {_subject(plan.subject): plan.subject for plan in self.plans}
        self.results: dict[Subject, list[ComparedAttempt]] = defaultdict(list)
        for result in history.compared_attempts(side.run_id):
            self.results[_subject(result)].append(result)
        self.cards: dict[Subject, list[Scorecard]] = defaultdict(list)
        if self.subjects("prompt"):
            for card in history.scorecards(side.run_id):
                self.cards[_subject(card)].append(card)

    def subjects(self, kind: Kind) -> set[Subject]:
        return {_subject(plan.subject) for plan in self.plans if plan.kind == kind}

    def prompts(self, card: Scorecard) -> dict[str, str]:
        subject = self.names[_subject(card)]
        plans = (p for p in self.plans if (p.suite, p.subject) == (card.pack, subject))
        return {plan.case_id: plan.case_fingerprint for plan in plans}

    def without(self, matched: set[Subject]) -> list[Named]:
        return [self.names[subject] for subject in sorted(self.names.keys() - matched)]


def compare(history: "History", before: Side, after: Side) -> Diff:
    old, new = _Contents(history, before), _Contents(history, after)
    on_trials = match_subjects(old.subjects("trial"), new.subjects("trial"))
    on_packs = match_subjects(old.subjects("prompt"), new.subjects("prompt"))
    comparisons = []
    for one, other in on_trials:
        pairs = pair_up(old.results[one], new.results[other])
        comparisons.append(Comparison(old.names[one], new.names[other], balance_of(pairs), pairs))
    packs = [
        _pack_change(old, new, *cards)
        for one, other in on_packs
        for cards in _match_cards(old.cards[one], new.cards[other])
    ]
    return Diff(
        before,
        after,
        balance_of([pair for comparison in comparisons for pair in comparison.pairs]),
        comparisons,
        packs,
        only_before=old.without({one for one, _ in on_trials + on_packs}),
        only_after=new.without({other for _, other in on_trials + on_packs}),
    )


def sides_within(history: "History", whole: Side) -> list[Side]:
    """Its variants or, if it has only one, its models. The plain variant comes first."""
    plans = _plans(history, whole)
    variants = sorted(
        {plan.subject.variant for plan in plans}, key=lambda name: (name != PLAIN_VARIANT, name)
    )
    if len(variants) > 1:
        return [replace(whole, variant=variant) for variant in variants]
    return [replace(whole, model=model) for model in sorted({plan.subject.model for plan in plans})]


def _plans(history: "History", side: Side) -> list[PlannedCase]:
    history.run(side.run_id)
    plans = history.planned_cases(side.run_id)
    for field, wanted in (("model", side.model), ("variant", side.variant)):
        known = {getattr(plan.subject, field) for plan in plans}
        if wanted is not None and wanted not in known:
            raise InputError(
                f"The run {side.run_id} has no {field} {wanted!r}. {suggest(wanted, known)}"
            )
        plans = [plan for plan in plans if wanted in (None, getattr(plan.subject, field))]
    return plans


def _subject(row: Named | ComparedAttempt | Scorecard) -> Subject:
    return Subject(row.model, row.variant)


def _match_cards(
    before: Sequence[Scorecard], after: Sequence[Scorecard]
) -> Iterator[tuple[Scorecard, Scorecard]]:
    """Under the same judge. A pack whose runs share no judge is still shown."""
    for pack in sorted({card.pack for card in before}):
        both = [(one, other) for one in before for other in after if one.pack == other.pack == pack]
        yield from [(one, other) for one, other in both if one.judge == other.judge] or both


def _pack_change(old: _Contents, new: _Contents, one: Scorecard, other: Scorecard) -> PackChange:
    before, after = _pack_result(old, one), _pack_result(new, other)
    points = None
    comparable = before.complete and after.complete and one.judge == other.judge
    if comparable and one.percent is not None and other.percent is not None:
        points = other.percent - one.percent
    prompts, later = old.prompts(one), new.prompts(other)
    names = prompts.keys() | later.keys() if comparable else prompts.keys() & later.keys()
    redefined = sorted(name for name in names if prompts.get(name) != later.get(name))
    return PackChange(one.pack, before, after, points, redefined)


def _pack_result(contents: _Contents, card: Scorecard) -> PackResult:
    complete = not (card.missing or card.unjudged)
    subject = contents.names[_subject(card)]
    return PackResult(subject, card.judge, card.percent, card.ko, card.ko_reason, complete)
