"""A user's typed function as a tool."""

import inspect
import json
import re
import typing
from collections.abc import Callable, Mapping
from typing import Any

from docstring_parser import google, numpydoc, rest
from pydantic import BaseModel, ConfigDict, Field, PydanticUserError, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import to_jsonable_python

from tauglich.engine.errors import InputError, suggest
from tauglich.engine.tools.arguments import as_meant
from tauglich.engine.tools.deadlines import describe, within
from tauglich.engine.tools.tool import Tool, ToolError, source_text
from tauglich.engine.tools.world import World

_SECTION = re.compile(r"^(?:Args|Arguments|Parameters|Returns|Raises):$|^:\w+.*:", re.MULTILINE)
# `name (type): text` or `:param name: text`, with the lines that continue it.
_ENTRY = re.compile(r"^( +|(?=:))((?::param )?\w+)(?: \(.*?\))?(: .*(?:\n\1 +\S.*)*)", re.MULTILINE)
_BY_NAME = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)


class FunctionTool(Tool):
    """The model fills in every parameter but the one of type `World` and those set as options."""

    def __init__(self, function: Callable[..., Any], name: str, options: Mapping[str, Any]) -> None:
        super().__init__()
        self.options = dict(options)
        self.name = name
        self.function = function
        self.description, described = _documented(inspect.getdoc(function) or "")
        parameters = _typed_parameters(function)
        for option in options.keys() - parameters.keys():
            raise InputError(f"it has no parameter {option!r}. {suggest(option, parameters)}")
        self._worlds = [name for name, known in parameters.items() if known.annotation is World]
        self.sees_world = bool(self._worlds)
        self._asked = [name for name in parameters if name not in (*self._worlds, *options)]
        try:
            self._model = _arguments_model([parameters[name] for name in self._asked], described)
            self.parameters = self._model.model_json_schema(schema_generator=_WithoutTitles)
        except PydanticUserError:
            raise InputError(
                "a parameter's type has no JSON form. "
                "Use str, int, float, bool, Literal, lists, dicts, dataclasses or pydantic models."
            ) from None
        self.parameters.pop("title", None)

    async def call(self, world: World, function: str, arguments: dict[str, Any]) -> object:
        values = self._typed(arguments)
        keywords = dict(zip(self._asked, dict(values).values(), strict=True))
        keywords |= self.options | dict.fromkeys(self._worlds, world)
        result = await within(None, lambda: self.function(**keywords))
        return to_jsonable_python(result)

    def _typed(self, arguments: dict[str, Any]) -> BaseModel:
        try:
            return self._model.model_validate_json(json.dumps(arguments))
        except ValidationError as error:
            found = error.errors()
        # The function's own default need not fit its type, as in `day: str = None`.
        faulty = {fault["loc"][0] for fault in found if fault["loc"]}
        for name, default in as_meant({}, self.parameters).items():
            if name in faulty and name in arguments and arguments[name] == default:
                return self._typed({key: arguments[key] for key in arguments if key != name})
        raise ToolError("; ".join(f"{'.'.join(map(str, f['loc']))}: {f['msg']}" for f in found[:5]))

    def identity(self) -> object:
        return [self.function.__qualname__, source_text(inspect.unwrap(self.function))]


class _WithoutTitles(GenerateJsonSchema):
    """A title only repeats the name, and every token of a schema is paid for in every step."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def _typed_parameters(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    try:
        hints = typing.get_type_hints(function, include_extras=True)
    except Exception as error:
        raise InputError(f"its annotations cannot be read: {describe(error)}.") from None
    parameters = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind not in _BY_NAME or name not in hints:
            typed = "world: World" if name == "world" else f"{name}: str"
            raise InputError(f"make `{parameter}` a named parameter with a type, like {typed}.")
        parameters[name] = parameter.replace(annotation=hints[name])
    return parameters


def _arguments_model(
    parameters: list[inspect.Parameter], described: dict[str, str]
) -> type[BaseModel]:
    fields: dict[str, Any] = {}
    # Numbered fields with aliases, since a parameter may be called `schema`, `json` or `_id`.
    for number, parameter in enumerate(parameters):
        details: dict[str, Any] = {"alias": parameter.name}
        if description := described.get(parameter.name):
            details["description"] = description
        annotated = typing.Annotated[parameter.annotation, Field(**details)]  # type: ignore[name-defined]
        default = ... if parameter.default is parameter.empty else parameter.default
        fields[f"field_{number}"] = (annotated, default)
    return create_model("Arguments", __config__=ConfigDict(extra="forbid"), **fields)


def _documented(docstring: str) -> tuple[str, dict[str, str]]:
    """The description and each parameter's. Both are part of the tool's fingerprint."""
    numpy = numpydoc.parse(docstring)
    if numpy.params or numpy.returns:
        description, entries = numpy.description or "", numpy.params
    else:
        # The library would reflow the description, and refuses a whole docstring for one loose
        # line. So the description is cut out as written, and entries are parsed one by one.
        description, entries = _SECTION.split(docstring)[0], []
        for indent, name, text in _ENTRY.findall(docstring):
            parsed = (
                google.parse(f"\nArgs:\n{indent}{name}{text}")
                if indent
                else rest.parse(name + text)
            )
            entries += parsed.params
    return description.strip(), {
        name.strip(): " ".join((entry.description or "").split())
        for entry in reversed(entries)
        for name in entry.arg_name.split(",")
    }
