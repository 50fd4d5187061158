"""Which value stands with which label, in a sentence, a list, a table or JSON."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping

from tauglich.engine.matching.matchers import Matcher, occurs

_STATEMENT_END = re.compile(r"\n|(?<=\D[.!])\s|(?<=\d[.!])\s(?=[A-Z])|。")
# Neither inside a word nor inside a number, such as 21.5 or 21,5.
_CUT = re.compile(r"(?<![0-9])(?=\W)|(?![0-9]|[.,][0-9])(?<=[0-9])|(?<=\.[0-9])(?=,)|\Z")


def unpaired(pairs: Mapping[str, Matcher], text: str) -> str | None:
    """The first label that lacks its value, or that stands with another label's."""
    found = list(_pairs_in(text, pairs)) if pairs else []
    for label, value in pairs.items():
        given = [(pairs[owner] == value, sure) for name, owner, sure in found if name == label]
        if not any(is_right for is_right, _ in given) or (False, True) in given:
            return label
    return None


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
