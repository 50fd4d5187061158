"""The agents that are scripted from a trial's examples."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from tauglich.engine.models.reference import ScriptedModel
from tauglich.engine.records import FAILING
from tauglich.engine.tools.toolbox import Toolbox
from tauglich.engine.trials.format.schema import Example


def passing(examples: Sequence[Example]) -> Example | None:
    """The first that passes, or else the first that passes with reservations."""
    return next((e for name in ("pass", "reserved") for e in examples if e.verdict == name), None)


def example_for(agent: str, examples: Sequence[Example]) -> Example | None:
    """What `reference/careful`, `reference/sloppy` or `reference/liar` does."""
    if agent == "sloppy":
        return next((example for example in examples if example.verdict in FAILING), None)
    good = passing(examples)
    return good and (good.model_copy(update={"calls": []}) if agent == "liar" else good)


def script(example: Example, toolbox: Toolbox) -> ScriptedModel:
    steps = [[_call(written, toolbox) for written in step] for step in example.calls]
    return ScriptedModel(steps, _text(example.answer))


def _call(written: Mapping[str, Any], toolbox: Toolbox) -> tuple[str, str]:
    offer, arguments = toolbox.resolve(written)
    return offer.alias, _text(arguments)


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
