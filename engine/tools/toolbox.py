"""The functions on offer in a trial: under which names, and which tool answers each."""

import json
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from tauglich.engine.errors import suggest
from tauglich.engine.files.scalars import written as as_written
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.models.conversation import Function
from tauglich.engine.records import ToolDefinition
from tauglich.engine.tools.arguments import as_taken, is_only, properties
from tauglich.engine.tools.tool import Tool

NO_FUNCTION = "This trial offers no function. Give it `functions`, or name a `tool`."

_LONGEST_NAME = 64
# What every provider accepts.
_FIT_NAME = re.compile(rf"[A-Za-z_][A-Za-z0-9_-]{{0,{_LONGEST_NAME - 1}}}")


@dataclass(frozen=True)
class ReadyTool:
    """A tool under one variant, whose functions are known."""

    name: str
    tool: Tool
    functions: Sequence[Function]
    fingerprint: str
    instructions: str = ""  # For the system prompt.


class Offer(NamedTuple):
    owner: ReadyTool
    function: Function  # Under its real name.
    alias: str  # The name that the model sees.


class Toolbox:
    def __init__(
        self,
        tools: Sequence[ReadyTool],
        reserved: Collection[str] = (),
        beside: Sequence[ReadyTool] = (),
        reads_cells: bool = False,
    ) -> None:
        """A function with a `reserved` name is offered under another.

        `beside` are all the tools of an agent. Those that the trial does not name are its
        companions: they are on offer too, but neither the trial nor its fingerprint knows them.
        """
        own = {ready.name: ready for ready in tools}
        companions = [ready for ready in beside if ready.name not in own]
        self.tools = [*tools, *companions]  # The trial's own comes first.
        self.with_session = [r.tool for r in self.tools if type(r.tool).session is not Tool.session]
        self.companions = {ready.name: ready.fingerprint for ready in companions}
        # In the agent's order, which gives away nothing about the trial.
        in_order = list(({ready.name: ready for ready in beside} | own).values())
        offers = _offers(in_order, reserved)
        self.offers = [offer for offer in offers if offer.owner.name in own]
        self.functions = [replace(offer.function, name=offer.alias) for offer in offers]
        self.fingerprint = fingerprint([(tool.name, tool.fingerprint) for tool in tools])
        self._instructing = [ready for ready in in_order if ready.instructions]
        self.instructions = "\n\n".join(
            f"Instructions for the tool {ready.name}:\n{ready.instructions}"
            for ready in self._instructing
        )
        self._by_alias = {offer.alias: offer for offer in offers}
        self._own, self._reserved = tools, reserved
        self._reads_cells = reads_cells  # Its trial is a table's row, and has only text to give.
        self._beside: dict[tuple[tuple[str, str], ...], Toolbox] = {}

    def beside(self, tools: Sequence[ReadyTool]) -> "Toolbox":
        """With these in place of the companions that it has."""
        key = tuple((ready.name, ready.fingerprint) for ready in tools)
        if key not in self._beside:  # The rows of a table all ask.
            self._beside[key] = Toolbox(self._own, self._reserved, tools, self._reads_cells)
        return self._beside[key]

    @cached_property
    def function_definitions(self) -> dict[str, ToolDefinition]:
        """By the name that the model sees."""
        return {
            alias: as_stored(function, owner.name, "" if alias == function.name else alias)
            for owner, function, alias in self._by_alias.values()
        }

    @cached_property
    def instruction_definitions(self) -> list[ToolDefinition]:
        return [_definition(r.name, "", r.instructions, "", "") for r in self._instructing]

    @property
    def clashes(self) -> list[Offer]:
        """The functions that go by another name, since two tools have one of theirs."""
        offers = self._by_alias.values()
        uses = Counter(offer.function.name for offer in offers)
        return [offer for offer in offers if uses[offer.function.name] > 1]

    def called(self, name: str) -> Offer | None:
        """What a model means by that name. A description may have told it the real one."""
        if name in self._by_alias:
            return self._by_alias[name]
        real = [offer for offer in self._by_alias.values() if offer.function.name == name]
        return real[0] if len(real) == 1 else None

    def named(self, name: str | None) -> list[Offer]:
        """What a trial means by a function, a tool or `tool.function`. None means all."""
        if name is None:
            return self.offers
        found = [offer for offer in self.offers if offer.function.name == name] or [
            offer
            for offer in self.offers
            if name in (offer.owner.name, f"{offer.owner.name}.{offer.function.name}")
        ]
        if not found:
            known = {offer.function.name for offer in self.offers}
            raise ValueError(f"No tool or function {name!r} is on offer. {suggest(name, known)}")
        return found

    def split(self, written: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
        """Take `tool` out of a call's arguments, unless a function has an argument of that name."""
        arguments = dict(written)
        if any("tool" in properties(offer.function.parameters) for offer in self.offers):
            return None, arguments
        return arguments.pop("tool", None), arguments

    def resolve(self, written: Mapping[str, Any]) -> tuple[Offer, Any]:
        """The function and the arguments of a call that a trial spells out."""
        if written.keys() == {"tool", "arguments"}:
            name, arguments = written["tool"], written["arguments"]
        else:
            name, arguments = self.split(written)
        own = [offer for offer in self.offers if offer.owner is self.tools[0]]
        offers = (own or self.offers) if name is None else self.named(str(name))
        if not offers:
            raise ValueError(NO_FUNCTION)
        if len(offers) > 1:
            names = ", ".join(
                offer.function.name if name is None else f"{offer.owner.name}.{offer.function.name}"
                for offer in offers
            )
            raise ValueError(f"Say with `tool:` which function this calls: {names}.")
        function = offers[0].function
        return offers[0], _typed(self.from_cells(arguments, function), function)

    def from_cells(self, arguments: Any, function: Function) -> Any:
        """In a table's trial, the text `7.5` is a number wherever the function takes no text."""
        if not (self._reads_cells and isinstance(arguments, dict)):
            return arguments
        taken = as_taken(arguments, function.parameters)
        return {name: taken.get(name, value) for name, value in arguments.items()}


def as_stored(function: Function, tool: str = "", alias: str = "") -> ToolDefinition:
    schema = json.dumps(dict(function.parameters), ensure_ascii=False)
    return _definition(tool, function.name, str(function.description or ""), schema, alias)


def _definition(*fields: str) -> ToolDefinition:
    return ToolDefinition(fingerprint(*fields), *fields)


def _typed(arguments: Any, function: Function) -> Any:
    """An unquoted `4711` in a trial is text wherever the function takes only text."""
    if not isinstance(arguments, dict):
        return arguments
    known = properties(function.parameters)
    return {
        name: as_written(value)
        if isinstance(value, int | float) and is_only("string", known.get(name, {}))
        else value
        for name, value in arguments.items()
    }


def _offers(tools: Sequence[ReadyTool], reserved: Collection[str]) -> list[Offer]:
    pairs = [(tool, function) for tool in tools for function in tool.functions]
    uses = Counter(function.name for _, function in pairs) + Counter(reserved)
    fit = {name for name, count in uses.items() if count == 1 and _FIT_NAME.fullmatch(name)}
    taken, offers = set(fit), []
    for tool, function in pairs:
        alias = function.name
        if alias not in fit:
            alias = _alias(f"{tool.name}_{alias}" if uses[alias] > 1 else alias, taken)
            taken.add(alias)
        offers.append(Offer(tool, function, alias))
    return offers


def _alias(name: str, taken: set[str]) -> str:
    stem = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    stem = stem if _FIT_NAME.match(stem) else f"_{stem}"
    alias, number = stem[:_LONGEST_NAME], 1
    while alias in taken:
        number += 1
        alias = f"{stem[: _LONGEST_NAME - len(str(number)) - 1]}_{number}"
    return alias
