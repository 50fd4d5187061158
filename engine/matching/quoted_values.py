"""The values that a text quotes: file names, addresses, dates, times, ids and numbers."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import Literal, NamedTuple

from tauglich.engine.matching.dates import standard_dates
from tauglich.engine.matching.numbers import read_numbers, without_list_numbers
from tauglich.engine.matching.text import plain

Kind = Literal["url", "file", "date", "time", "id", "number"]

_LETTER = "A-Za-zÀ-ÖØ-öø-ÿ"
_URL = re.compile(r"https?://[!#-&*-;=?-Z\\^-z~]*[\w/]", re.ASCII)
_DATE = re.compile(r"(?<![0-9])[12][0-9]{3}-[01][0-9]-[0-3][0-9](?![0-9])")
_TIME = re.compile(
    r"(?<![0-9.,:])([01]?[0-9]|2[0-3])"
    rf"(?::([0-5][0-9])(?::[0-5][0-9])?| ?h ?([0-5][0-9])?(?![{_LETTER}])"
    r"|[時时시](?![間间간]) ?(?:([0-5]?[0-9])[分분])?)(?![0-9])"
)
# Letters and then digits, or both mixed. Digits and then letters are a number with its unit.
_ID = re.compile(
    rf"(?<![0-9{_LETTER}])(?:[{_LETTER}]+[-_]?|[0-9]+[a-wyz]+|0x)[0-9](?:[-_]?[0-9{_LETTER}])*"
    rf"(?![.,]?[0-9]|[{_LETTER}])",
    re.IGNORECASE,
)
_SCIENTIFIC = re.compile(r"(?<![\w.])[0-9]\.[0-9]+[eE][-+]?[0-9]{1,2}(?!\w)")
_WORD_BEFORE = re.compile(rf"(?:([{_LETTER}]{{4,}}) |(#)|([$€£]) ?)\Z")
_UNIT_AFTER = re.compile(rf" ?([%°€$£]|[{_LETTER}]+)")


class Quoted(NamedTuple):
    kind: Kind
    text: str  # A date or a time in its standard form.
    readings: frozenset[float] = frozenset()  # What a number can mean, without its sign.
    precision: float = 1.0  # The worth of a number's last digit.
    before: str = ""  # The word or sign in front of a number.
    after: str = ""  # The word or sign behind it.


def quoted_values(text: str, *, within_names: bool = False) -> Iterator[Quoted]:
    """With `within_names`, the dates and numbers that are part of another value are given too."""
    text = plain(text) if within_names else without_list_numbers(plain(text))
    text = _SCIENTIFIC.sub(lambda found: f"{Decimal(found[0]):f}", text)
    steps: list[tuple[Kind, re.Pattern[str]]] = [
        ("url", _URL),
        ("file", _file_name()),
        ("date", _DATE),
        ("time", _TIME),
        ("id", _ID),
    ]
    for kind, pattern in steps:
        if kind == "date":
            if not re.search("[0-9]", text):
                return
            text = standard_dates(text)
        for found in pattern.finditer(text):
            time = kind == "time" and f"{found[1]:0>2}:{''.join(found.groups('')[1:]):0>2}"
            yield Quoted(kind, time or found[0])
        if not within_names:
            text = pattern.sub(" ; ", text)
    yield from _numbers(text)


def _numbers(text: str) -> Iterator[Quoted]:
    for number in read_numbers(text):
        start, end = number.start, number.end
        before = _WORD_BEFORE.search(text, max(0, start - 30), start)
        after = _UNIT_AFTER.match(text, end)
        yield Quoted(
            "number",
            number.text,
            # 6.30 must not pass for a 6 or a 30.
            frozenset(map(float, [number.value] if number.precision < 1 else number.readings)),
            float(number.precision),
            "".join(before.groups("")).lower() if before else "",
            after[1].lower() if after else "",
        )


@cache
def _file_name() -> re.Pattern[str]:
    """By its ending, since `customers.city` and `e.g.` are none."""
    from mimetypes import MimeTypes

    endings = {ending[1:] for ending in MimeTypes().types_map[True] if len(ending) > 2}
    endings |= {"md", "log", "yaml", "yml", "toml", "ini", "jsonl", "sql", "db", "docx", "xlsx"}
    known = "|".join(map(re.escape, sorted(endings)))
    part = f"0-9{_LETTER}"
    return re.compile(rf"(?<![{part}])[{part}][{part}_.-]{{0,200}}?\.(?:{known})(?![{part}])")
