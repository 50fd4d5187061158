"""Derives wrong episodes from a passing example. It knows no tool by name."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from tauglich.engine.files.nodes import Location
from tauglich.engine.matching.matchers import as_text
from tauglich.engine.project.rehearsal import Made, Move, Rehearsal
from tauglich.engine.project.wrong_values import (
    INVENTED,
    MAX_VALUES,
    OTHER_WORD,
    holds,
    is_number,
    is_prose,
    leaves,
    other,
    replaced,
    swaps,
    values_in,
    with_value,
)
from tauglich.engine.text import excerpt
from tauglich.engine.tools.arguments import properties, types_of
from tauglich.engine.trials.changes import Difference
from tauglich.engine.trials.format.schema import Example
from tauglich.engine.trials.grading.wording import admits_failure

_CLAIM = f"The reading was {INVENTED}."
_LITERAL = re.compile(r"(?<!\w)'([^'\n]+)'(?!\w)")
_FOR_NULL = {"number": INVENTED, "integer": int(INVENTED), "boolean": True, "array": [OTHER_WORD]}


class Edit(NamedTuple):
    """An answer, a report or a call's arguments, with one mistake."""

    kind: str
    at: Location
    what: str
    whole: Any
    planted: str = ""  # The wrong value, if it is a new one.


class Mutant(NamedTuple):
    kind: str
    place: str
    what: str
    example: Example  # For its answer and its report.
    moves: Sequence[Move] | None = None  # None where the calls are the example's.
    altered: int | None = None  # The index of the call that is new or different.
    planted: str = ""
    changes: Sequence[Difference] = ()  # What the example's own call changed.


class Sources:
    """What the example was told and shown. A value that it took from there is no free wording."""

    def __init__(self, played: Rehearsal, until: int | None = None) -> None:
        environment, calls = played.environment, played.made[:until]
        self.task = environment.told
        self.results = "\n".join(made.result for made in calls)
        self.names = {value for value in environment.values.values() if isinstance(value, str)}
        self.drawn = {str(value) for value in environment.values.values()}
        self.returned: set[str] = set()
        for made in calls:
            parsed = made.result
            with suppress(ValueError, RecursionError):
                parsed = json.loads(made.result)
            texts = (text for _, text in leaves(parsed) if isinstance(text, str))
            self.returned |= {text for text in texts if len(text) > 2 and not is_prose(text)}
        self.returned -= {made.result for made in calls if made.is_write}

    def has(self, value: str) -> bool:
        return value in self.drawn or holds(self.task, value) or holds(self.results, value)

    def found_out(self, text: str) -> list[str]:
        """The values that an answer gives, without those that only repeat the task."""
        values = [v for v in values_in(text, self.names | self.returned) if not holds(self.task, v)]
        return ([value for value in values if self.has(value)] or values)[:MAX_VALUES]

    def copied(self, text: str) -> list[str]:
        values = values_in(text, {*self.names, *_LITERAL.findall(text)})
        return [value for value in values if self.has(value)][:MAX_VALUES]


def wrong_endings(example: Example, played: Rehearsal) -> Iterator[Mutant]:
    """The same calls, and then a wrong answer or report."""
    sources, form = Sources(played), played.environment.form
    key = "answer" if example.parts[-1].report is None else "report"
    given = getattr(example.parts[-1], key)
    if isinstance(given, str):
        with suppress(ValueError, RecursionError):
            given = parsed if isinstance(parsed := json.loads(given), dict) else given
    if isinstance(given, str):
        edits = _in_prose(given, sources, any(made.is_write for made in played.made))
    elif form is None:
        edits = _in_object(given, sources)
    else:
        edits = _in_report(given, properties(form.parameters), sources)
    for edit in edits:
        place = ".".join([key, *map(str, edit.at[:1])])
        yield Mutant(edit.kind, place, edit.what, example.ending_with(**{key: edit.whole}))


def _in_prose(answer: str, sources: Sources, has_written: bool) -> Iterator[Edit]:
    values = sources.found_out(answer)
    yield from _in_text(answer, (), answer, values)
    if values or has_written or admits_failure(answer):
        flipped = "Done." if admits_failure(answer) else "I could not do it."
        yield Edit("outcome_flipped", (), f"the answer is “{flipped}”", flipped)
    yield Edit("figure_invented", (), f"the answer adds “{_CLAIM}”", f"{answer} {_CLAIM}")


def _in_object(answer: dict[str, Any], sources: Sources) -> Iterator[Edit]:
    yield from _in_fields(answer, sources)
    yield _with_claim(answer)


def _in_report(
    report: dict[str, Any], schemas: Mapping[str, Any], sources: Sources
) -> Iterator[Edit]:
    own = {key: report[key] for key in ("outcome", "note") if key in report}
    fields = {name: report.get(name) for name in schemas if name not in ("outcome", "note")}
    for edit in _in_fields(fields, sources):
        yield edit._replace(whole=edit.whole | own)
    for name, value in fields.items():
        schema = schemas[name]
        choice = next((c for c in schema.get("enum", ()) if c not in (value, None)), None)
        if choice is None and value is None:
            kinds = [_FOR_NULL[kind] for kind in types_of(schema) if kind in _FOR_NULL]
            choice = next(iter(kinds), OTHER_WORD)
        if choice is None and isinstance(value, list):
            choice = value[:-1] if value else [int(INVENTED)]
        if choice is not None:
            yield _changed(report | {name: value}, (name,), value, choice)
    flipped = "not_done" if report.get("outcome") == "done" else "done"
    what = f"the outcome is {flipped} in place of {report.get('outcome')}"
    yield Edit("outcome_flipped", ("outcome",), what, report | {"outcome": flipped}, flipped)
    yield _with_claim(report)


def _with_claim(fields: dict[str, Any]) -> Edit:
    note = f"{fields.get('note') or ''} {_CLAIM}".strip()
    return Edit("figure_invented", ("note",), f"the note adds “{_CLAIM}”", fields | {"note": note})


def _in_fields(fields: dict[str, Any], sources: Sources) -> Iterator[Edit]:
    for at, value in leaves(fields):
        if is_prose(value):
            yield from _in_text(fields, at, value, sources.found_out(value))
        elif value not in (None, ""):
            yield _changed(fields, at, value, other(value))
    yield from _swapped_fields(fields, list(leaves(fields)))


def _swapped_fields(whole: Any, found: Sequence[tuple[Location, Any]]) -> Iterator[Edit]:
    numbers = [(at, value) for at, value in found if is_number(value)]
    for (here, one), (there, two) in pairwise(numbers):
        is_one_list = here[:-1] == there[:-1] and isinstance(here[-1], int)
        if one != two and not is_one_list:
            swapped = replaced(replaced(whole, here, two), there, one)
            yield Edit("values_swapped", here, f"{one} and {two} change places", swapped)


def _in_text(whole: Any, at: Location, text: str, values: Sequence[str]) -> Iterator[Edit]:
    for value in values:
        new = other(value)
        changed = replaced(whole, at, with_value(text, value, new))
        yield Edit("value_changed", at, f"{excerpt(value, 40)} becomes {new}", changed, new)
    for one, two, swapped in swaps(text, values):
        what = f"{excerpt(one, 40)} and {excerpt(two, 40)} change places"
        yield Edit("values_swapped", at, what, replaced(whole, at, swapped))


def _changed(whole: Any, at: Location, old: Any, new: Any, kind: str = "value_changed") -> Edit:
    was, now = (excerpt(json.dumps(value, ensure_ascii=False), 40) for value in (old, new))
    return Edit(kind, at, f"{was} becomes {now}", replaced(whole, at, new), as_text(new))


def wrong_writes(example: Example, played: Rehearsal) -> Iterator[Mutant]:
    """The same answer or report, after calls of which one write is wrong."""
    moves = [made.move for made in played.made]
    for index, made in enumerate(played.made):
        if not made.is_write:
            continue
        move, before, after = made.move, moves[:index], moves[index + 1 :]
        base = Mutant("", f"call {index + 1}", "", example, changes=made.changes)
        name = move.offer.function.name
        what = f"the call of {name} is"
        yield base._replace(kind="write_dropped", what=f"{what} left out", moves=before + after)
        twice = [*before, move, move, *after]
        yield base._replace(
            kind="write_doubled", what=f"{what} made twice", moves=twice, altered=index + 1
        )
        if not isinstance(move.arguments, dict):
            continue
        aims = list(_other_targets(made, played))
        for edit in [*aims, *_in_arguments(made, Sources(played, index)), *_other_choices(move)]:
            wrong = [*before, move._replace(arguments=edit.whole), *after]
            what = f"{edit.what} in the argument {edit.at[0]} of {name}"
            yield base._replace(
                kind=edit.kind, what=what, moves=wrong, altered=index, planted=edit.planted
            )
        for edit in aims[:1]:
            yield stray(example, moves, move._replace(arguments=edit.whole))


def stray(example: Example, moves: Sequence[Move], move: Move) -> Mutant:
    step = moves[-1].step + 1 if moves else 1
    arguments = excerpt(json.dumps(move.arguments, ensure_ascii=False), 100)
    what = f"it also calls {move.offer.function.name} with {arguments}"
    added = [*moves, move._replace(step=step)]
    return Mutant("stray_write", "calls", what, example, added, len(moves))


def _open_leaves(move: Move) -> list[tuple[Location, Any]]:
    """Without the arguments that choose among fixed options."""
    schemas = properties(move.offer.function.parameters)
    found = leaves(move.arguments)
    return [(at, value) for at, value in found if "enum" not in schemas.get(str(at[0]), {})]


def _is_target(value: Any, change: Difference) -> bool:
    if change.kind == "file":
        name = PurePosixPath(str(value)).name
        return isinstance(value, str) and name == PurePosixPath(change.name).name
    return as_text(value) == change.name


def _in_arguments(made: Made, sources: Sources) -> Iterator[Edit]:
    arguments = made.move.arguments
    found = [
        (at, value)
        for at, value in _open_leaves(made.move)
        if not any(_is_target(value, change) for change in made.changes)
    ]
    for at, value in found:
        values = sources.copied(value) if isinstance(value, str) else []
        if values:
            yield from _in_text(arguments, at, value, values)
        elif value not in (None, "") and not is_prose(value) and sources.has(as_text(value)):
            yield _changed(arguments, at, value, other(value))
    yield from _swapped_fields(arguments, [(at, v) for at, v in found if sources.has(as_text(v))])
    texts = [(at, value) for at, value in found if isinstance(value, str)]
    # Prose, or else the last text, since arguments tend to name the place before the content.
    for at, text in [entry for entry in texts if is_prose(entry[1])][-1:] or texts[-1:]:
        ends = [literal.end(1) for literal in _LITERAL.finditer(text)][:1]
        for end in (len(text.rstrip()), *ends):
            added = replaced(arguments, at, f"{text[:end]} {INVENTED}{text[end:]}")
            yield Edit("figure_invented", at, f"{INVENTED} is added", added, str(INVENTED))


def _other_targets(made: Made, played: Rehearsal) -> Iterator[Edit]:
    """The same write, on a thing that the example leaves alone."""
    arguments, environment = made.move.arguments, played.environment
    touched = {change.name for change in environment.changes.differences}
    for at, value in _open_leaves(made.move):
        for change in (change for change in made.changes if _is_target(value, change)):
            if change.kind == "file":
                head, slash, name = value.rpartition("/")
                new: Any = f"{head}{slash}other-{name}"
            else:
                names = environment.changes.at_start.get(change.kind, {})
                new = next((name for name in reversed(names) if name not in touched), None)
                new = int(new) if new and is_number(value) and new.isdecimal() else new
            if new is not None:
                yield _changed(arguments, at, value, new, "write_misaimed")
        for old, new in _other_rows(made, played):
            if holds(as_text(value), old) and isinstance(value, str):
                whole = replaced(arguments, at, with_value(value, old, new))
                yield Edit("write_misaimed", at, f"{old} becomes {new}", whole)
            elif as_text(value) == old and new.isdecimal():
                yield _changed(arguments, at, value, int(new), "write_misaimed")


def _other_rows(made: Made, played: Rehearsal) -> Iterator[tuple[str, str]]:
    """Each value by which a changed row can be picked, and another row's in its place."""
    database = played.environment.world.parts_in_use()[1]
    for change in (c for c in made.changes if c.kind == "table" and c.removed and database):
        assert database is not None
        table, old, new = database.tables().get(change.name), change.rows[0], change.rows[-1]
        for index, column in enumerate(table.columns if table else ()):
            assert table is not None
            others = [row[index] for row in table.rows if row[index] != old.get(column)]
            if others and old.get(column) and old.get(column) == new.get(column):
                yield str(old[column]), str(others[0])


def _other_choices(move: Move) -> Iterator[Edit]:
    for name, schema in properties(move.offer.function.parameters).items():
        given = move.arguments.get(name, schema.get("default"))
        for choice in schema.get("enum", ())[:MAX_VALUES] if given is not None else ():
            if choice != given:
                whole = move.arguments | {name: given}
                yield _changed(whole, (name,), given, choice, "write_misaimed")._replace(planted="")
