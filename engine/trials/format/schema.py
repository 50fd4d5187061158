"""The trial format."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidatorFunctionWrapHandler,
    WithJsonSchema,
    WrapValidator,
    model_validator,
)

from tauglich.engine.config.conditions import Faults
from tauglich.engine.deviation.fields import ReplySpec
from tauglich.engine.files.nodes import Location
from tauglich.engine.files.schema import Strict
from tauglich.engine.limits import MAX_TURNS
from tauglich.engine.matching.matchers import listed
from tauglich.engine.trials.format.checks import Check, each_check
from tauglich.engine.trials.format.hints import written_like
from tauglich.engine.trials.format.report import ReportForm
from tauglich.engine.trials.format.setup import Setup, Texts
from tauglich.engine.trials.format.templates import without_placeholders

TO_FILL_IN = "FILL IN"  # What a starter trial leaves to its author.
MAX_ID_CHARS = 100


def _is_reason(text: str) -> str:
    if not text.strip():
        raise ValueError("say why this is no mistake here.")
    return text


def _is_id_once_filled(value: object, handler: ValidatorFunctionWrapHandler) -> object:
    if not isinstance(value, str):
        return handler(value)
    handler(without_placeholders(value))
    return value


Id = Annotated[str, Field(pattern=r"^\w[\w.-]*$", max_length=MAX_ID_CHARS)]
RowId = Annotated[Id, WrapValidator(_is_id_once_filled), WithJsonSchema({"type": "string"})]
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


class Part(Strict):
    """What an example does after one message."""

    calls: list[Step] = Field(
        default=[], description="A call for each step, or a list of parallel ones."
    )
    answer: str | dict[str, Any] = Field("", description="A mapping is sent as JSON.")
    report: dict[str, Any] | None = Field(None, description="Given last, in place of `answer`.")


class Example(Part):
    verdict: Literal["pass", "reserved", "partial", "fail", "deviated", "error"]
    turns: list[Part] = Field(default=[], description="One for each message that is sent.")

    def placed_parts(self) -> list[tuple[Location, Part]]:
        """Calls or an answer beside `turns` are the reply to the task, and come first."""
        own = Part.model_construct(calls=self.calls, answer=self.answer, report=self.report)
        has_own = self.calls or self.answer or self.report is not None or not self.turns
        later: list[tuple[Location, Part]] = [(("turns", n), p) for n, p in enumerate(self.turns)]
        return [((), own), *later] if has_own else later

    @property
    def parts(self) -> list[Part]:
        return [part for _, part in self.placed_parts()]

    @property
    def steps(self) -> list[list[dict[str, Any]]]:
        return [step for part in self.parts for step in part.calls]

    def with_parts(self, parts: Sequence[Part]) -> "Example":
        return Example.model_construct(verdict=self.verdict, turns=list(parts))

    def ending_with(self, **ending: Any) -> "Example":
        *earlier, last = self.parts
        return self.with_parts([*earlier, last.model_copy(update=ending)])

    def without_calls(self, kept: int = 0) -> "Example":
        """With the same words, and only the first `kept` calls."""
        parts = []
        for part in self.parts:
            calls = [[call] for step in part.calls for call in step][:kept]
            parts.append(part.model_copy(update={"calls": calls}))
            kept -= len(calls)
        return self.with_parts(parts)


class Turn(Strict):
    expect: list[Check] = Field(
        default=[], description="On what happened since the last message. A miss ends the trial."
    )
    when: list[Check] = Field(default=[], description="Unless these hold, the turn is skipped.")
    user: str = Field(pattern=r"\S", description="Sent once the model stops calling.")

    @model_validator(mode="before")
    @classmethod
    def _has_a_message(cls, written: object) -> object:
        is_plain = isinstance(written, dict) and written.keys() <= {"expect", "when", "user"}
        if isinstance(written, dict) and is_plain and not str(written.get("user") or "").strip():
            fix = "Add `user: TEXT`. Checks on the last reply go under the trial's `expect`."
            raise ValueError(f"this turn has no message. {fix}")
        return written

    @model_validator(mode="after")
    def _costs_nothing_to_decide(self) -> Self:
        if any(check.judge for check in self.when):
            raise ValueError("`judge` cannot stand under `when`. Move it to `expect`.")
        return self


def _as_turn(value: object) -> object:
    return {"user": value} if isinstance(value, str) else value


WrittenTurn = Annotated[Turn, BeforeValidator(_as_turn, json_schema_input_type=str | Turn)]


class PromptFile(Strict):
    file: str = Field(min_length=1, description="Beside the trial file.")


def _as_prompt(value: object) -> object:
    """Checked here, since a union would report each of its alternatives."""
    is_file = isinstance(value, dict) and value.keys() == {"file"} and value["file"]
    if not (isinstance(value, str | None) or is_file):
        raise ValueError("write the text, or `{file: PATH}`")
    return value


SystemPrompt = Annotated[str | PromptFile | None, BeforeValidator(_as_prompt)]


class TrialSpec(Strict):
    id: RowId
    cases: str = Field("", description="A .csv, .tsv or .jsonl file. Each row makes a trial.")
    trap: str = Field("", description="The mistake that this trial looks for.")
    advice: str = Field("", description="What to do about a model that fails.")
    counterpart: str = Field("", description="The trial whose result is shown beside this one.")
    tags: Annotated[list[RowId], BeforeValidator(listed), WithJsonSchema({})] = Field(
        default=[], description="For `--tag`. One tagged `hard` runs only on request."
    )
    system_prompt: SystemPrompt = Field(None, description="It follows an agent's own.")
    frame: str = Field("", description="What a harness puts in front of the task.")
    task: str = Field(pattern=r"\S", description="Sent word for word.")
    turns: list[WrittenTurn] = Field(
        default=[], max_length=MAX_TURNS, description="The user's further messages."
    )
    faults: Faults = Field(default=[], description="What goes wrong with calls, on purpose.")
    with_: Texts = Field(default=[], alias="with", description="Further tools on offer.")
    functions: Annotated[Any, WithJsonSchema({"type": ["array", "object", "string"]})] = Field(
        None, description="Canned functions on offer: their definitions, or a file that has them."
    )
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

    @property
    def messages(self) -> list[str]:
        return [self.frame, self.task, *(turn.user for turn in self.turns)]

    @property
    def is_finished(self) -> bool:
        """Nothing in its task or its checks is left to its author."""
        answers = (check.answer for check in self.expect if check.answer)
        phrases = (str(phrase.equals) for answer in answers for phrase in answer.contains)
        return not any(TO_FILL_IN in text for text in (self.task, *phrases))

    def checks(self) -> Iterator[tuple[Location, Check]]:
        for index, turn in enumerate(self.turns):
            yield from each_check(turn.when, ("turns", index, "when"))
            yield from each_check(turn.expect, ("turns", index, "expect"))
        yield from each_check(self.expect, ("expect",))
        yield from each_check(self.prefer, ("prefer",))


class TrialFileSpec(Strict):
    tool: str = Field("", min_length=1, description="The tool that these trials belong to.")
    suite: Id = Field("", description="In place of `tool`: a name for trials that offer none.")
    system_prompt: SystemPrompt = Field(None, description="For each trial without its own.")
    trials: list[TrialSpec] = Field(min_length=1)


def passing(examples: Sequence[Example]) -> Example | None:
    """The first that passes, or else the first that passes with reservations."""
    return next((e for name in ("pass", "reserved") for e in examples if e.verdict == name), None)
