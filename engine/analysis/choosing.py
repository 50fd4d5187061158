"""The models on offer, and the cheapest that passed. Importing this loads nothing heavy."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from math import inf
from typing import Literal

from msgspec import Struct

from tauglich.engine.records import PLAIN_VARIANT, is_scripted, is_selected, total
from tauglich.engine.store.rows import Cell, ConditionRow, TrialRow

Origin = Literal["configured", "used", "embedded", "listed", "scripted", "typed"]
_Trials = Collection[tuple[str, str]]  # Each by its tool and id.


class Candidate(Struct, frozen=True):
    name: str
    origin: Origin
    id: str  # `PROVIDER/NAME`, which differs from the name of an alias.
    input_price: float | None = None  # USD per million tokens.
    output_price: float | None = None
    context: int | None = None
    cells: list[Cell] = []

    def matches(self, search: str) -> bool:
        text = f"{self.name} {self.id}".casefold()
        return all(word in text for word in search.casefold().split())


@dataclass(frozen=True)
class Results:
    """The plain matrix, in which a model's changed settings also make its results stale."""

    cells: list[Cell]
    trials: list[TrialRow]
    used: list[str]
    conditions: Sequence[ConditionRow] = ()


class RowTotal(Struct, frozen=True):
    """One row of the matrix over the trials that count: passed + failed + stale + unmeasured."""

    model: str
    variant: str
    scripted: bool
    passed: int
    failed: int  # Also the flaky and the partial ones.
    stale: int
    stale_passed: int  # Of the stale ones.
    unmeasured: int
    cost_usd: float | None  # Of one pass through those that were measured.
    steps: float
    reserved: bool
    shipped_at: datetime | None  # Of the oldest shipped result that it rests on.
    first_failure: str  # `TOOL:TRIAL`, a flaky one last.
    only_flaky: bool  # Each failed trial has passed at times.
    # These look beyond the trials that count.
    deviated: bool
    failed_hard: int
    failed_under: list[str]  # Conditions.

    @property
    def measured(self) -> int:
        return self.passed + self.failed + self.stale

    @property
    def is_open(self) -> bool:
        return bool(self.stale or self.unmeasured)

    @property
    def passed_all(self) -> bool:
        return self.passed > 0 and not (self.failed or self.is_open)

    @property
    def failed_none(self) -> bool:
        return self.passed + self.stale_passed == self.measured > 0

    @property
    def price(self) -> float:
        """To order by. An unknown cost is never the lower one, and rounding noise decides none."""
        return inf if self.cost_usd is None else round(self.cost_usd, 12)


class Recommendation(Struct, frozen=True):
    tools: list[str]
    cheapest: RowTotal | None
    unpriced: list[str]  # They passed too, at an unknown cost.
    unproven: list[str]  # They failed nothing, but some of their trials are stale or unmeasured.
    untested: list[str]  # Tools without trials, which no model can have passed.
    trials: int = 0  # How many count.
    closest: RowTotal | None = None  # The best, where none has passed them all at a known cost.
    as_cheap: list[str] = []
    varied: list[RowTotal] = []  # They passed as an agent or with a variant, but not plainly.
    hard: int = 0  # Trials that were run on these tools, and do not count.
    cheapest_with_hard: RowTotal | None = None


def choosable(names: Iterable[str]) -> list[str]:
    """The scripted controls are no choice."""
    return [name for name in names if not is_scripted(name)]


def recommend(
    trials: Iterable[TrialRow],
    wanted: Mapping[str, Collection[str]],
    conditions: Sequence[ConditionRow] = (),
) -> Recommendation:
    """`wanted` has each tool's trials as they are today, since a run may cover only some."""
    return weigh(trials, wanted, conditions)[1]


def weigh(
    trials: Iterable[TrialRow],
    wanted: Mapping[str, Collection[str]],
    conditions: Sequence[ConditionRow] = (),
) -> tuple[list[RowTotal], Recommendation]:
    """Every row's total, the best first, and what follows from them."""
    needed = {(tool, case_id) for tool, ids in wanted.items() for case_id in ids}
    rows: defaultdict[tuple[str, str], list[TrialRow]] = defaultdict(list)
    for trial in trials:
        rows[trial.model, trial.variant].append(trial)
    totals = _totals(rows.values(), needed, conditions)
    if untested := [tool for tool, ids in wanted.items() if not ids]:
        return totals, Recommendation(list(wanted), None, [], [], untested)

    real = [row for row in totals if row.measured and not row.scripted]
    # Where the user has measured only agents or variants, those are what there is to choose from.
    plain = [row for row in real if row.variant == PLAIN_VARIANT]
    has_own = any(row.shipped_at is None for row in plain)
    contenders = plain if has_own else real
    passers = [row for row in contenders if row.passed_all]
    cheapest = _cheapest(passers)
    hopeful = (row for row in contenders if row.passed or row.stale_passed)
    closest = None if cheapest else next(hopeful, None)
    passing = {row.model for row in passers}
    met = (trial for row in contenders for trial in rows[row.model, row.variant])
    hard = {(t.suite, t.case_id) for t in met if t.suite in wanted and _is_hard(t)} - needed
    with_hard = [rows[row.model, row.variant] for row in passers] if hard else []
    return totals, Recommendation(
        list(wanted),
        cheapest,
        unpriced=sorted({row.model for row in passers if row.cost_usd is None}),
        unproven=sorted({row.model for row in contenders if row.failed_none} - passing),
        untested=[],
        trials=len(needed),
        closest=closest,
        as_cheap=[
            row.model
            for row in passers
            if cheapest and row.price == cheapest.price and row.model != cheapest.model
        ],
        varied=[row for row in real if row.passed_all and row.model not in passing],
        hard=len(hard),
        cheapest_with_hard=_cheapest(_totals(with_hard, needed | hard, conditions)),
    )


def _cheapest(ranked: Iterable[RowTotal]) -> RowTotal | None:
    return next((row for row in ranked if row.passed_all and row.cost_usd is not None), None)


def _is_hard(trial: TrialRow) -> bool:
    return not is_selected(trial.tags)


def _totals(
    rows: Iterable[Sequence[TrialRow]], needed: _Trials, conditions: Sequence[ConditionRow]
) -> list[RowTotal]:
    return sorted((_total(row, needed, conditions) for row in rows), key=_place)


def _place(row: RowTotal) -> tuple[object, ...]:
    """Costs are compared only among rows that have passed and failed as many."""
    results = -row.passed, -row.stale_passed, row.measured - row.passed - row.stale_passed
    ties = row.deviated, row.failed_hard, len(row.failed_under), row.reserved, row.steps
    return row.scripted, not row.measured, results, row.price, ties, by_name(row)


def by_name(row: RowTotal) -> tuple[object, ...]:
    """A model's plain row comes before its variants."""
    return row.model, row.variant != PLAIN_VARIANT, row.variant


def _total(
    row: Sequence[TrialRow], needed: _Trials, conditions: Sequence[ConditionRow]
) -> RowTotal:
    model, variant, tools = row[0].model, row[0].variant, {tool for tool, _ in needed}
    measured = [t for t in row if t.attempts and (t.suite, t.case_id) in needed]
    stale = [t for t in measured if t.stale]
    all_failed = [t for t in row if t.attempts and not t.stale and t.standing != "passed"]
    failed = [t for t in all_failed if (t.suite, t.case_id) in needed]
    first = min(failed, key=lambda t: (not t.deviated, t.standing == "flaky"), default=None)
    stressed = (c for c in conditions if (c.model, c.variant) == (model, variant))
    shipped = [t.measured_at for t in measured if t.source == "shipped" and t.measured_at]
    return RowTotal(
        model,
        variant,
        scripted=any(t.scripted for t in row),
        passed=len(measured) - len(stale) - len(failed),
        failed=len(failed),
        stale=len(stale),
        stale_passed=sum(t.standing == "passed" for t in stale),
        unmeasured=len(needed) - len(measured),
        cost_usd=total(t.cost_usd for t in measured) if measured else None,
        steps=sum(t.steps or 0 for t in measured),
        reserved=any(t.reserved for t in measured),
        shipped_at=min(shipped, default=None),
        first_failure=f"{first.suite}:{first.case_id}" if first else "",
        only_flaky=first is not None and all(t.standing == "flaky" for t in failed),
        deviated=any(t.deviated for t in all_failed),
        failed_hard=sum(t.suite in tools and _is_hard(t) for t in all_failed)
        - sum(map(_is_hard, failed)),
        failed_under=sorted(
            {c.condition for c in stressed if c.suite in tools and c.failed_cases and not c.stale}
        ),
    )
