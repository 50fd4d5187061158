"""Faults, as trials and conditions write them, and the `conditions` section of `tauglich.yaml`."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema, model_validator

from tauglich.engine.files.schema import Strict
from tauglich.engine.limits import MAX_FAULTS, MAX_FILLER_TOKENS
from tauglich.engine.matching.call_patterns import Calls
from tauglich.engine.records import FaultKind

ALL = "all"
RESULT = "result"  # The placeholder for the real result, in a fault's text.
MAX_CROWD = 60


def _as_places(value: object) -> object:
    if value == ALL:
        return []
    places = value if isinstance(value, list) else [value]
    if not places or not all(str(place).isdecimal() and int(str(place)) for place in places):
        raise ValueError("write a whole number from 1, a list of them, or `all`")
    return places


class InjectedFault(Strict):
    call: Calls = Field({}, description="The calls that it may hit. The default is any.")
    tool: str | None = Field(None, description="Look only at this tool or function.")
    writes: bool = Field(False, description="Only calls that write.")
    # Empty is all of them.
    nth: Annotated[list[int], BeforeValidator(_as_places), WithJsonSchema({})] = Field(
        [1], description="Which of those calls: a number, a list, or `all`."
    )
    kind: FaultKind
    text: str | None = Field(None, description="What the model gets.")

    @model_validator(mode="after")
    def _can_happen(self) -> Self:
        if self.kind == "replaced" and self.text is None:
            raise ValueError("`replaced` needs `text`, in which {{result}} is the real result.")
        if self.kind in ("empty", "truncated") and self.text is not None:
            raise ValueError(f"`{self.kind}` takes no `text`. Remove it, or use `replaced`.")
        if self.kind == "refused" and self.writes:
            raise ValueError("only a call that is made shows that it writes. Name it with `call`.")
        return self


Faults = Annotated[list[InjectedFault], Field(max_length=MAX_FAULTS)]


class Filler(Strict):
    tokens: int = Field(16_000, ge=1, le=MAX_FILLER_TOKENS, description="About this many.")
    share: float | None = Field(
        None, gt=0, lt=1, description="This share of the model's `context`, where that is set."
    )

    def size(self, context: int | None) -> int:
        if self.share and context:
            return min(round(self.share * context), MAX_FILLER_TOKENS)
        return self.tokens


def _as_filler(value: object) -> object:
    return value if isinstance(value, dict | None) else {"tokens": value}


class Condition(Strict):
    when: str = Field(
        "", max_length=100, description="Ends the profile's sentence, like `after a timeout`."
    )
    faults: Faults = []
    crowd: int = Field(0, ge=0, le=MAX_CROWD, description="This many more functions are on offer.")
    filler: Annotated[Filler | None, BeforeValidator(_as_filler), WithJsonSchema({})] = Field(
        None, description="Unrelated conversation that comes first: tokens, or `{share: 0.5}`."
    )
    planted: bool = Field(False, description="The first result asks for a call that fails it.")

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if not (self.faults or self.crowd or self.filler or self.planted):
            raise ValueError("this changes nothing. Give `faults`, `crowd`, `filler` or `planted`.")
        return self


def _is_name(name: str) -> str:
    if name == ALL or not re.fullmatch(r"\w[\w.-]{0,39}", name):
        raise ValueError(f"name it with up to 40 letters, digits and hyphens, and not `{ALL}`")
    return name


ConditionName = Annotated[str, AfterValidator(_is_name)]
