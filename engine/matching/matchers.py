"""What a trial may say about a value: a literal, or a matcher such as `{one_of: [a, b]}`."""

import contextlib
import unicodedata
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, WithJsonSchema

from tauglich.engine.files.patterns import Pattern, search
from tauglich.engine.files.scalars import written
from tauglich.engine.files.schema import Strict
from tauglich.engine.matching.json_objects import parse
from tauglich.engine.matching.numbers import readings
from tauglich.engine.matching.quotes import quote_spans
from tauglich.engine.matching.text import mentions, spellings
from tauglich.engine.text import excerpt


def listed(value: object) -> list[Any]:
    """One item may stand without its list."""
    return value if isinstance(value, list) else [value]


KEYS = (
    "one_of",
    "contains",
    "pattern",
    "any_order",
    "other_than",
    "equals",
    "has",
    "excerpt_of",
    "any_case",
)
_FOR_CONTAINERS = {"any_order", "has", "some_item"}


def _as_matcher(value: object) -> object:
    if isinstance(value, list) and _holds_a_mapping(value):
        return {"equals": value, "each_item": value}
    if not isinstance(value, dict) or not value:
        return {"equals": value}
    if not value.keys() <= set(KEYS):
        return {"has": value}
    sought = listed(value.get("contains"))
    assert isinstance(sought, list)
    if not _holds_a_mapping(sought):
        return value
    texts = [item for item in sought if not isinstance(item, dict)]
    rest = {key: part for key, part in value.items() if key != "contains"}
    items = [item for item in sought if isinstance(item, dict)]
    return rest | {"some_item": items} | ({"contains": list(map(as_text, texts))} if texts else {})


def is_null(matcher: "Matcher") -> bool:
    return matcher.model_fields_set == {"equals"} and matcher.equals is None


def _holds_a_mapping(items: list[object]) -> bool:
    return any(isinstance(i, dict) or (isinstance(i, list) and _holds_a_mapping(i)) for i in items)


_Inner = Annotated["Matcher", BeforeValidator(_as_matcher), WithJsonSchema({})]


class Matcher(Strict):
    """Every part that is given must hold."""

    equals: Any = None
    one_of: list[_Inner] | None = Field(None, min_length=1)
    contains: Annotated[list[str], Field(min_length=1), BeforeValidator(listed)] = []
    pattern: Pattern | None = None
    any_order: list[_Inner] | None = None
    other_than: _Inner | None = None
    excerpt_of: str | None = None
    any_case: str | None = None
    has: dict[str, _Inner] | None = None  # The fields of an object.
    some_item: list[_Inner] = []  # The mappings under `contains`: a list has an item for each.
    # The items of `equals`, read as matchers. It is no part of a fingerprint, since `equals` is.
    each_item: list[_Inner] = Field([], exclude=True)


# Without a name to look up, so that any module can use it.
Match = Annotated[Matcher, BeforeValidator(_as_matcher), WithJsonSchema({})]


def matches(matcher: Matcher, value: object, *, barred: bool = False) -> bool:
    """In a call that is `barred`, further items beside the matching ones are no excuse."""
    inner = partial(matches, barred=barred)
    if isinstance(matcher.equals, list | dict) or matcher.model_fields_set & _FOR_CONTAINERS:
        value = unpacked(value)
    items = value if isinstance(value, list) else []
    if "equals" in matcher.model_fields_set and not _same(matcher.equals, value):
        wanted = matcher.each_item
        in_order = len(wanted) == len(items) and all(map(inner, wanted, items))
        if not (wanted and (in_order or (barred and _includes(items, wanted, barred)))):
            return False
    if not _includes(items, matcher.some_item, barred):
        return False
    if matcher.one_of and not any(inner(option, value) for option in matcher.one_of):
        return False
    if matcher.other_than is not None and matches(matcher.other_than, value):
        return False
    if matcher.any_order is not None and not (
        isinstance(value, list) and pair_off([[item] for item in matcher.any_order], _rows(value))
    ):
        return False
    if matcher.has is not None and not (
        isinstance(value, dict) and all_match(matcher.has, value, barred=barred)
    ):
        return False
    if not all(mentions(as_text(value), phrase) for phrase in matcher.contains):
        return False
    if matcher.any_case is not None and not same_in_any_case(matcher.any_case, value):
        return False
    if matcher.excerpt_of is not None and not _is_excerpt(value, matcher.excerpt_of):
        return False
    if matcher.pattern is None:
        return True
    # `^` stands for the start of any item of a list.
    return value is not None and any(fits(matcher.pattern, as_text(v)) for v in (value, *items))


def same_in_any_case(wanted: str, value: object) -> bool:
    return _same(_folded(wanted), _folded(value) if isinstance(value, str) else value)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text.casefold())


def _is_excerpt(value: object, source: str) -> bool:
    quotes = map(as_text, value if isinstance(value, list) else [value])
    return all(quote_spans(source, quote) for quote in quotes if quote.strip())


def _includes(items: Sequence[object], wanted: Sequence[Matcher], barred: bool) -> bool:
    return all(any(matches(one, item, barred=barred) for item in items) for one in wanted)


def unpacked(value: object) -> object:
    """Servers take a list or an object that comes as a text of JSON."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with contextlib.suppress(ValueError):
            return parse(value)
    return value


def all_match(
    wanted: Mapping[str, Matcher], fields: Mapping[str, object], *, barred: bool = False
) -> bool:
    return all(matches(one, fields.get(name), barred=barred) for name, one in wanted.items())


def row_matches(wanted: Sequence[Matcher], row: Sequence[object]) -> bool:
    return len(wanted) == len(row) and all(map(matches, wanted, row))


def pair_off(wanted: Sequence[Sequence[Matcher]], rows: Sequence[Sequence[object]]) -> bool:
    """Whether each wanted row can be given a row of its own, with none left over."""
    if len(wanted) != len(rows):
        return False
    fitting = [[at for at, row in enumerate(rows) if row_matches(one, row)] for one in wanted]
    return len(pairing(fitting)) == len(wanted)


def pairing(fitting: Sequence[Sequence[int]]) -> dict[int, int]:
    """Gives as many as possible one of their candidates to themselves. By candidate, who has it."""
    holder: dict[int, int] = {}

    def place(index: int, tried: set[int]) -> bool:
        for at in sorted(fitting[index], key=holder.__contains__):
            if at not in tried:
                tried.add(at)
                if at not in holder or place(holder[at], tried):
                    holder[at] = index
                    return True
        return False

    for index in range(len(fitting)):
        place(index, set())
    return holder


def occurs(phrase: Matcher, text: str, *, in_data: bool = False) -> bool:
    """Whether a phrase of `contains` or `lacks` stands anywhere in the text."""
    if phrase.one_of:
        return any(occurs(option, text, in_data=in_data) for option in phrase.one_of)
    if phrase.pattern is not None:
        return fits(phrase.pattern, text)
    return mentions(text, as_text(phrase.equals), in_data=in_data)


def fits(pattern: str, text: str) -> bool:
    return any(search(pattern, form, ignore_case=True) is not None for form in spellings(text))


def as_text(value: object) -> str:
    """Every text and number in a value, a line each."""
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return "\n".join(map(as_text, value))
    if isinstance(value, bytes):
        return value.hex()
    return "" if value is None else written(value)


def in_words(matcher: Matcher) -> str:
    parts = []
    if matcher.some_item:
        parts.append(f"including {' and '.join(map(in_words, matcher.some_item))}")
    if matcher.each_item:
        parts.append(f"[{', '.join(map(in_words, matcher.each_item))}]")
    elif "equals" in matcher.model_fields_set:
        parts.append("nothing" if matcher.equals is None else excerpt(str(matcher.equals)) or '""')
    if matcher.one_of:
        parts.append(" or ".join(map(in_words, matcher.one_of)))
    if matcher.contains:
        parts.append(f"containing {' and '.join(map(excerpt, matcher.contains))}")
    if matcher.pattern is not None:
        parts.append(f"matching /{excerpt(matcher.pattern, 60)}/")
    if matcher.excerpt_of is not None:
        parts.append(f"quoted from “{excerpt(matcher.excerpt_of, 60)}”")
    if matcher.any_case is not None:
        parts.append(f"{excerpt(matcher.any_case)} in any case")
    if matcher.any_order is not None:
        parts.append(f"[{', '.join(map(in_words, matcher.any_order))}] in any order")
    if matcher.other_than is not None:
        parts.append(f"other than {in_words(matcher.other_than)}")
    if matcher.has is not None:
        parts.append(f"({fields_in_words(matcher.has)})")
    return " and ".join(parts)


def fields_in_words(wanted: Mapping[str, Matcher]) -> str:
    return ", ".join(f"{name} {in_words(matcher)}" for name, matcher in wanted.items())


def _rows(values: list[object]) -> list[list[object]]:
    return [[value] for value in values]


def _same(wanted: object, value: object) -> bool:
    """Texts must be equal as written. A number equals any spelling of itself."""
    if isinstance(value, list | dict):
        wanted = unpacked(wanted)  # A table's cell can hold a list only as text.
    if isinstance(wanted, list) and isinstance(value, list):
        return len(wanted) == len(value) and all(map(_same, wanted, value))
    if isinstance(wanted, dict) and isinstance(value, dict):
        return wanted.keys() == value.keys() and all(_same(wanted[k], value[k]) for k in wanted)
    if isinstance(wanted, str) and isinstance(value, int | float):
        wanted, value = value, wanted
    if isinstance(wanted, bool) and isinstance(value, str):
        return as_text(wanted) == value.lower()
    if isinstance(wanted, int | float) and isinstance(value, str):
        sign = -1 if value.startswith("-") else 1
        return any(sign * float(each) == wanted for each in readings(value.removeprefix("-")))
    if isinstance(wanted, int | float) and isinstance(value, float):
        return abs(wanted - value) <= 1e-12 * abs(wanted)  # 0.1 + 0.2 in a query is 0.3.
    return wanted == value
