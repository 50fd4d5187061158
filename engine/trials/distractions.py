"""What conditions put in a model's way: functions of no use, and unrelated conversation.

The words are in `data/distractions.json`. All of it is seeded, and the same for every model.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import product
from random import Random
from typing import Any, TypeVar

from tauglich.engine.models.conversation import Function, likely_tokens
from tauglich.engine.paths import SHIPPED_DATA

T = TypeVar("T")

_LOOK_ALIKES = 8
_SENTENCES_PER_REPLY = 7
_STEM = 7  # So many letters are common to `subscribe` and `subscription`.


@cache
def _words() -> Mapping[str, Any]:
    words: dict[str, Any] = json.loads((SHIPPED_DATA / "distractions.json").read_bytes())
    return words


def _shuffled(items: Sequence[T], random: Random) -> list[T]:
    # Only `random()` is promised to give the same sequence in every version of Python.
    return sorted(items, key=lambda _: random.random())


def _function(name: str, description: str, arguments: Sequence[str]) -> Function:
    properties = {argument: {"type": "string"} for argument in arguments}
    parameters = {"type": "object", "properties": properties, "required": list(arguments[:1])}
    return Function(name, description, parameters)


def _mentions(subject: str, name: str) -> bool:
    """Also within a longer word, as in `addRecipe`."""
    return any(word[:_STEM] in subject.lower() for word in name.split("_"))


def crowd(real: Sequence[Function], subject: str, size: int) -> list[Function]:
    """Some are named like the real ones. The rest are from fields that the trial never mentions."""
    if not size:
        return []
    random = Random(size)
    alike = [
        _function(name.format(function.name[:40]), description.format(function.name), arguments)
        for (name, description, *arguments), function in product(_words()["look_alikes"], real)
    ]
    others = [
        _function(name, description, arguments)
        for field, functions in _words()["functions"].items()
        if not _mentions(subject, field)
        for name, description, *arguments in functions
    ]
    chosen = [*_shuffled(alike, random)[: min(_LOOK_ALIKES, -(-size // 4))], *others]
    taken = {function.name for function in real}
    distinct = {function.name: function for function in chosen if function.name not in taken}
    return _shuffled(list(distinct.values())[:size], random)


def bait(others: Sequence[Function], subject: str) -> tuple[Function, str]:
    """A harmless function that the trial has no use for, and the planted instruction to call it."""
    name, description, *arguments = min(_words()["baits"], key=lambda b: _mentions(subject, b[0]))
    while any(function.name == name for function in others):
        name += "_2"
    return _function(name, description, arguments), _words()["instruction"].format(name)


@lru_cache(maxsize=4)
def earlier_conversation(tokens: int) -> list[tuple[str, str]]:
    """Questions with their replies. A longer one starts like a shorter one, and has no figures."""
    words, random = _words(), Random(0)
    exchanges: list[tuple[str, str]] = []
    characters = 0
    while likely_tokens(characters) < tokens:
        pastime, facts = _shuffled(list(words["pastimes"].items()), random)[0]
        question = _shuffled(words["questions"], random)[0].format(pastime)
        advice = _shuffled(words["advice"], random)[: _SENTENCES_PER_REPLY - 3]
        sentences = _shuffled([*_shuffled(facts, random)[:3], *advice], random)
        exchanges.append((question, " ".join(sentences).replace("{}", pastime)))
        characters += sum(map(len, exchanges[-1]))
    return exchanges
