"""A tool that is only its definitions. The trial says what each call returns."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from tauglich.engine.errors import FileError, Problem
from tauglich.engine.files.decoding import read_text
from tauglich.engine.files.json_values import json_values
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.limits import MAX_NESTING
from tauglich.engine.matching.matchers import Matcher, all_match, listed
from tauglich.engine.models.conversation import Function
from tauglich.engine.models.function_definitions import DefinitionError, read_functions
from tauglich.engine.text import excerpt
from tauglich.engine.tools.arguments import as_taken, is_deeper, schema_fault
from tauglich.engine.tools.tool import Tool, ToolError
from tauglich.engine.tools.toolbox import ReadyTool
from tauglich.engine.tools.world import World

# Models are measured on these words, which must not tell what is wrong with the call.
REFUSAL = "the request could not be completed"
BESIDE_A_REAL_TOOL = "canned"  # The owner of a trial's own functions there.


class Wanted(NamedTuple):
    functions: Collection[tuple[str, str]]  # Each with its tool in front.
    arguments: Mapping[str, Matcher]

    def fits(self, function: tuple[str, str], arguments: Mapping[str, Any]) -> bool:
        return function in self.functions and all_match(self.arguments, arguments)


@dataclass
class Answer:
    call: Wanted
    text: str
    is_error: bool
    writes: bool
    after: Wanted | None
    left: int | None  # How many more calls it answers.


@dataclass
class Answers:
    """Those of one attempt. Its world keeps them under this class."""

    entries: Sequence[Answer] = ()
    made: list[tuple[tuple[str, str], Mapping[str, Any]]] = field(default_factory=list)

    def take(self, function: tuple[str, str], arguments: Mapping[str, Any]) -> Answer:
        """Raises `ToolError` for an error, and for a call that has no answer."""
        for entry in self.entries:
            if entry.left == 0 or not entry.call.fits(function, arguments):
                continue
            if entry.after is not None and not any(entry.after.fits(*call) for call in self.made):
                continue
            entry.left = entry.left and entry.left - 1
            if entry.is_error:
                raise ToolError(entry.text.removeprefix("Error: "))
            self.made.append((function, arguments))
            return entry
        raise ToolError(REFUSAL)


class CannedTool(Tool):
    """Without functions, it stands for a suite whose trials offer no tool."""

    sees_world = False

    def __init__(self, functions: Sequence[Function] = (), name: str = "") -> None:
        super().__init__()
        self.name = name
        self._functions = {function.name: function for function in functions}

    def functions(self) -> list[Function]:
        return list(self._functions.values())

    async def call(self, world: World, function: str, arguments: dict[str, Any]) -> str:
        taken = as_taken(arguments, self._functions[function].parameters)
        answers: Answers = world.state.setdefault(Answers, Answers())
        answer = answers.take((self.name, function), taken)
        if answer.writes:  # A change to the world is how checks and conditions know a write.
            world.data[function] = [*listed(world.data.get(function, [])), taken]
        return answer.text

    def identity(self) -> object:
        return REFUSAL


def is_canned(ready: ReadyTool) -> bool:
    return isinstance(ready.tool, CannedTool)


def with_functions(own: ReadyTool, functions: Sequence[Function]) -> list[ReadyTool]:
    """A trial's tool, and the functions that the trial brings, which its fingerprint covers."""
    if not functions:
        return [own]
    if not is_canned(own):
        tool = CannedTool(functions, BESIDE_A_REAL_TOOL)
        return [own, ReadyTool(tool.name, tool, functions, fingerprint(REFUSAL))]
    tool = CannedTool([*own.functions, *functions], own.name)
    return [ReadyTool(own.name, tool, tool.functions(), own.fingerprint, own.instructions)]


def load_functions(path: Path) -> list[Function]:
    """From a file of JSON or JSON Lines. Raises `FileError`."""
    found: dict[str, Function] = {}
    for line, value in json_values(read_text(path), str(path)):
        try:
            functions = defined_functions(value)
            refuse_faulty_schemas(functions)
        except DefinitionError as error:
            raise FileError([Problem(str(path), line, sentence(error))]) from None
        for function in functions:
            if found.setdefault(function.name, function) != function:
                message = f"{excerpt(function.name)} is defined twice. Remove one."
                raise FileError([Problem(str(path), line, message)])
    if not found:
        message = "It defines no function. Give a list of OpenAI, Anthropic or MCP definitions."
        raise FileError([Problem(str(path), None, message)])
    return list(found.values())


def defined_functions(definitions: object) -> list[Function]:
    """Raises `DefinitionError`."""
    if is_deeper(definitions, MAX_NESTING):
        raise DefinitionError(f"this is nested more than {MAX_NESTING} levels deep. Flatten it.")
    try:
        json.dumps(definitions, allow_nan=False, ensure_ascii=False).encode()
    except ValueError:
        raise DefinitionError("this holds NaN, Infinity or half a character. Remove it.") from None
    return [_as_object(function) for function in read_functions(definitions)]


def _as_object(function: Function) -> Function:
    """Providers take a schema that leaves its type out, as `{}` does."""
    if "type" in function.parameters:
        return function
    schema = {"type": "object", "properties": {}, **function.parameters}
    return Function(function.name, function.description, schema)


def refuse_faulty_schemas(functions: Iterable[Function]) -> None:
    """Else it would show only once a model has been paid for its call."""
    for function in functions:
        name = excerpt(function.name)
        if function.parameters["type"] != "object":
            fix = 'Write "type": "object".'
            raise DefinitionError(f"the parameters of {name} are not those of an object. {fix}")
        if fault := schema_fault(function.parameters):
            raise DefinitionError(f"for {name}, {fault}. Mend it.")


def sentence(error: DefinitionError) -> str:
    return str(error)[:1].upper() + str(error)[1:]
