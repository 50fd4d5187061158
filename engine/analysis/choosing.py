"""The models on offer, and the cheapest that passed. Importing this loads nothing heavy."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from msgspec import Struct

from tauglich.engine.records import is_scripted, total
from tauglich.engine.store.rows import Cell, TrialRow

Origin = Literal["configured", "used", "embedded", "listed", "scripted", "typed"]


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


class Passer(Struct, frozen=True):
    model: str
    cost_usd: float | None  # Of one pass through the trials.
    steps: float
    reserved: bool
    shipped_at: datetime | None  # Of the oldest shipped result that it rests on.


class Recommendation(Struct, frozen=True):
    tools: list[str]
    cheapest: Passer | None
    unpriced: list[str]  # They passed too, at an unknown cost.
    unproven: list[str]  # They failed nothing, but some of their trials are stale or unmeasured.
    untested: list[str]  # Tools without trials, which no model can have passed.


def choosable(names: Iterable[str]) -> list[str]:
    """The scripted controls are no choice."""
    return [name for name in names if not is_scripted(name)]


def recommend(trials: Iterable[TrialRow], wanted: Mapping[str, Collection[str]]) -> Recommendation:
    """`wanted` has each tool's trials as they are today, since a run may cover only some."""
    needed = {(tool, case_id) for tool, ids in wanted.items() for case_id in ids}
    untested = [tool for tool, ids in wanted.items() if not ids]
    by_model: defaultdict[str, list[TrialRow]] = defaultdict(list)
    for trial in () if untested else trials:
        if trial.attempts and not trial.scripted and (trial.suite, trial.case_id) in needed:
            by_model[trial.model].append(trial)
    passers, unproven = [], []
    for model, own in sorted(by_model.items()):
        if any(trial.standing != "passed" for trial in own):
            continue
        if len(own) < len(needed) or any(trial.stale for trial in own):
            unproven.append(model)
        else:
            passers.append(_passer(model, own))
    priced = [passer for passer in passers if passer.cost_usd is not None]
    return Recommendation(
        list(wanted),
        min(priced, key=lambda each: (each.cost_usd, each.reserved, each.steps), default=None),
        [passer.model for passer in passers if passer.cost_usd is None],
        unproven,
        untested,
    )


def _passer(model: str, trials: list[TrialRow]) -> Passer:
    shipped = [t.measured_at for t in trials if t.source == "shipped" and t.measured_at]
    return Passer(
        model,
        total(trial.cost_usd for trial in trials),
        sum(trial.steps or 0 for trial in trials),
        any(trial.reserved for trial in trials),
        min(shipped, default=None),
    )
