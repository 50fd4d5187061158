"""One text that the model saw. What is read from it is kept, since many answers ask for it."""

import json
import re
from contextlib import suppress
from functools import cached_property

from tauglich.engine.audit.moments import Times, times_in
from tauglich.engine.audit.tables import Row, rows_in
from tauglich.engine.matching.json_objects import parse
from tauglich.engine.matching.numbers import spelt_numbers
from tauglich.engine.matching.quoted_values import quoted_values
from tauglich.engine.matching.text import plain

_SHORT_CHARS = 2_000
_RATE = re.compile(r"(?<![0-9.,])([0-9]{1,3}(?:[.,][0-9]+)?)\s?(?:%|percent|prozent)")
_FRACTIONS = {"half": 50, "hälfte": 50, "a third": 100 / 3, "drittel": 100 / 3, "fifth": 20}
_FRACTIONS |= {"quarter": 25, "viertel": 25}


class Source:
    def __init__(self, written: str) -> None:
        self.written = written

    @cached_property
    def text(self) -> str:
        """With letters and line ends in place of JSON's escapes."""
        if "\\" in self.written:
            with suppress(ValueError):
                as_json = json.dumps(parse(self.written), ensure_ascii=False)
                return re.sub(r"(?<!\\)\\[nrt]", "\n", as_json)
        return self.written

    @cached_property
    def folded(self) -> str:
        return folded(self.text)

    @cached_property
    def rows(self) -> list[Row]:
        return rows_in(self.written)

    @cached_property
    def times(self) -> Times:
        return times_in(self.text)

    @cached_property
    def figures(self) -> list[float]:
        """Those of a short text. A long one has too many to calculate with."""
        values = quoted_values(self.text) if len(self.text) <= _SHORT_CHARS else ()
        return [max(value.readings) for value in values if value.readings]

    @cached_property
    def spelt(self) -> list[int]:
        return spelt_numbers(self.text)

    @cached_property
    def rates(self) -> list[float]:
        return [float(rate.replace(",", ".")) for rate in _RATE.findall(self.folded)]

    @cached_property
    def fractions(self) -> list[float]:
        """In percent, from words such as "a quarter"."""
        return [share for words, share in _FRACTIONS.items() if words in self.folded]


def folded(text: str) -> str:
    return plain(text).casefold()
