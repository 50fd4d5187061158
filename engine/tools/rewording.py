"""Lays the descriptions from the configuration over those that a tool has."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from tauglich.engine.errors import FileError, Problem, suggest
from tauglich.engine.files.nodes import Location
from tauglich.engine.models.conversation import Function
from tauglich.engine.wording import INSTRUCTIONS, TextPlace, parameters_in, texts_of

if TYPE_CHECKING:
    from tauglich.engine.config.tools import Wording


class Described(NamedTuple):
    """All that a tool tells a model."""

    functions: Sequence[Function]
    instructions: str

    def texts(self) -> dict[TextPlace, str]:
        found = {
            place: text for function in self.functions for place, text in _texts(function).items()
        }
        return found | {INSTRUCTIONS: self.instructions}

    def with_texts(self, texts: Mapping[TextPlace, str]) -> "Described":
        functions = [_with_texts(function, texts) for function in self.functions]
        return Described(functions, texts.get(INSTRUCTIONS, self.instructions))


def key_of(place: TextPlace, has_one_description: bool) -> Location:
    """Where in a tool's entry or a variant the text for this place stands, or would stand."""
    if place.parameter:
        return "parameter_descriptions", *place
    if not place.function:
        return ("instructions",)
    return ("description",) if has_one_description else ("descriptions", place.function)


def texts_in(wording: "Wording", functions: Sequence[Function]) -> dict[TextPlace, str]:
    texts = {TextPlace(function): text for function, text in wording.descriptions.items()}
    if wording.description is not None and len(functions) == 1:
        texts[TextPlace(functions[0].name)] = wording.description
    for function, parameters in wording.parameter_descriptions.items():
        texts |= {TextPlace(function, name): text for name, text in parameters.items()}
    return texts | ({} if wording.instructions is None else {INSTRUCTIONS: wording.instructions})


def refuse_strays(
    wording: "Wording", functions: Sequence[Function], problem: Callable[[Location, str], Problem]
) -> None:
    """Raises `FileError` for each text that describes nothing."""
    by_name, problems = {function.name: function for function in functions}, []
    if wording.description is not None and len(functions) != 1:
        message = "The tool has several functions, so it cannot have one `description`."
        fix = f"Give `descriptions` by function: {', '.join(by_name)}."
        problems.append(problem(("description",), f"{message} {fix}"))
    for key in ("descriptions", "parameter_descriptions"):
        for name in (name for name in getattr(wording, key) if name not in by_name):
            message = f"The tool has no function {name!r}. {suggest(name, by_name)}"
            problems.append(problem((key, name), message))
    for function in functions:
        if described := wording.parameter_descriptions.get(function.name):
            known = {place.parameter for place in _texts(function)} - {""}
            for name in (name for name in described if name not in known):
                message = f"{function.name} has no parameter {name!r}. {suggest(name, known)}"
                problems.append(problem(("parameter_descriptions", function.name, name), message))
    if problems:
        raise FileError(problems)


def _texts(function: Function) -> dict[TextPlace, str]:
    return texts_of(function.name, function.description, dict(function.parameters))


def _with_texts(function: Function, texts: Mapping[TextPlace, str]) -> Function:
    schema = function.parameters
    if any(place.function == function.name and place.parameter for place in texts):
        schema = json.loads(json.dumps(dict(schema)))  # Two parameters may share one object.
        for name, part in parameters_in(schema):
            if (text := texts.get(TextPlace(function.name, name))) == "":
                part.pop("description", None)
            elif text is not None:
                part["description"] = text
    return Function(
        function.name, texts.get(TextPlace(function.name), function.description), schema
    )
