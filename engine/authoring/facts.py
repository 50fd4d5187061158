"""Tells the values that a trial may demand from the wording that a model is free to choose."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from tauglich.engine.matching.matchers import Matcher, as_text
from tauglich.engine.matching.numbers import without_list_numbers
from tauglich.engine.matching.pairs import unpaired
from tauglich.engine.matching.text import mentions
from tauglich.engine.project.wrong_values import (
    MAX_VALUES,
    holds,
    is_prose,
    leaves,
    values_in,
    with_value,
)

_WORD = re.compile(r"[^\W\d_]{3,}")
# A capital letter within a sentence.
_NAME = re.compile(r"(?<=[\w,:] )[^\W\d_a-zß-öø-ÿ][^\W\d_]+")
_QUOTED = re.compile(r"""(?<!\w)["'“„‘`]([^"'“”„‘’`\n]{2,80})["'”“’`](?!\w)""")
_LONGEST = 80


def copied(arguments: Any, task: str, results: str) -> list[str]:
    """What a call took from the task or from a result."""
    source, found = f"{task}\n{results}", []
    names = {name for name in _NAME.findall(task) if name[0].isupper()}
    names |= set(_QUOTED.findall(task))
    for _, value in leaves(arguments):
        text = "" if isinstance(value, bool) else as_text(value).strip()
        if text and is_given(text, source) and (not is_prose(text) or len(text) <= _LONGEST):
            own = [v for v in values_in(text, names) if is_given(v, source)]
            found += own if own and is_prose(text) and text not in names else [text]
        elif text:
            own = [v for v in values_in(text, names) if is_given(v, source)]
            shared = [word for word in _WORD.findall(text) if is_given(word, task)]
            found += own or sorted(shared, key=len)[-1:] * is_prose(text)
    return distinct(found)


def found_out(answer: str, task: str, returned: Iterable[str], results: str) -> list[str]:
    """What an answer took from the results, and the task does not say."""
    answer = without_list_numbers(answer)
    names = {name for name in _NAME.findall(answer) if name[0].isupper()} | set(returned)
    values = [value for value in values_in(answer, names) if not is_given(value, task)]
    return distinct(value for value in values if is_given(value, results))


def derived(answer: str, task: str) -> list[str]:
    """Its one figure, such as a count, if it has just one that the task does not give."""
    values = [v for v in values_in(without_list_numbers(answer), ()) if not is_given(v, task)]
    return values if len(values) == 1 else []


def is_given(value: str, source: str) -> bool:
    if value[:1].isdigit():
        return mentions(source, value, in_data=True)
    return holds(source.casefold(), value.casefold())


def distinct(values: Iterable[str]) -> list[str]:
    return list({value.casefold(): value for value in values}.values())[:MAX_VALUES]


def paired(values: Sequence[str], text: str, source: str) -> dict[str, str]:
    """Each figure under the word that stands next to it in the source, if the text has it so."""
    figures = [value for value in values if value[:1].isdigit()]
    options = []
    for side in (0, 1):  # "bolts: 575", or "575 bolts".
        pairs = {_label(figure, source, text, side): figure for figure in figures}
        matchers = {label: Matcher.model_construct(equals=v) for label, v in pairs.items()}
        if len(pairs) == len(figures) > 1 and "" not in pairs and not unpaired(matchers, text):
            options.append(pairs)
    return max(options, key=lambda pairs: min(map(len, pairs)), default={})


def _label(figure: str, source: str, text: str, side: int) -> str:
    line = next((line for line in source.splitlines() if holds(line, figure)), "")
    parts = [*with_value(line, figure, "\n").split("\n"), ""]
    words = _WORD.findall(parts[1]) if side else _WORD.findall(parts[0])[::-1]
    said = [word.casefold() for word in _WORD.findall(text)]
    return next((word for word in words[:3] if said.count(word.casefold()) == 1), "")


def as_written(values: Sequence[str]) -> Any:
    """One stands without its list, and a whole number without quotes."""
    shown = [int(v) if re.fullmatch(r"[1-9][0-9]{0,14}|0", v) else v for v in values]
    return shown[0] if len(shown) == 1 else shown
