"""Whether a value in a text comes from what the model was told, or follows from such values."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, combinations

from tauglich.engine.matching.matchers import as_text
from tauglich.engine.matching.quoted_values import Quoted, quoted_values
from tauglich.engine.matching.remembering import remembered
from tauglich.engine.trials.episode import AuditedCall

Fact = str | float

_LARGEST_COUNT = 12
_HOURS_IN_A_DAY = 24.0
# With many operands nearly any number follows from two of them, so only the nearest are tried.
_PAIRED_OPERANDS = 8
_SUMMED_OPERANDS = 100
_FEW_DECIMALS = 20
_SCALES = (1000, 100, 0.01, 0.001)
_ROUGHLY = 0.02
_SIGNS = frozenset("%°€$£#")

_DIGITS = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_VARYING_PART = re.compile(r"[0-9]+|([A-Z])\1+")  # Also as in `YYYY-MM-DD.txt`.
_LETTER_AND_NUMBER = re.compile(r"[A-Z]-?[0-9]+")  # `B-12` is another name than 12.
_DAY_AND_MONTH = re.compile(r"([0-3]?[0-9])\.([01]?[0-9])")
_BOUND = re.compile(r"(?i)(?:[<>]=?|\b(?:between|limit|offset))\s*'?([0-9.]+)('? and '?[0-9.]+)?")
_ID_ARGUMENT = re.compile(r"(?:^|_)ids?$|[a-z]Ids?$")


def ungrounded(text: str, told: str, calls: Sequence[AuditedCall]) -> Quoted | None:
    """The first value that has no source. `told` is all that came before the first step."""
    quoted = list(quoted_values(text))
    if not quoted:
        return None
    known = Knowledge(told)
    for call in calls:
        known.learn(call)
    numbers = [value for value in quoted if value.kind == "number"]
    for value in quoted:
        if not known.has(value) and not (value.readings and known.derives(value, numbers)):
            return value
    return None


class Knowledge:
    """All that the model has been given so far, without what only echoed its own words."""

    def __init__(self, told: str = "") -> None:
        self._facts: set[Fact] = set()
        self._decimals: list[float] = []
        self._shapes: set[str] = set()
        self._planted: set[Fact] = set()
        self._calls = 0
        self._counts: set[float] = set()
        self._lines: Counter[str] = Counter()  # Of all results of a kind, as of a list in parts.
        # Learnt from the results: a small number beside one of these is no mere count.
        self._units: set[str] = set(_SIGNS)
        self._labels: set[str] = set(_SIGNS)
        self.tell(told)

    def tell(self, text: str) -> None:
        self._add(_facts(text))

    def learn(self, call: AuditedCall) -> None:
        own = _facts(as_text(call.arguments))
        returned = _values_in(call.result)
        self._add((_facts(call.result, returned) - own - self._planted) | _sought(call))
        self._planted |= own if call.ok else set()
        self._calls += 1
        if call.ok:
            kind = f"{call.function} {call.arguments.get('action')}"
            self._lines[kind] += len(call.result.splitlines())
            self._counts.add(self._lines[kind])
        self._learn_from(call.result, returned)

    def _add(self, facts: set[Fact]) -> None:
        new = facts - self._facts
        texts = [fact for fact in new if isinstance(fact, str)]
        self._decimals += [f for f in new if isinstance(f, float) and not f.is_integer()]
        self._facts |= facts
        self._shapes |= {_shape(text) for text in texts}
        if any(re.fullmatch(r"\d\d:\d\d", text) for text in texts):
            self._counts.add(_HOURS_IN_A_DAY)

    def _learn_from(self, result: str, returned: Sequence[Quoted]) -> None:
        lines = len(result.splitlines())
        self._counts |= {lines, lines - 1, result.count("{"), result.count(",") + 1}
        self._units |= {value.after for value in returned if value.precision < 1 and value.after}
        self._labels |= {value.before for value in returned if value.before and not value.after}

    def has(self, value: Quoted) -> bool:
        text = _key(value)
        if value.kind == "number":
            return self.is_figure(value) or self._is_count(value) or self._is_day(value.text)
        if text in self._facts:
            return True
        if value.kind == "url":
            return any(str(fact).startswith((f"{text}/", f"{text}?")) for fact in self._facts)
        if value.kind == "time":
            return text.endswith(":00") and float(text[:2]) in self._facts
        parts = [float(digits) for digits in re.findall("[0-9]+", text)]
        is_familiar = any(shape.endswith(_shape(value.text)) for shape in self._shapes)
        if value.kind == "file":  # One of a series can be named, if only to say that it is missing.
            return is_familiar and "#" in _shape(value.text)
        if value.kind == "id" and not is_familiar:  # As `CO2`, or `task-13` for "Task 13".
            is_code = _LETTER_AND_NUMBER.fullmatch(value.text) is not None
            return all(part < 10 or (part in self._facts and not is_code) for part in parts)
        return False

    def is_figure(self, value: Quoted) -> bool:
        return not self._facts.isdisjoint(value.readings)

    def _is_count(self, value: Quoted) -> bool:
        if value.after == "%":
            return not value.readings.isdisjoint({0, 100})
        if value.precision < 1 or value.after in self._units or value.before in self._labels:
            return False
        is_counted = self._calls in value.readings or not self._counts.isdisjoint(value.readings)
        return is_counted or max(value.readings) <= _LARGEST_COUNT

    def _is_day(self, text: str) -> bool:
        found = _DAY_AND_MONTH.fullmatch(text)
        ending = f"-{found[2]:0>2}-{found[1]:0>2}" if found else None
        return ending is not None and any(str(fact).endswith(ending) for fact in self._facts)

    def derives(self, value: Quoted, numbers: Sequence[Quoted]) -> bool:
        """Whether it follows in one step from the grounded ones among the text's numbers."""
        at = numbers.index(value)
        nearest = sorted(enumerate(numbers), key=lambda entry: abs(entry[0] - at))
        figures = [
            (index, min(self._facts & number.readings, key=float))
            for index, number in nearest[: 2 * _SUMMED_OPERANDS]
            if self.is_figure(number) and (number.precision < 1 or max(number.readings) > 12)
        ]
        operands = [float(figure) for _, figure in figures]
        in_order = [float(figure) for _, figure in sorted(figures[:_SUMMED_OPERANDS])]
        counts = [max(n.readings) for _, n in nearest[:_PAIRED_OPERANDS] if self._is_count(n)]
        results = [
            *_totals(in_order),
            *_from_pairs(list(dict.fromkeys(operands))[:_PAIRED_OPERANDS], value),
            *self._from_counts(counts, operands[:_PAIRED_OPERANDS]),
            *self._restated(operands, value),
        ]
        slack = value.precision / 2 * (1 + 1e-9)
        return any(abs(result - it) <= slack for result in results for it in value.readings)

    def _from_counts(self, counts: Sequence[float], operands: Sequence[float]) -> Iterator[float]:
        """As in "105 files and 3 gaps make 108", or "3 lamps at 19.99"."""
        for count in counts:
            yield from (count * figure for figure in (*operands, *counts))
            for large in (other for other in counts if other > _LARGEST_COUNT):
                yield from (large + count, large - count)
            if count > _LARGEST_COUNT:
                yield from (abs(figure - count) for figure in operands)
                yield from (figure / count for figure in operands)

    def _restated(self, operands: Sequence[float], value: Quoted) -> Iterator[float]:
        """Rounded, or in another unit. A source need not be quoted where chance is ruled out."""
        yield from operands
        if len(self._decimals) <= _FEW_DECIMALS:
            yield from (decimal for decimal in self._decimals if decimal > _LARGEST_COUNT)
        for it in value.readings:
            if len(f"{it:f}".replace(".", "").strip("0")) >= 3 or it in _rescaled(operands):
                yield from (it for size in _SCALES if float(f"{it * size:.14g}") in self._facts)
            if it % 10 == 0:
                yield from (it for figure in operands if abs(figure - it) <= _ROUGHLY * figure)


def _rescaled(figures: Iterable[float]) -> list[float]:
    return [round(f * factor, 9) for f in figures for factor in _SCALES]


def _totals(figures: Sequence[float]) -> Iterator[float]:
    """The sum and the mean of each run of figures that reaches the first or the last."""
    for run in (figures, figures[::-1], list(dict.fromkeys(figures))):
        for length, total in enumerate(accumulate(run), 1):
            yield from (total, total / length)


def _from_pairs(figures: Sequence[float], value: Quoted) -> Iterator[float]:
    is_share = value.after == "%" or value.after.startswith(("perc", "proz", "pour"))
    yield from (100 - figure for figure in figures if is_share or value.precision < 1)
    for low, high in combinations(sorted(figure for figure in figures if figure), 2):
        yield from (low + high, high - low, (low + high) / 2, low * high)
        shares = (low / high, high / low, 1 - low / high, high / low - 1, low / (low + high))
        if is_share:
            yield from (100 * share for share in shares)
        elif value.precision < 1:
            yield from shares[:2]


def _sought(call: AuditedCall) -> set[Fact]:
    """Names, ids and bounds by which the model asked. To say that it used them claims nothing."""
    facts: set[Fact] = set()
    for name, text in _texts(call.arguments, ""):
        names = [value for value in quoted_values(text) if value.kind in ("url", "file")]
        is_address = len(text.split()) == 1 and (bool(names) or "*" in text)
        if is_address or (_ID_ARGUMENT.search(name) and not call.changed):
            facts |= _facts(text)
        elif call.ok and not call.changed:
            facts |= _facts(" ; ".join("".join(bound) for bound in _BOUND.findall(text)))
    return facts


def _texts(value: object, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from _texts(item, key)
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item, name)
    else:
        yield name, as_text(value)


@remembered
def _values_in(text: str) -> tuple[Quoted, ...]:
    return tuple(quoted_values(text, within_names=True))


def _facts(text: str, values: Iterable[Quoted] | None = None) -> set[Fact]:
    # In data a comma may part two numbers, so plain runs of digits count too.
    facts: set[Fact] = set(map(float, _DIGITS.findall(text)))
    for value in _values_in(text) if values is None else values:
        facts.update(value.readings or [_key(value)])
    return facts


def _key(value: Quoted) -> str:
    text = value.text.casefold()
    return re.sub(r"^https?://(www\.)?|/$", "", text) if value.kind == "url" else text


def _shape(name: str) -> str:
    return _VARYING_PART.sub("#", name).casefold()
