"""Reads numbers out of German and English text."""

import re
from decimal import Decimal
from typing import NamedTuple


class Number(NamedTuple):
    text: str
    value: Decimal  # The likeliest reading. Signs are left to the judge: a dash is rarely one.
    readings: frozenset[Decimal]  # Every reading: 1.650 may also be 1.65.


_GAP = " \u00a0\u202f\u2009'’"
_NUMBER = re.compile(
    rf"""(?<![0-9])(?:
        (?P<grouped>[1-9][0-9]{{0,2}}(?P<gap>[.,{_GAP}])[0-9]{{3}}(?:(?P=gap)[0-9]{{3}}){{0,5}})
        (?![0-9]) | (?P<plain>[0-9]+)
    )(?:[.,](?P<fraction>[0-9]+))?
    (?:\s?(?P<unit>k|T(?=€|EUR)|[Tt]sd|[Tt]ausend|thousand|[Mm]io|[Mm]illion(?:en)?|[Mm]rd)(?![a-zäöüß]))?""",
    re.VERBOSE,
)
_LATEX_GAP = re.compile(r"(?<=[0-9])(?:\{([.,])\}|\\[,;])(?=[0-9])")
_DATE_OR_TIME = re.compile(r"[0-3]?[0-9]\.[0-5][0-9]")
_LIST_NUMBER = re.compile(r"^[ \t#*]*[0-9]{1,2}[.)](?=[\s*])", re.MULTILINE)
_NUMBER_WORDS = (
    "null|zero",
    "ein(?:s|e[mnrs]?)?|one",
    "zwei|two",
    "drei|three",
    "vier|four",
    "fünf|five",
    "sechs|six",
    "sieben|seven",
    "acht|eight",
    "neun|nine",
    "zehn|ten",
    "elf|eleven",
    "zwölf|twelve",
)


def read_numbers(text: str) -> list[Number]:
    """The numbers written in digits."""
    plain = _LATEX_GAP.sub(lambda found: found[1] or " ", text)
    return [_number(found) for found in _NUMBER.finditer(plain)]


def without_list_numbers(text: str) -> str:
    return _LIST_NUMBER.sub("", text)


def _number(found: re.Match[str]) -> Number:
    groups = re.findall("[0-9]+", found["grouped"] or found["plain"])
    fraction = found["fraction"] or "0"
    value = Decimal(f"{''.join(groups)}.{fraction}")
    readings = {value}
    if found["gap"] and found["gap"] in _GAP:
        readings.update(map(Decimal, groups))
    elif len(groups) == 2 and not found["fraction"]:
        readings.add(Decimal(".".join(groups)))
    elif _DATE_OR_TIME.fullmatch(found[0]):
        readings.update(map(Decimal, found[0].split(".")))
    if unit := found["unit"]:
        power = 9 if unit.lower() == "mrd" else 6 if unit[0] in "Mm" else 3
        value = Decimal(f"{value:f}e{power}")
        readings.update([Decimal(f"{reading:f}e{power}") for reading in readings])
    return Number(found[0], value, frozenset(readings))


def mentions_number(text: str, value: Decimal) -> bool:
    """Whether the text can be read as naming it, in digits or, up to twelve, as a word."""
    if any(value in number.readings for number in read_numbers(text)):
        return True
    words = (word for number, word in enumerate(_NUMBER_WORDS) if number == value)
    return any(re.search(rf"\b(?:{word})\b", text, re.IGNORECASE) for word in words)


def without_magnitudes(text: str) -> str:
    """`1,2 Mio` as `1200000`."""
    return _NUMBER.sub(lambda hit: f"{_number(hit).value:f}" if hit["unit"] else hit[0], text)
