"""A model on offer, and the results to choose by. Importing this loads nothing heavy."""

from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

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
