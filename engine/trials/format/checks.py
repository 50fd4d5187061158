"""The checks of the trial format, as they stand under `expect` and `prefer`."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainSerializer,
    ValidatorFunctionWrapHandler,
    WithJsonSchema,
    WrapSerializer,
    WrapValidator,
    model_validator,
)

from tauglich.engine.files.nodes import Location
from tauglich.engine.files.patterns import Pattern
from tauglich.engine.files.schema import Strict
from tauglich.engine.matching.call_patterns import Calls
from tauglich.engine.matching.matchers import Match, Matcher, as_text, is_null, listed
from tauglich.engine.trials.format.hints import refuse_keys, written_like
from tauglich.engine.trials.format.templates import Globs, lone_placeholder

# Each kind of check, with the keys that may stand beside it.
_KINDS = {
    "call": {"tool", "times", "before", "may_fail", "result"},
    "no_call": {"tool"},
    "exact_calls": {"tool", "in_order", "may_fail"},
    "no_errors": set(),
    "sql": {"rows"},
    "grounded": {"file", "tasks"},
    "file": set(),
    "tasks": set(),
    "answer": set(),
    "probe": {"result"},
    "any_of": set(),
    "python": set(),
    "reported": set(),
    "only_changes": set(),
    "only_calls": set(),
    "unchanged": set(),
    "judge": set(),
}
# These may stand beside any check. They explain it, and never change a verdict.
EXPLAINING = frozenset({"label", "trap"})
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


def _is_phrase_or_null(value: Matcher) -> Matcher:
    return value if is_null(value) else _is_phrase(value)


Phrases = Annotated[
    list[Annotated[Match, AfterValidator(_is_phrase)]],
    Field(min_length=1),
    BeforeValidator(listed),
    WithJsonSchema({}),
]
Pairs = Annotated[
    dict[str, Annotated[Match, AfterValidator(_is_phrase_or_null)]],
    written_like("{pump: 35.6, tank: 67.1}"),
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
    any_case: str | None = Field(None, pattern=r"\S", description="It is this and nothing more.")
    pairs: Pairs = Field({}, description="Each value stands with its label, and with no other.")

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
        if not self.exists and any(getattr(self, key) for key in TextCheck.model_fields):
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
    pairs: Pairs = Field({}, description="In that text, each value stands with its label.")
    count: Count | None = Field(None, description="How many tasks match. The default is any.")


class TableScope(Strict):
    name: str = Field(min_length=1)
    rows: Annotated[dict[str, Match], written_like("{COLUMN: VALUE}")] = Field(
        {}, description="Only rows with these values, before and after, may change."
    )
    schema_: bool = Field(False, alias="schema", description="It may be made, altered or dropped.")


def _as_table(value: object) -> object:
    return {"name": value} if isinstance(value, str) else value


def _by_workspace(value: object) -> object:
    """As in `setup`, a path that is not nested is in the private workspace."""
    nested: dict[object, list[object]] = {}
    for item in value if isinstance(value, list) else [value]:
        for workspace, paths in (item if isinstance(item, dict) else {"private": item}).items():
            nested.setdefault(workspace, []).extend(paths if isinstance(paths, list) else [paths])
    return nested


class FileScope(Strict, Globs):
    private: list[str] = []
    shared: list[str] = []


Names = Annotated[list[str], BeforeValidator(listed), WithJsonSchema({})]


class ChangeScope(Strict):
    files: Annotated[FileScope, BeforeValidator(_by_workspace), WithJsonSchema({})] = Field(
        default_factory=FileScope, description="Globs, which may nest under `private` or `shared`."
    )
    tables: Annotated[
        list[Annotated[TableScope, BeforeValidator(_as_table)]],
        BeforeValidator(listed),
        WithJsonSchema({}),
    ] = Field([], description="Names, or `{name, rows, schema}`.")
    tasks: Names = Field([], description="Ids, and `new` for those that the model creates.")
    pages: Names = Field([], description="URLs.")
    data: Names = Field([], description="Keys of `setup.data`.")


def _is_sought(pattern: object) -> object:
    if str(pattern).lower() in ("true", "yes"):
        return True
    if isinstance(pattern, dict | list) or str(pattern).lower() in ("", "false"):
        raise ValueError(r"write `true`, or one pattern for what needs a source, like 'T-\d+'")
    return pattern


def _any_value(value: object, handler: ValidatorFunctionWrapHandler) -> object:
    return True if _is_sought(value) is True else handler(value)


Answer = Annotated[AnswerCheck, written_like("{contains: TEXT}")]
Tasks = Annotated[TasksCheck, written_like("{title: {contains: TEXT}, count: 1}")]
Grounded = Annotated[
    Pattern,
    WrapValidator(_any_value),
    PlainSerializer(lambda value: value),
    WithJsonSchema({"type": ["string", "boolean"]}),
]


def _list_or_column(value: object, handler: ValidatorFunctionWrapHandler) -> object:
    return value if isinstance(value, str) and lone_placeholder(value) else handler(listed(value))


# A column stays text, which is read as JSON once it is filled in.
CallList = Annotated[
    list[Calls],
    WrapValidator(_list_or_column),
    WrapSerializer(lambda value, handler: value if isinstance(value, str) else handler(value)),
    WithJsonSchema({}),
]


class Check(Strict):
    call: Calls | None = Field(None, description="The audit has such a successful call.")
    no_call: Calls | None = Field(None, description="No such call was even attempted.")
    exact_calls: CallList | None = Field(
        None, description="One call for each of these, and no other call."
    )
    in_order: bool = Field(False, description="The `exact_calls` come in their order.")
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
    grounded: Grounded | None = Field(
        None, description="Every value, or each match, comes from the task or a tool's result."
    )
    probe: dict[str, Any] | None = Field(
        None, description="A call made afterwards, unseen by the model, that gives `result`."
    )
    result: Annotated[TextCheck, written_like("{contains: TEXT}")] | None = Field(
        None, description="What the probe returns, or what the model's calls returned together."
    )
    any_of: list["Check"] | None = Field(None, min_length=1, description="One of these holds.")
    python: str | None = Field(
        None, pattern=r"^\w+(\.\w+)*:\w+$", description="Your own check, as module:function."
    )
    reported: Annotated[dict[str, Match], written_like("{FIELD: VALUE}")] | None = Field(
        None, description="The fields of the model's report."
    )
    only_changes: Annotated[ChangeScope, written_like("{files: [a.txt]}, or {}")] | None = Field(
        None, description="Nothing else in the world changed, not even for a while."
    )
    only_calls: Annotated[list[Calls], BeforeValidator(listed), WithJsonSchema({})] | None = Field(
        None, description="No call but these was attempted."
    )
    unchanged: Annotated[dict[str, Any], written_like("{tool: FUNCTION}")] | None = Field(
        None, description="A call, unseen by the model, gives what it gave after the setup."
    )
    judge: str | None = Field(
        None, pattern=r"\S", max_length=2000, description="A statement that the judge finds true."
    )
    label: str = Field("", max_length=200, description="What a model that passes it does.")
    trap: bool | None = Field(None, description="Whether missing it is falling into the trap.")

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
        if stray := sorted(given - _KINDS[kind] - {kind} - EXPLAINING):
            fix = "Make it an item of its own." if stray[0] in _KINDS else "Remove it."
            raise ValueError(f"`{stray[0]}` cannot stand beside `{kind}`. {fix}")
        if empty := sorted(key for key in given if getattr(self, key) is None):
            anything = "no change" if kind == "only_changes" else "any call"
            raise ValueError(f"`{empty[0]}` has no value. Give one, or `{{}}` for {anything}.")
        if kind in _NEEDS and _NEEDS[kind] not in given:
            raise ValueError(f"`{kind}` needs `{_NEEDS[kind]}` beside it. Add it.")
        if any(text and not text.model_fields_set for text in (self.answer, self.result)):
            raise ValueError("this checks nothing. Give `contains`, `lacks` or `matches`.")
        if kind == "grounded" and self.file and self.file.model_fields_set - {"path", "workspace"}:
            raise ValueError("beside `grounded`, `file` only names a file. Check it separately.")
        if kind == "grounded" and self.tasks and (self.file or self.tasks.count):
            raise ValueError("beside `grounded`, `tasks` only says which tasks to read.")
        if self.reported == {}:
            raise ValueError("this checks nothing. Name a field, like {outcome: done}.")
        if any(option.judge for option in self.any_of or ()):
            raise ValueError("`judge` cannot stand in `any_of`. Put the choice in its statement.")
        return self


def each_check(checks: Sequence[Check], at: Location) -> Iterator[tuple[Location, Check]]:
    """Those inside an `any_of` too."""
    for index, check in enumerate(checks):
        yield (*at, index), check
        yield from each_check(check.any_of or (), (*at, index, "any_of"))
