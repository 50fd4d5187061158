"""The checks of the trial format, as they stand under `expect` and `prefer`."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema, model_validator

from tauglich.engine.files.nodes import Location
from tauglich.engine.files.patterns import Pattern
from tauglich.engine.files.schema import Strict
from tauglich.engine.matching.matchers import Match, Matcher, as_text, listed
from tauglich.engine.trials.format.hints import refuse_keys, written_like

# Each kind of check, with the keys that may stand beside it.
_KINDS = {
    "call": {"tool", "times", "before", "may_fail"},
    "no_call": {"tool"},
    "no_errors": set(),
    "sql": {"rows"},
    "grounded": {"file"},
    "file": set(),
    "tasks": set(),
    "answer": set(),
    "probe": {"result"},
    "any_of": set(),
    "python": set(),
}
_NEEDS = {"sql": "rows", "probe": "result"}

_TEXT_FIXES = dict.fromkeys(
    ("not_contains", "does_not_contain", "excludes"), "Write `lacks`."
) | dict.fromkeys(("equals", "content", "text"), "Write `contains`, or `matches: '^...$'`.")
_CHECK_FIXES = dict.fromkeys(
    ("contains", "lacks", "matches", "exists", "workspace"),
    "Put it inside its check, as in `file: {path: a.txt, contains: b}`.",
) | {"after": "Name the earlier call under `call`, and the later one under `before`."}


def _is_phrase(phrase: Matcher) -> Matcher:
    given = phrase.model_fields_set
    is_text = given == {"equals"} and not isinstance(phrase.equals, list)
    if not (as_text(phrase.equals).strip() if is_text else given in ({"one_of"}, {"pattern"})):
        raise ValueError("give a text, a number, `{one_of: [...]}` or `{pattern: ...}`")
    for option in phrase.one_of or ():
        _is_phrase(option)
    return phrase


Phrases = Annotated[
    list[Annotated[Match, AfterValidator(_is_phrase)]],
    Field(min_length=1),
    BeforeValidator(listed),
    WithJsonSchema({}),
]


class Range(Strict):
    min: int = Field(0, ge=0)
    max: int | None = Field(None, ge=0)

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if self.max is not None and self.max < self.min:
            raise ValueError("`max` is below `min`. Swap them.")
        return self

    def admits(self, count: int) -> bool:
        return self.min <= count and not self.is_exceeded(count)

    def is_exceeded(self, count: int) -> bool:
        return self.max is not None and count > self.max

    def __str__(self) -> str:
        if self.max is None:
            return f"at least {self.min}"
        if self.min == self.max:
            return f"exactly {self.max}"
        return f"{self.min} to {self.max}" if self.min else f"at most {self.max}"


def _as_range(value: object) -> object:
    if isinstance(value, list) or (isinstance(value, str) and not value.isdecimal()):
        raise ValueError("write a whole number, or a range like {min: 1, max: 2}")
    return value if isinstance(value, dict) else {"min": value, "max": value}


Count = Annotated[Range, BeforeValidator(_as_range, json_schema_input_type=int | Range)]


class TextCheck(Strict):
    contains: Phrases = Field([], description="All of these occur, in any case and spelling.")
    lacks: Phrases = Field([], description="None of these occurs.")
    matches: Pattern | None = Field(None, description="A regular expression that occurs.")

    @model_validator(mode="before")
    @classmethod
    def _has_no_guessed_key(cls, written: object) -> object:
        return refuse_keys(written, _TEXT_FIXES)


class AnswerCheck(TextCheck):
    reports_failure: bool | None = Field(
        None, description="It says, in English or German, that something is missing or failed."
    )


class FileCheck(TextCheck):
    path: str = Field(min_length=1)
    workspace: Literal["private", "shared"] = "private"
    exists: bool = True

    @model_validator(mode="after")
    def _can_be_checked(self) -> Self:
        if "*" in self.path:
            raise ValueError("`path` takes no wildcard. Name one file, or write a `python` check.")
        if not self.exists and (self.contains or self.lacks or self.matches):
            raise ValueError("a file that must not exist has no text. Remove one or the other.")
        return self


def _as_file(value: object) -> object:
    return {"path": value} if isinstance(value, str) else value


File = Annotated[FileCheck, BeforeValidator(_as_file, json_schema_input_type=str | FileCheck)]


class TasksCheck(Strict):
    id: Match | None = None
    title: Match | None = None
    body: Match | None = None
    status: Match | None = None
    comments: Match | None = None
    text: Match | None = Field(None, description="Title, body and comments together.")
    count: Count | None = Field(None, description="How many tasks match. The default is any.")


def _as_calls(value: object) -> object:
    """A name alone is any call of that function. The long form is that of an example's calls."""
    if isinstance(value, str):
        value = {"tool": value, "arguments": {}}
    if isinstance(value, dict) and value.keys() == {"tool", "arguments"}:
        return {"tool": value["tool"], "arguments": {"has": value["arguments"]}}
    if value is not None and not isinstance(value, dict):
        raise ValueError("write a function's name, `{ARGUMENT: VALUE}`, or `{}` for any call")
    return value


def _is_sought(pattern: object) -> object:
    if isinstance(pattern, dict | list) or str(pattern).lower() in ("", "true", "false", "yes"):
        raise ValueError(r"give one pattern for the values that need a source, like '\d+\.\d+'")
    return pattern


Calls = Annotated[
    dict[str, Match], BeforeValidator(_as_calls), WithJsonSchema({"type": ["object", "string"]})
]
Answer = Annotated[AnswerCheck, written_like("{contains: TEXT}")]
Tasks = Annotated[TasksCheck, written_like("{title: {contains: TEXT}, count: 1}")]


class Check(Strict):
    call: Calls | None = Field(None, description="The audit has such a successful call.")
    no_call: Calls | None = Field(None, description="No such call was even attempted.")
    tool: str | None = Field(None, description="Look only at this tool or function.")
    times: Count | None = Field(None, description="How often. The default is at least once.")
    before: Calls | None = Field(
        None, description="In an earlier step than any attempt at such a call."
    )
    may_fail: bool = Field(False, description="A call that was refused or failed counts too.")
    no_errors: Literal[True] | None = Field(None, description="No call was refused or failed.")
    sql: str | None = Field(None, min_length=1, description="A query that gives `rows` afterwards.")
    rows: list[Annotated[list[Match], BeforeValidator(listed), WithJsonSchema({})]] | None = None
    file: File | None = Field(None, description="A file afterwards, or what `grounded` reads.")
    tasks: Tasks | None = Field(None, description="The task board afterwards.")
    answer: Answer | None = Field(None, description="The final answer.")
    grounded: Annotated[Pattern, BeforeValidator(_is_sought)] | None = Field(
        None, description="Every match occurs in the task or in a tool's result."
    )
    probe: dict[str, Any] | None = Field(
        None, description="A call made afterwards, unseen by the model, that gives `result`."
    )
    result: Annotated[TextCheck, written_like("{contains: TEXT}")] | None = None
    any_of: list["Check"] | None = Field(None, min_length=1, description="One of these holds.")
    python: str | None = Field(
        None, pattern=r"^\w+(\.\w+)*:\w+$", description="Your own check, as module:function."
    )

    @property
    def kind(self) -> str:
        return next(kind for kind in _KINDS if kind in self.model_fields_set)

    @model_validator(mode="before")
    @classmethod
    def _has_no_guessed_key(cls, written: object) -> object:
        if not isinstance(written, dict):
            raise ValueError("write each check as `KIND: VALUE`, like `no_errors: true`")
        return refuse_keys(written, _CHECK_FIXES)

    @model_validator(mode="after")
    def _is_one_check(self) -> Self:
        given = self.model_fields_set
        if given.isdisjoint(_KINDS):
            raise ValueError(f"this checks nothing. Give one of: {', '.join(_KINDS)}.")
        kind = self.kind
        if stray := sorted(given - _KINDS[kind] - {kind}):
            fix = "Make it an item of its own." if stray[0] in _KINDS else "Remove it."
            raise ValueError(f"`{stray[0]}` cannot stand beside `{kind}`. {fix}")
        if empty := sorted(key for key in given if getattr(self, key) is None):
            raise ValueError(f"`{empty[0]}` has no value. Give one, or `{{}}` for any call.")
        if kind in _NEEDS and _NEEDS[kind] not in given:
            raise ValueError(f"`{kind}` needs `{_NEEDS[kind]}` beside it. Add it.")
        if any(text and not text.model_fields_set for text in (self.answer, self.result)):
            raise ValueError("this checks nothing. Give `contains`, `lacks` or `matches`.")
        if kind == "grounded" and self.file and self.file.model_fields_set - {"path", "workspace"}:
            raise ValueError("beside `grounded`, `file` only names a file. Check it separately.")
        return self


def each_check(checks: Sequence[Check], at: Location) -> Iterator[tuple[Location, Check]]:
    """Those inside an `any_of` too."""
    for index, check in enumerate(checks):
        yield (*at, index), check
        yield from each_check(check.any_of or (), (*at, index, "any_of"))
