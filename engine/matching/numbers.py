"""How numbers are spelt in German and English: grouping, decimal marks, magnitudes and words."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple


class Number(NamedTuple):
    text: str
    value: Decimal  # The likeliest reading. Signs are left to the judge: a dash is rarely one.
    readings: frozenset[Decimal]  # Every reading: 1.650 may also be 1.65.
    start: int
    end: int
    precision: Decimal  # What the last digit of `value` is worth: 0.1 in 21,5.


def _digits(gaps: str, further_groups: str) -> str:
    return (
        rf"(?:(?P<grouped>[1-9][0-9]{{0,2}}(?P<gap>[{gaps}])[0-9]{{3}}"
        rf"(?:(?P=gap)[0-9]{{3}}){further_groups})(?![0-9])|(?P<plain>[0-9]+))"
        r"(?:(?P<point>[.,])(?P<fraction>[0-9]+))?"
    )


_THIN_GAPS = "\u00a0\u202f\u2009'’"
_MAGNITUDE = (
    r"k(?![A-Z](?![A-Z]{2}))"  # As in kEUR, but not in kWh or kB.
    r"|T(?=€|EUR)|[Tt]sd|[Tt]ausend|thousand|[Mm]io|[Mm]illion(?:en)?|[Mm]rd"
)
_ALONE = re.compile(_digits(".,", "*"))
_IN_PROSE = re.compile(
    rf"(?<![0-9]){_digits(f'., {_THIN_GAPS}', '{0,5}')}(?:\s?(?P<unit>{_MAGNITUDE})(?![a-zäöüß]))?"
)
_RUN = re.compile(r"([0-9]+(?:[.,][0-9]+)*)")  # One number, or a list such as 1,2,3.
_THIN_GAP = re.compile(rf"(?<=[0-9])[{_THIN_GAPS}](?=[0-9]{{3}}(?![0-9]))")
_SPACE_GROUPED = re.compile(r"(?<![0-9.,:-])[0-9]{1,3}(?: [0-9]{3})+(?![0-9])")
_LATEX_GAP = re.compile(r"(?<=[0-9])(?:\{([.,])\}|\\[,;])(?=[0-9])")
_DECIMAL_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9])")
_DATE_OR_TIME = re.compile(r"[0-3]?[0-9]\.[0-5][0-9]")
_LIST_NUMBER = re.compile(r"^[ \t#*]*[0-9]{1,2}[.)](?=[\s*])", re.MULTILINE)
_WORDS = {
    "0": "zero",
    "2": "zwei|two",
    "3": "drei|three",
    "4": "vier|four",
    "5": "fünf|five",
    "6": "sechs|six",
    "7": "sieben|seven",
    "8": "acht|eight",
    "9": "neun|nine",
    "10": "zehn|ten",
    "11": "elf|eleven",
    "12": "zwölf|twelve",
}
_SELDOM_NUMBERS = {"0": "null", "1": "ein(?:s|e[mnrs]?)?|one"}
_TEENS = "thir|drei four|vier fif|fünf six|sech seven|sieb eigh|acht nine|neun"
_TENS = (
    "twenty|zwanzig thirty|dreißig forty|vierzig fifty|fünfzig sixty|sechzig seventy|siebzig "
    "eighty|achtzig ninety|neunzig"
)


def read_numbers(text: str) -> list[Number]:
    """The numbers written in digits."""
    gaps = _LATEX_GAP.finditer(text)
    dropped = {at for gap in gaps for at in range(gap.start() + 1, gap.end())}
    places = [at for at in range(len(text) + 1) if at not in dropped]
    found = _IN_PROSE.finditer(_LATEX_GAP.sub(lambda gap: gap[1] or " ", text))
    return [_number(hit, places[hit.start()], places[hit.end()]) for hit in found]


@lru_cache(maxsize=4096)
def readings(digits: str) -> frozenset[Decimal]:
    """What one bare number can mean: `1,250` is 1250 or 1.25. Nothing, for any other text."""
    found = _ALONE.fullmatch(digits)
    if found is None or (found["gap"] and found["gap"] == found["point"]):
        return frozenset()
    return frozenset(_values(found))


def ungrouped(text: str) -> Decimal | None:
    """The value of `-42.5` or `42,5`, where a point or a comma can only be the decimal mark."""
    digits = with_decimal_points(text.removeprefix("-"))
    is_number = readings(digits) and digits.count(".") <= 1
    return Decimal(with_decimal_points(text)) if is_number else None


def split_numbers(text: str, *, commas_part: bool = False) -> list[str]:
    """Other text and bare numbers in turn. A list such as `1,2,3` or `1.2.3` is not one number."""
    first, *rest = _RUN.split(text)
    parts = [first]
    for run, after in zip(rest[::2], rest[1::2], strict=True):
        parts += [*_split(run, commas_part), after]
    return parts


def mentions_number(text: str, value: Decimal) -> bool:
    """Whether the text can be read as naming it, in digits or, up to twelve, as a word."""
    words = (*_WORDS.items(), *_SELDOM_NUMBERS.items())
    return any(value in number.readings for number in read_numbers(text)) or any(
        _has_word(text, word) for digits, word in words if int(digits) == value
    )


def spells_out(text: str, digits: str) -> bool:
    """Whether the text has a word that is surely this number, which "one" and "ein" are not."""
    return digits in _WORDS and _has_word(text, _WORDS[digits])


def spelt_numbers(text: str) -> list[int]:
    """The numbers from 2 to 99 that the text has as words."""
    words = re.findall(r"[^\W\d]+(?:-[^\W\d]+)?", text.lower())
    return [number for word in dict.fromkeys(words) if (number := _numbers_by_word().get(word))]


@lru_cache(maxsize=1)
def _numbers_by_word() -> dict[str, int]:
    small = {int(digits): words.split("|") for digits, words in _WORDS.items()}
    small[1] = ["ein", "one"]
    found = {word: number for number in range(2, 13) for word in small[number]}
    for number, stems in enumerate(_TEENS.split(), 13):
        english, german = stems.split("|")
        found |= {f"{english}teen": number, f"{german}zehn": number}
    for tens, words in enumerate(_TENS.split(), 2):
        english, german = words.split("|")
        found |= dict.fromkeys((english, german), 10 * tens)
        for ones in range(1, 10):
            spelt = f"{english}-{small[ones][1]}", f"{small[ones][0]}und{german}"
            found |= dict.fromkeys(spelt, 10 * tens + ones)
    return found


def whole_numbers(text: str, start: int, end: int) -> str:
    """That part of the text, widened so that it cuts no number in two."""
    for run in _RUN.finditer(text, max(0, start - 40), end + 40):
        if run.start() < start < run.end():
            start = run.start()
        if run.start() < end < run.end():
            end = run.end()
    return text[start:end]


def with_decimal_points(text: str) -> str:
    """`21,5` as `21.5`. Every character keeps its place."""
    return _DECIMAL_COMMA.sub(".", text)


def without_thin_gaps(text: str) -> str:
    """`1’234` as `1234`."""
    return _THIN_GAP.sub("", text)


def without_grouping_spaces(text: str) -> str:
    """`1 234` as `1234`, though it may have been two numbers."""
    return _SPACE_GROUPED.sub(lambda found: found[0].replace(" ", ""), text)


def without_magnitudes(text: str) -> str:
    """`1,2 Mio` as `1200000`."""
    return _IN_PROSE.sub(
        lambda hit: f"{_number(hit, *hit.span()).value:f}" if hit["unit"] else hit[0], text
    )


def without_list_numbers(text: str) -> str:
    return _LIST_NUMBER.sub("", text)


def _values(found: re.Match[str]) -> list[Decimal]:
    """The digits as one number, the likelier reading first."""
    groups = re.findall("[0-9]+", found["grouped"] or found["plain"])
    values = [Decimal(f"{''.join(groups)}.{found['fraction'] or 0}")]
    if found["gap"] in (".", ",") and len(groups) == 2 and not found["fraction"]:
        values.append(Decimal(".".join(groups)))
    return values


def _number(found: re.Match[str], start: int, end: int) -> Number:
    values = _values(found)
    if found["gap"] not in (None, ".", ",") or _DATE_OR_TIME.fullmatch(found[0]):
        values += map(Decimal, re.findall("[0-9]+", found["grouped"] or found[0]))
    unit = (found["unit"] or "").lower()
    power = 9 if unit == "mrd" else 6 if unit.startswith("m") else 3 if unit else 0
    scaled = [Decimal(f"{value:f}e{power}") for value in values]
    precision = Decimal(f"1e{power - len(found['fraction'] or '')}")
    return Number(found[0], scaled[0], frozenset(values + scaled), start, end, precision)


def _split(run: str, commas_part: bool) -> list[str]:
    if readings(run) and not (commas_part and "," in run):
        return [run]
    separator = "," if "," in run else "."
    parts = [piece for part in run.split(separator) for piece in (separator, *_split(part, False))]
    return parts[1:]


def _has_word(text: str, word: str) -> bool:
    return re.search(rf"\b(?:{word})\b", text, re.IGNORECASE) is not None
