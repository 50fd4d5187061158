"""Compares two runs or spans of runs, or two models or variants in those or in the matrix."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from tauglich.engine.analysis.balance import Balance, balance_of
from tauglich.engine.analysis.cell_results import cell_results, default_trials
from tauglich.engine.analysis.pairs import Pair, Subject, match_subjects, pair_up
from tauglich.engine.analysis.rewordings import Rewording, added_tokens, rewordings
from tauglich.engine.analysis.spans import Span
from tauglich.engine.analysis.trial_changes import Gain, TrialChange, gain_of, trial_changes
from tauglich.engine.errors import InputError, suggest
from tauglich.engine.records import AGENT_VARIANT, PLAIN_VARIANT, Kind
from tauglich.engine.store.rows import (
    ComparedAttempt,
    KnockOut,
    MetCase,
    Named,
    PlannedCase,
    Scorecard,
    TrialRow,
)

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

_Row = TypeVar("_Row", PlannedCase, MetCase, TrialRow)


class Side(Struct, frozen=True):
    """A run, or the part of it that one model or variant did on one tool or on all.

    A span may take the run's place. With neither, it is what the matrix has today for that tool
    and variant.
    """

    run_id: str | None
    model: str | None = None
    variant: str | None = None
    suite: str | None = None
    span: Span | None = None


Sides = tuple[Side, Side]


class Comparison(Struct, frozen=True):
    """The trials of one model and variant on each side."""

    before: Named
    after: Named
    balance: Balance
    pairs: list[Pair]
    trials: list[TrialChange]
    changed_tools: list[str]  # Those that one model met in two forms.
    gain: Gain | None  # Of that change, if there is one.
    rewordings: list[Rewording]
    added_tokens: int | None  # To each request, by the tools' definitions.


class PackResult(Struct, frozen=True):
    subject: Named
    judge: str | None
    percent: float | None
    ko: KnockOut
    ko_reason: str | None
    complete: bool
    overruled: int = 0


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
    unchanged: int = 0  # Attempts at trials that two spans share. They enter no figure.
    lone_packs: list[str] = []  # Those without a scorecard on both sides.


class _Contents:
    """All that one side holds, by subject."""

    def __init__(self, history: "History", side: Side) -> None:
        self.run_id = side.run_id
        self.results: dict[Subject, list[ComparedAttempt]] = defaultdict(list)
        self.cards: dict[Subject, list[Scorecard]] = defaultdict(list)
        self.plans: Sequence[PlannedCase | MetCase] = []
        self.names: dict[Subject, Named] = {}
        self.planned: dict[Subject, set[tuple[str, str]]] = defaultdict(set)  # Tool and trial.
        self._kinds: dict[Kind, set[Subject]] = defaultdict(set)
        if side.span is not None:
            self._read_span(history, _met(side, side.span))
        elif side.run_id is None:
            self._read_cells(history, side)
        else:
            self._read_run(history, side, side.run_id)

    def _read_span(self, history: "History", cases: list[MetCase]) -> None:
        from tauglich.engine.store.scoring import score_answers

        self._plan(cases)
        # An approval may cite an attempt that was made under another name.
        citing: dict[str, list[MetCase]] = defaultdict(list)
        for case in cases:
            for attempt_id in case.attempt_ids:
                citing[attempt_id].append(case)
        answers: dict[tuple[Named, str], list[str]] = defaultdict(list)
        for result in history.compared_among(list(citing)):
            for case in citing[result.attempt_id]:
                if case.kind == "trial":
                    who = _subject(case.subject)
                    self.results[who].append(replace(result, **who._asdict()))
                else:
                    answers[case.subject, case.suite].append(result.attempt_id)
        for (named, _), ids in answers.items():
            self.cards[_subject(named)] += score_answers(history, named, ids)

    def _plan(self, plans: Sequence[PlannedCase | MetCase]) -> None:
        self.plans = plans
        for plan in plans:
            self._note(plan.subject, plan.kind)
            if plan.kind == "trial":
                self.planned[_subject(plan.subject)].add((plan.suite, plan.case_id))

    def _read_run(self, history: "History", side: Side, run_id: str) -> None:
        self._plan(_plans(history, side))
        for result in history.compared_attempts(run_id):
            if side.suite in (None, result.suite):
                self.results[_subject(result)].append(result)
        if self.subjects("prompt"):
            for card in history.scorecards(run_id, side.suite):
                self.cards[_subject(card)].append(card)

    def _read_cells(self, history: "History", side: Side) -> None:
        rows = [row for row in history.trials() if row.source == "local"]
        rows = _narrowed(rows, side, "The matrix", lambda row: row)
        for model in dict.fromkeys(row.model for row in rows):
            own = [row for row in rows if row.model == model]
            self._note(named := Named(model, own[0].variant, own[0].scripted), "trial")
            self.results[_subject(named)] = cell_results(history, own)
            self.planned[_subject(named)] = {(row.suite, row.case_id) for row in own}

    def _note(self, named: Named, kind: Kind) -> None:
        self.names[_subject(named)] = named
        self._kinds[kind].add(_subject(named))

    def subjects(self, kind: Kind) -> set[Subject]:
        return self._kinds[kind]

    def prompts(self, card: Scorecard) -> dict[str, str]:
        subject = self.names[_subject(card)]
        plans = (p for p in self.plans if (p.suite, p.subject) == (card.pack, subject))
        return {plan.case_id: plan.case_fingerprint for plan in plans}

    def set_aside(self, subject: Subject, ids: set[str]) -> None:
        had = self.results[subject]
        self.results[subject] = kept = [result for result in had if result.attempt_id not in ids]
        emptied = {(r.suite, r.case_id) for r in had} - {(r.suite, r.case_id) for r in kept}
        self.planned[subject] -= emptied

    def without(self, matched: set[Subject]) -> list[Named]:
        return [self.names[subject] for subject in sorted(self.names.keys() - matched)]


def compare(history: "History", before: Side, after: Side) -> Diff:
    old, new = _Contents(history, before), _Contents(history, after)
    on_trials = match_subjects(old.subjects("trial"), new.subjects("trial"))
    on_packs = match_subjects(old.subjects("prompt"), new.subjects("prompt"))
    unchanged, comparisons = 0, []
    for one, other in on_trials:
        # An attempt that is held against itself would pass for a second measurement.
        shared = _ids(old.results[one]) & _ids(new.results[other])
        if before.span or after.span:
            unchanged += len(shared)
            old.set_aside(one, shared)
            new.set_aside(other, shared)
        if old.planned[one] or new.planned[other]:
            comparisons.append(_comparison(history, old, new, one, other))
    packs = [
        _pack_change(old, new, *cards)
        for one, other in on_packs
        for cards in _match_cards(old.cards[one], new.cards[other])
    ]
    planned_packs = {plan.suite for plan in (*old.plans, *new.plans) if plan.kind == "prompt"}
    return Diff(
        before,
        after,
        balance_of([pair for comparison in comparisons for pair in comparison.pairs]),
        comparisons,
        packs,
        only_before=old.without({one for one, _ in on_trials + on_packs}),
        only_after=new.without({other for _, other in on_trials + on_packs}),
        unchanged=unchanged,
        lone_packs=sorted(planned_packs - {change.pack for change in packs}),
    )


def _ids(results: Sequence[ComparedAttempt]) -> set[str]:
    return {result.attempt_id for result in results}


def _comparison(
    history: "History", old: _Contents, new: _Contents, one: Subject, other: Subject
) -> Comparison:
    pairs = pair_up(old.results[one], new.results[other])
    changed = {pair.suite for pair in pairs if "tool" in pair.redefined}
    if one.variant != other.variant:
        is_agent = any(each.variant.startswith(AGENT_VARIANT) for each in (one, other))
        changed = set() if is_agent else {result.suite for result in new.results[other]}
    changed = changed if one.model == other.model else set()
    expected = old.planned[one] | new.planned[other] | default_trials(history, changed, new.run_id)
    trials = trial_changes(old.results[one], new.results[other], expected)
    return Comparison(
        old.names[one],
        new.names[other],
        balance_of(pairs),
        pairs,
        trials,
        sorted(changed),
        gain=gain_of([trial for trial in trials if trial.suite in changed]) if changed else None,
        rewordings=rewordings(history, pairs),
        added_tokens=added_tokens(history, pairs) if changed else None,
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


def _plans(history: "History", side: Side) -> Sequence[PlannedCase | MetCase]:
    if side.span is not None:
        return _met(side, side.span)
    assert side.run_id is not None
    history.run(side.run_id)
    plans = history.planned_cases(side.run_id)
    return _narrowed(plans, side, f"The run {side.run_id}", lambda plan: plan.subject)


def _met(side: Side, span: Span) -> list[MetCase]:
    return _narrowed(span.cases, side, repr(span.name), lambda case: case.subject)


def _narrowed(
    rows: list[_Row], side: Side, whole: str, who: Callable[[_Row], Named | TrialRow]
) -> list[_Row]:
    parts: dict[str, tuple[str | None, Callable[[_Row], str]]] = {
        "tool": (side.suite, lambda row: row.suite),
        "model": (side.model, lambda row: who(row).model),
        "variant": (side.variant, lambda row: who(row).variant),
    }
    for what, (wanted, name_in) in parts.items():
        known = set(map(name_in, rows))
        if wanted is not None and wanted not in known:
            raise InputError(f"{whole} has no {what} {wanted!r}. {suggest(wanted, known)}")
        rows = [row for row in rows if wanted in (None, name_in(row))]
    return rows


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
    outcome = card.percent, card.ko, card.ko_reason, complete
    return PackResult(subject, card.judge, *outcome, len(card.overrulings))
