"""A trial's `setup`, and how it fills a world."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from random import Random
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    WithJsonSchema,
    field_validator,
    model_validator,
)

from tauglich.engine.files.schema import Strict
from tauglich.engine.limits import MAX_GENERATED_CHARS, MAX_GENERATED_ITEMS
from tauglich.engine.matching.call_patterns import Calls
from tauglich.engine.matching.matchers import as_text, listed
from tauglich.engine.tools.mcp.elicitation import UserAnswer
from tauglich.engine.tools.world import WORKSPACES, World
from tauglich.engine.trials.format.hints import written_like
from tauglich.engine.trials.format.templates import Cell, Values, fill, fill_sql, fill_text
from tauglich.engine.trials.format.values import Draw, draw_all

MAX_BULK = 10_000

_PLAIN_NAME = re.compile(r"\w[\w.-]*")
_HOUR = "%Y-%m-%d %H:%M"


def _is_time(text: str) -> str:
    try:
        datetime.strptime(text, _HOUR)
    except ValueError:
        raise ValueError("write the time like this: 2026-03-02 17:00") from None
    return text


Name = Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$")]
Texts = Annotated[
    list[str],
    BeforeValidator(listed),
    WithJsonSchema({"type": ["string", "array"], "items": {"type": "string"}}),
]


class Task(Strict):
    id: Any = Field(default=None, description="A whole number. The default is the next free one.")
    title: str
    body: str = ""
    status: Literal["open", "closed"] = "open"
    comments: list[str] = []


Drawn = Annotated[Draw, written_like("{int: [1, 99]}, or {one_of: [a, b]}")]
Files = Annotated[dict[str, str | dict[str, str]], written_like("{notes/a.txt: TEXT}")]
Page = Annotated[str, written_like('"<p>HTML</p>". Any URL that is left out is a 404', str)]
Pages = Annotated[dict[str, Page], written_like('{"https://a.example/": "<p>HTML</p>"}')]


class Contents(Strict):
    values: dict[Name, Drawn] = Field(
        default={}, description="Drawn from the seed, for `{{name}}`."
    )
    files: Files = Field(
        default={}, description="Text by path, or such a mapping under `private` or `shared`."
    )
    sql: Texts = []
    tasks: list[Annotated[Task, written_like("{title: TEXT, body: TEXT}")]] = []
    pages: Pages = Field(default={}, description="HTML by URL.")


class Bulk(Contents):
    """Contents made `count` times, with `{{i}}` counting from 1 and `values` drawn anew."""

    count: int = Field(ge=1, le=MAX_BULK)
    hourly_from: Annotated[str, AfterValidator(_is_time)] | None = Field(
        default=None,
        description="The first item's time. Each has its own `{{date}}` and `{{hour}}`.",
    )
    skip: list[str] = Field(default=[], description="Items to leave out, by `i` or by time.")

    @property
    def own_names(self) -> set[str]:
        return {*self.values, "i", *(("date", "hour") if self.hourly_from else ())}


class CannedResult(Strict):
    call: Calls = Field(description="The calls that it answers. `{}` is any.")
    result: Any = Field(None, description="What they return. Anything but text is sent as JSON.")
    error: str | None = Field(None, min_length=1, description="They are refused with this.")
    writes: bool = Field(False, description="Each is noted as a change to the world.")
    after: Calls | None = Field(None, description="It answers only once such a call was made.")
    times: int | None = Field(None, ge=1, description="It answers only so many calls.")

    @model_validator(mode="after")
    def _has_one_answer(self) -> Self:
        if ("result" in self.model_fields_set) == (self.error is not None):
            raise ValueError("give either a `result` or an `error`.")
        if self.writes and self.error is not None:
            raise ValueError("a refused call writes nothing. Use the fault `lost_reply` for that.")
        return self


class Setup(Contents):
    generate: list[Bulk] = []
    data: dict[str, Any] = Field(
        default={}, description="Anything else, which a tool finds in its world."
    )
    calls: list[dict[str, Any]] = Field(
        default=[], description="Calls made first, unseen by the model."
    )
    results: list[Annotated[CannedResult, written_like("{call: FUNCTION, result: TEXT}")]] = Field(
        default=[], description="What canned functions return. The first that fits answers."
    )
    elicitation: list[Annotated[UserAnswer, written_like("{content: {confirm: true}}")]] = Field(
        default=[], description="The user's answers to an MCP server. The first that fits is given."
    )

    @field_validator("generate")
    @classmethod
    def _is_of_bearable_size(cls, entries: list[Bulk]) -> list[Bulk]:
        if sum(entry.count for entry in entries) > MAX_GENERATED_ITEMS:
            raise ValueError(f"that makes over {MAX_GENERATED_ITEMS:,} items. Lower a `count`.")
        size = sum(
            entry.count * len(entry.model_dump_json(exclude_unset=True)) for entry in entries
        )
        if size > MAX_GENERATED_CHARS:
            limit = f"the limit is {MAX_GENERATED_CHARS:,}"
            raise ValueError(f"that makes {size:,} characters, and {limit}. Lower a `count`.")
        return entries

    @property
    def cells(self) -> Mapping[str, str]:
        """Those of the row, in a trial that a table has made."""
        return {}

    def draw(self, seed: int) -> Values:
        cells: Values = {name: Cell(text) for name, text in self.cells.items()}
        return {**cells, **draw_all(self.values, Random(seed))} if self.values else cells


class RowSetup(Setup):
    row: dict[str, str] = {}

    @property
    def cells(self) -> Mapping[str, str]:
        return self.row


def populate(world: World, setup: Setup, values: Values) -> None:
    """Fill the world from a setup that still has its placeholders. Raises `ValueError`."""
    world.data = fill(setup.data, values)
    world.elicitation = fill(setup.elicitation, values)
    bulk: list[tuple[Bulk, Values]] = []
    if setup.generate:  # Seeding takes as long as all the rest of a small world.
        random = Random(world.seed + 1)
        bulk = [(each, item) for each in setup.generate for item in _items(each, values, random)]
    ids = _TaskIds()
    # Tables must be there before the bulk's rows, and a planted file wins over a generated one.
    for contents, own in [(setup, values), *bulk]:
        _add_rows(world, contents, own, ids)
    for contents, own in [*bulk, (setup, values)]:
        _add_documents(world, contents, own)


def _items(bulk: Bulk, values: Values, random: Random) -> Iterator[Values]:
    skipped = {fill_text(entry, values) for entry in bulk.skip}
    start = datetime.strptime(bulk.hourly_from, _HOUR) if bulk.hourly_from else None
    for number in range(1, bulk.count + 1):
        item = {**values, **draw_all(bulk.values, random, set(values.values())), "i": number}
        names = {str(number)}
        if start is not None:
            time = (start + timedelta(hours=number - 1)).isoformat(" ", "minutes")
            item |= {"date": time[:10], "hour": time[11:13]}
            names.add(time)
        if names.isdisjoint(skipped):
            yield item


@dataclass
class _TaskIds:
    taken: set[int] = field(default_factory=set)
    highest: int = 0


def _add_rows(world: World, contents: Contents, values: Values, ids: _TaskIds) -> None:
    for statement in contents.sql:
        try:
            world.database.run(fill_sql(statement, values))
        except ValueError as error:
            raise ValueError(f"its SQL failed: {error}") from None
    for task in fill(contents.tasks, values):
        number = as_text(ids.highest + 1 if task.id is None else task.id)
        if not number.isdecimal() or int(number) in ids.taken:
            raise ValueError(f"the task id {number} is taken or no whole number")
        ids.taken.add(int(number))
        ids.highest = max(ids.highest, int(number))
        world.tasks.append(task.model_dump() | {"id": int(number)})


def _add_documents(world: World, contents: Contents, values: Values) -> None:
    for url, html in contents.pages.items():
        world.pages[fill_text(url, values)] = fill_text(html, values)
    for workspace, name, text in _files(contents.files):
        filled = fill_text(name, values)
        # A new world holds no link, so a plain name cannot lead out of it.
        is_plain = _PLAIN_NAME.fullmatch(filled)
        path = world.workspace(workspace) / filled if is_plain else world.path(filled, workspace)
        try:
            if not is_plain:
                path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(fill_text(text, values).encode())
        except OSError as error:
            raise ValueError(f"{name} could not be written: {error.strerror}") from None


def _files(files: Mapping[str, str | Mapping[str, str]]) -> Iterator[tuple[str, str, str]]:
    for key, entry in files.items():
        if isinstance(entry, str):
            yield "private", key, entry
        elif key in WORKSPACES:
            yield from ((key, name, text) for name, text in entry.items())
        else:
            raise ValueError(
                f"{key!r} is no workspace; they are {' and '.join(WORKSPACES)}. "
                f"A file in a folder is written as {key}/NAME"
            )
