"""Dates and times in English and German prose, rewritten as `2026-03-02` and `17:00`."""

import re

_MONTHS = (
    "jan(?:uary?)?|jänner",
    "feb(?:ruary?)?",
    "mar(?:ch)?|mär(?:z)?|maerz",
    "apr(?:il)?",
    "ma[yi]",
    "jun[ei]?",
    "jul[yi]?",
    "aug(?:ust)?",
    "sep(?:t(?:ember)?)?",
    "o[ck]t(?:ober)?",
    "nov(?:ember)?",
    "de[cz](?:ember)?",
)
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})\.?"
_DAY = r"(?P<day>[0-3]?[0-9])(?:\.|st|nd|rd|th)?"
_YEAR = r"(?P<year>[12][0-9]{3})(?![0-9])"
_DATES = (
    rf"(?<![0-9.])(?P<day>[0-3]?[0-9])\. ?(?P<month>[01]?[0-9])\. ?{_YEAR}",
    rf"(?<![0-9]){_YEAR}/(?P<month>[01]?[0-9])/(?P<day>[0-3]?[0-9])(?![0-9])",
    rf"(?<![0-9]){_DAY} ?(?:of )?{_MONTH},? {_YEAR}",
    rf"\b{_MONTH} {_DAY},? {_YEAR}",
)
_TIME = (
    r"(?<![0-9.,:])(?P<hour>[0-2]?[0-9])(?:[.:](?P<minute>[0-5][0-9]))? ?"
    # After a bare number, "am" is more often the German word.
    r"(?P<unit>uhr\b|o'clock|p\.m\.|pm\b|a\.m\.|(?<=:[0-9]{2} )am\b|(?<=[0-9])am\b)"
)
_DATE_THEN_TIME = r"(?<=[0-9]{4}-[0-9]{2}-[0-9]{2})(?:t|,? (?:at |um )?)(?=[0-9]{1,2}:[0-9]{2})"


def standard_dates(text: str) -> str:
    for pattern in _DATES:
        text = re.sub(pattern, _date, text, flags=re.IGNORECASE)
    text = re.sub(_TIME, _time, text, flags=re.IGNORECASE)
    return re.sub(_DATE_THEN_TIME, " ", text, flags=re.IGNORECASE)


def _date(found: re.Match[str]) -> str:
    month = found["month"]
    if not month.isdigit():
        named = (re.fullmatch(name, month, re.IGNORECASE) for name in _MONTHS)
        month = next(str(number) for number, hit in enumerate(named, 1) if hit)
    return f"{found['year']}-{month:0>2}-{found['day']:0>2}"


def _time(found: re.Match[str]) -> str:
    hour, half = int(found["hour"]), found["unit"][0].lower()
    if half in "ap" and hour <= 12:
        hour = hour % 12 + (12 if half == "p" else 0)
    return f"{hour:02}:{found['minute'] or '00'}"
