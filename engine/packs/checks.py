"""A prompt's mechanical checks, which need no judge: their format, and how they are decided."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from tauglich.engine.files.patterns import Pattern, search
from tauglich.engine.files.schema import Strict
from tauglich.engine.matching.dates import read_dates
from tauglich.engine.matching.numbers import (
    Number,
    mentions_number,
    read_numbers,
    without_list_numbers,
)
from tauglich.engine.matching.text import plain
from tauglich.engine.packs import layout
from tauglich.engine.packs.deliverable import deliverable_of
from tauglich.engine.records import CheckResult
from tauglich.engine.text import counted, excerpt

NEW = "new"  # Forbids every number or date that the prompt does not give.
IN_REMARK = "only in a remark"  # The label of a finding that caps nothing, and goes to the judge.

NO_DEMANDS = {"dimension", "reads"}  # Each other key of a check demands something of the answer.
_FORBIDDEN = " must not appear"
_COUNTERS = {
    "sentence": layout.count_sentences,
    "bullet": layout.count_bullets,
    "line": layout.count_lines,
    "word": layout.count_words,
}

_Ruling = tuple[bool, str]


def _one_number(text: str) -> str:
    if len(read_numbers(text)) != 1:
        raise ValueError("Give one number in digits, such as 46.000 or 12,5.")
    return text


def _one_date(text: str) -> str:
    if not any(read_dates(text)):
        raise ValueError("Give a day and a month, such as 14.03.2026, 2026-03-14 or 14. März.")
    return text


Figures = Annotated[list[Annotated[str, AfterValidator(_one_number)]], Field(min_length=1)]
Dates = Annotated[list[Annotated[str, AfterValidator(_one_date)]], Field(min_length=1)]
Names = Annotated[list[Annotated[str, Field(pattern=r"\S")]], Field(min_length=1)]


class Bounds(Strict):
    min: int = Field(0, ge=0)
    max: int | None = Field(None, ge=0)

    @model_validator(mode="after")
    def _can_hold_and_fail(self) -> Self:
        if self.max is None and not self.min:
            raise ValueError("Give `min`, `max` or both.")
        if self.max is not None and self.max < self.min:
            raise ValueError("`max` is below `min`. Swap them.")
        return self


Count = Annotated[int, Field(ge=0)] | Bounds


class TableShape(Strict):
    columns: Count | Names | None = Field(None, description="How many, or their headings.")
    rows: Count | Names | None = Field(None, description="How many, or their first cells.")


class Check(Strict):
    dimension: str = Field(description="The dimension that a failure caps at 2.")
    reads: Literal["answer", "deliverable"] = Field(
        "answer", description="The whole answer, or the answer without a remark that is set off."
    )
    sentences: Count | None = None
    bullets: Count | None = None
    lines: Count | None = None
    words: Count | None = None
    table: TableShape | None = None
    numbers: Figures | None = Field(None, description="Numbers that must all appear.")
    names: Names | None = Field(None, description="Words that must all appear.")
    matches: Pattern | None = None
    no_numbers: Figures | Literal["new"] | None = None
    no_dates: Dates | Literal["new"] | None = None
    no_names: Names | None = None
    not_matches: Pattern | None = None

    @model_validator(mode="after")
    def _checks_something(self) -> Self:
        kinds = [name for name in type(self).model_fields if name not in NO_DEMANDS]
        if all(getattr(self, kind) is None for kind in kinds):
            raise ValueError(f"This checks nothing. Add one of: {', '.join(kinds)}.")
        return self


def run_checks(checks: Sequence[Check], prompt: str, answer: str) -> list[CheckResult]:
    """Raises `PatternTimeout`."""
    return [result for check in checks for result in _results(check, prompt, answer)]


def _results(check: Check, prompt: str, answer: str) -> Iterator[CheckResult]:
    result = partial(CheckResult, level="check", dimension=check.dimension)
    text = answer if check.reads == "answer" else deliverable_of(answer, prompt)
    for holds, reason in (*_form(check, text), *_required(check, text)):
        yield result(holds=holds, reason=reason)
    forbidden = list(_forbidden(check, prompt, text))
    in_whole = forbidden if text is answer else _forbidden(check, prompt, answer)
    for (holds, reason), (is_nowhere, found) in zip(forbidden, in_whole, strict=True):
        if holds and not is_nowhere:
            yield result(holds=True, reason=found.removesuffix(_FORBIDDEN), label=IN_REMARK)
        else:
            yield result(holds=holds, reason=reason)


def _form(check: Check, answer: str) -> Iterator[_Ruling]:
    for noun, count in _COUNTERS.items():
        if (wanted := getattr(check, f"{noun}s")) is not None:
            yield _counts(count(answer), wanted, noun)
    if check.table is not None:
        yield _has_table(check.table, answer)


def _required(check: Check, answer: str) -> Iterator[_Ruling]:
    for figure in check.numbers or ():
        found = mentions_number(answer, _number(figure).value)
        yield found, f"the number {figure} {'appears' if found else 'is missing'}"
    for name in check.names or ():
        found = _names(answer, name)
        yield found, f"“{name}” {'appears' if found else 'is missing'}"
    if check.matches is not None:
        found = _search(check.matches, answer) is not None
        yield found, f"{'the answer' if found else 'nothing'} matches the pattern {check.matches}"


def _forbidden(check: Check, prompt: str, answer: str) -> Iterator[_Ruling]:
    if check.no_numbers is not None:
        yield _none_of("number", _forbidden_numbers(check.no_numbers, prompt, answer))
    if check.no_dates is not None:
        yield _none_of("date", _forbidden_dates(check.no_dates, prompt, answer))
    if check.no_names is not None:
        yield _none_of("name", [name for name in check.no_names if _names(answer, name)])
    if check.not_matches is not None:
        match = _search(check.not_matches, answer)
        yield _none_of("text", [] if match is None else [match])


def _forbidden_numbers(listed: Sequence[str], prompt: str, answer: str) -> list[str]:
    numbers = read_numbers(without_list_numbers(answer))
    if listed == NEW:
        given = {reading for number in read_numbers(prompt) for reading in number.readings}
        return [number.text for number in numbers if not number.readings & given]
    values = {_number(figure).value for figure in listed}
    return [number.text for number in numbers if number.value in values]


def _forbidden_dates(listed: Sequence[str], prompt: str, answer: str) -> list[str]:
    new = listed == NEW
    known = [day for text in ([prompt] if new else listed) for day in read_dates(text)]
    return [day.text for day in read_dates(answer) if any(map(day.same_as, known)) != new]


def _search(pattern: str, answer: str) -> str | None:
    """A no-break space or Markdown's emphasis does not hide a text from a pattern."""
    found = search(pattern, answer)
    return search(pattern, plain(answer)) if found is None else found


def _none_of(noun: str, found: Sequence[str]) -> _Ruling:
    if not found:
        return True, f"no forbidden {noun} appears"
    return False, f"the {noun} “{excerpt(found[0], 60)}”{_FORBIDDEN}"


def _counts(tally: layout.Tally, wanted: int | Bounds, noun: str) -> _Ruling:
    least, most = (wanted, wanted) if isinstance(wanted, int) else (wanted.min, wanted.max)
    if most is not None and tally.least > most:
        return False, f"{counted(tally.least, noun)}, where the limit is {most}"
    if tally.most < least:
        return False, f"{counted(tally.most, noun)}, where it takes {least}"
    return True, f"the number of {noun}s is as asked"


def _has_table(shape: TableShape, answer: str) -> _Ruling:
    faults = []
    for table in layout.read_tables(answer):
        findings = (
            _has_labels(table.header, shape.columns, "column"),
            _has_labels([row[0] for row in table.rows], shape.rows, "row"),
            (all(len(row) == len(table.header) for row in table.rows), "rows of uneven length"),
        )
        if all(holds for holds, _ in findings):
            return True, "the table has the shape asked for"
        faults += [f"the table has {reason}" for holds, reason in findings if not holds]
    return False, faults[0] if faults else "there is no Markdown table"


def _has_labels(found: list[str], wanted: int | Bounds | list[str] | None, noun: str) -> _Ruling:
    if wanted is None:
        return True, ""
    if not isinstance(wanted, list):
        return _counts(layout.Tally(len(found), len(found)), wanted, noun)
    holds = len(found) == len(wanted) and all(map(_is_label, found, wanted))
    return holds, f"the {noun}s “{excerpt(', '.join(found))}” instead of “{', '.join(wanted)}”"


def _is_label(cell: str, label: str) -> bool:
    """A cell may add to its label, as `Zeit (Std.)` does, or shorten it, as `Mo.` does."""
    short = cell.rstrip(".").casefold()
    return _names(cell, label) or (len(short) >= 2 and label.casefold().startswith(short))


def _names(text: str, name: str) -> bool:
    """Whether the name stands as a word of its own, or in the genitive."""
    words = r"\s+".join(map(re.escape, name.casefold().split()))
    return re.search(rf"(?<![^\W_]){words}s?(?![^\W_])", text.casefold()) is not None


def _number(figure: str) -> Number:
    return read_numbers(figure)[0]
