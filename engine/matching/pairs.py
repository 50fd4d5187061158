"""Which value stands with which label, in a sentence, a list, a table or JSON."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping

from tauglich.engine.matching.matchers import Matcher, is_null, occurs
from tauglich.engine.matching.numbers import without_list_numbers
from tauglich.engine.matching.text import plain

_STATEMENT_END = re.compile(r"\n|(?<=\D[.!])\s|(?<=\d[.!])\s(?=[A-Z])|。")
# Neither inside a word nor inside a number, such as 21.5 or 21,5.
_CUT = re.compile(r"(?<![0-9])(?=\W)|(?![0-9]|[.,][0-9])(?<=[0-9])|(?<=\.[0-9])(?=,)|\Z")


def unpaired(pairs: Mapping[str, Matcher], text: str) -> str | None:
    """The first label that lacks its value, stands with another label's, or must have none."""
    valued = {label: value for label, value in pairs.items() if not is_null(value)}
    found = list(_pairs_in(text, valued)) if valued else []
    for label in pairs:
        if label not in valued and _has_a_value(label, valued, text):
            return label
    for label, value in valued.items():
        given = [(pairs[owner] == value, sure) for name, owner, sure in found if name == label]
        if not any(is_right for is_right, _ in given) or (False, True) in given:
            return label
    return None


def _has_a_value(label: str, valued: Mapping[str, Matcher], text: str) -> bool:
    """Whether a number follows it, as in `a.txt: flow: 5`, or another's value is left to it."""
    name = re.escape(label)
    followed = re.compile(rf"{name}(?:\.\w+)?[^\w(),;]+(?:\w+\s*[:=]\W*)?[0-9]", re.IGNORECASE)
    others = {other: Matcher.model_construct(equals=other) for other in valued}
    return any(
        followed.search(statement)
        or (_places(valued, statement) and not _places(others, statement))
        for statement in _STATEMENT_END.split(without_list_numbers(plain(text)))
        if label.casefold() in statement.casefold()
    )


def _pairs_in(text: str, pairs: Mapping[str, Matcher]) -> Iterator[tuple[str, str, bool]]:
    """A label, the label whose value stands with it, and whether the layout leaves no doubt."""
    named = {label: Matcher.model_construct(equals=label) for label in pairs}
    waiting: list[str] = []  # Labels from a heading or a table's first row.
    for statement in _STATEMENT_END.split(text):
        labels, values = _places(named, statement), _places(pairs, statement)
        # `tank` is not named by `tank 2`.
        labels = {a: at for a, at in labels.items() if not any(a in b for b in labels.keys() - {a})}
        if not values:
            waiting = list(labels) or waiting
        elif not labels:
            yield from ((name, owner, True) for name, owner in zip(waiting, values, strict=False))
            waiting = waiting[len(values) :]
        elif len(labels) == len(values):
            yield from ((name, owner, True) for name, owner in zip(labels, values, strict=True))
            waiting = []
        else:
            for name, start in labels.items():
                after = [owner for owner, at in values.items() if at > start]
                yield name, (after or list(values)[::-1])[0], False
            waiting = []


def _places(phrases: Mapping[str, Matcher], text: str) -> dict[str, int]:
    """Where each first ends, for those that occur, in that order."""
    present = {name: one for name, one in phrases.items() if occurs(one, text, in_data=True)}
    cuts = [cut.start() for cut in _CUT.finditer(text)] if present else []
    ends = {
        name: bisect_left(cuts, True, key=lambda cut: occurs(one, text[:cut], in_data=True))
        for name, one in present.items()
    }
    return dict(sorted(ends.items(), key=lambda item: item[1]))
