"""The trial format."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema, model_validator

from tauglich.engine.deviation.fields import ReplySpec
from tauglich.engine.files.nodes import Location
from tauglich.engine.files.schema import Strict
from tauglich.engine.matching.matchers import listed
from tauglich.engine.trials.format.checks import Check, each_check
from tauglich.engine.trials.format.hints import written_like
from tauglich.engine.trials.format.report import ReportForm
from tauglich.engine.trials.format.setup import Setup, Texts

TO_FILL_IN = "FILL IN"  # What a starter trial leaves to its author.


def _is_reason(text: str) -> str:
    if not text.strip():
        raise ValueError("say why this is no mistake here.")
    return text


Id = Annotated[str, Field(pattern=r"^\w[\w.-]*$", max_length=100)]
Step = Annotated[
    list[dict[str, Any]],
    Field(min_length=1),
    BeforeValidator(listed),
    WithJsonSchema({"type": ["object", "array"]}),
]

Acceptances = Annotated[
    dict[str, Annotated[str, AfterValidator(_is_reason)]], written_like("{write_doubled: REASON}")
]


class Limits(Strict):
    steps: int = Field(default=6, ge=1, description="Beyond this many replies, a pass is reserved.")
    cost: float | None = Field(
        default=None, ge=0, description="Beyond this, in USD, a pass is reserved."
    )
    max_steps: int = Field(default=25, ge=1, le=1000, description="Unfinished by then, it fails.")
    max_cost: float | None = Field(
        default=None, gt=0, description="Beyond this it ends, not measured."
    )
    max_tokens: int = Field(
        default=1024, ge=1, description="More visible output in one step fails."
    )

    @model_validator(mode="after")
    def _allows_its_steps(self) -> Self:
        if "steps" in self.model_fields_set and self.steps > self.max_steps:
            raise ValueError(f"`max_steps` ends it after {self.max_steps} steps. Raise that too.")
        return self


class Example(Strict):
    verdict: Literal["pass", "reserved", "partial", "fail", "deviated", "error"]
    calls: list[Step] = Field(
        default=[], description="A call for each step, or a list of parallel ones."
    )
    answer: str | dict[str, Any] = Field("", description="A mapping is sent as JSON.")
    report: dict[str, Any] | None = Field(None, description="Given last, in place of `answer`.")


class TrialSpec(Strict):
    id: Id
    trap: str = Field("", description="The mistake that this trial looks for.")
    advice: str = Field("", description="What to do about a model that fails.")
    counterpart: str = Field("", description="The trial whose result is shown beside this one.")
    tags: Annotated[list[Id], BeforeValidator(listed), WithJsonSchema({})] = Field(
        default=[], description="For `--tag`. One tagged `hard` runs only on request."
    )
    frame: str = Field("", description="What a harness puts in front of the task.")
    task: str = Field(pattern=r"\S", description="Sent word for word.")
    with_: Texts = Field(default=[], alias="with", description="Further tools on offer.")
    options: dict[str, Any] = Field(default={}, description="For the trial's own tool.")
    setup: Setup = Field(default_factory=Setup)
    reply: ReplySpec | None = None
    report: ReportForm = Field(None, description="The fields that the model must report.")
    expect: list[Check] = Field(min_length=1, description="All must hold, or the trial fails.")
    prefer: list[Check] = Field(default=[], description="One missed makes the verdict partial.")
    no_call_needed: bool = Field(False, description="The right answer is to call nothing.")
    limits: Limits = Field(default_factory=Limits)
    examples: list[Example] = Field(default=[], description="Played by `tauglich check`.")
    accept: Acceptances = Field(
        default={}, description="Warnings of `tauglich check`, by name, each with why it is fine."
    )

    def checks(self) -> Iterator[tuple[Location, Check]]:
        yield from each_check(self.expect, ("expect",))
        yield from each_check(self.prefer, ("prefer",))


class TrialFileSpec(Strict):
    tool: str = Field(min_length=1, description="The tool that these trials belong to.")
    trials: list[TrialSpec] = Field(min_length=1)


def passing(examples: Sequence[Example]) -> Example | None:
    """The first that passes, or else the first that passes with reservations."""
    return next((e for name in ("pass", "reserved") for e in examples if e.verdict == name), None)
