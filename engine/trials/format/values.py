"""Values drawn from an attempt's seed, so that answers can be neither guessed nor memorised."""

from collections.abc import Collection, Mapping
from random import Random
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from tauglich.engine.files.schema import Strict
from tauglich.engine.fingerprint import fingerprint

Value = str | int | float

# Without the letters that look like digits.
_CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
_TRIES = 50
_LARGEST = 10**12

Bound = Annotated[float, Field(ge=-_LARGEST, le=_LARGEST)]
WholeBound = Annotated[int, Field(ge=-_LARGEST, le=_LARGEST)]


class Draw(Strict):
    integer: list[WholeBound] | None = Field(None, alias="int", min_length=2, max_length=2)
    decimal: list[Bound] | None = Field(None, min_length=2, max_length=2)
    places: int = Field(1, ge=1, le=4, description="Digits after the point, for `decimal`.")
    one_of: list[Any] | None = Field(None, min_length=1)
    code: int | None = Field(None, ge=1, le=64, description="This many capital letters.")

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        kinds = (self.integer, self.decimal, self.one_of, self.code)
        if sum(kind is not None for kind in kinds) != 1:
            raise ValueError("give exactly one of `int`, `decimal`, `one_of` and `code`")
        if (bounds := self.integer or self.decimal) and bounds[0] > bounds[1]:
            raise ValueError("the lower bound must come first. Swap them.")
        if any(not isinstance(option, Value) for option in self.one_of or ()):
            raise ValueError("`one_of` takes only texts and numbers")
        return self


def seed_for(tool: str, trial_id: str, repeat: int) -> int:
    """The same for every model and variant, so that their results can be paired."""
    return int(fingerprint(tool, trial_id, repeat)[:8], 16) >> 1


def draw_all(
    draws: Mapping[str, Draw], random: Random, taken: Collection[Value] = ()
) -> dict[str, Value]:
    """Values that differ from each other and from `taken`, as far as their ranges allow."""
    values: dict[str, Value] = {}
    for name in sorted(draws):
        for _ in range(_TRIES):
            value = _draw(draws[name], random)
            if value not in taken and value not in values.values():
                break
        values[name] = value
    return values


def _draw(draw: Draw, random: Random) -> Value:
    if draw.integer:
        return _between(draw.integer[0], draw.integer[1], random)
    if draw.decimal:
        scale: int = 10**draw.places
        low, high = (round(bound * scale) for bound in draw.decimal)
        units = _between(low, high, random)
        if units % 10 == 0 and low < high:  # 21.0 may rightly be quoted as 21, unlike 21.1.
            units += 1 if units < high else -1
        return units / scale
    if draw.one_of:
        choice: Value = draw.one_of[_between(0, len(draw.one_of) - 1, random)]
        return choice
    last = len(_CODE_LETTERS) - 1
    return "".join(_CODE_LETTERS[_between(0, last, random)] for _ in range(draw.code or 0))


def _between(low: int, high: int, random: Random) -> int:
    # Only `random()` is promised to give the same sequence in every version of Python.
    return low + int(random.random() * (high - low + 1))
