"""What stands in for a transcript's tool: its functions, and the results that they gave."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

from tauglich.engine.models.conversation import Function
from tauglich.engine.project.wrong_values import is_prose
from tauglich.engine.secrets import MASK
from tauglich.engine.tools.arguments import validate
from tauglich.engine.tools.tool import ToolError
from tauglich.engine.transcripts.conversation import Call, Conversation
from tauglich.engine.trials.format.schema import TO_FILL_IN

_TYPES = {bool: "boolean", int: "number", float: "number", str: "string", list: "array"}
_LONGEST_KEY = 80


def functions_of(conversation: Conversation, unknown: Collection[str | None]) -> list[Function]:
    """Those that it defines, and for the rest what their calls show."""
    defined = {function.name: function for function in conversation.functions or ()}
    seen: dict[str, dict[str, set[str]]] = {}
    for call in conversation.calls:
        if call.function not in (*defined, *unknown, ""):
            arguments = seen.setdefault(call.function, {})
            for name, value in call.arguments.items():
                kind = "null" if value is None else _TYPES.get(type(value), "object")
                arguments.setdefault(name, set()).add(kind)
    return [*defined.values(), *(_guessed(name, own) for name, own in seen.items())]


def _guessed(name: str, arguments: dict[str, set[str]]) -> Function:
    fields = {
        argument: {"type": min(kinds) if len(kinds) == 1 else sorted(kinds)}
        for argument, kinds in arguments.items()
    }
    return Function(name, "", {"type": "object", "properties": fields})


def pattern_of(call: Call, *, to_the_word: bool = False) -> Any:
    """It takes the same call in other words, but not with another id."""

    def is_key(value: object) -> bool:
        if not isinstance(value, str):
            return isinstance(value, int | float) or (to_the_word and isinstance(value, list))
        is_short = not is_prose(value) and len(value) <= _LONGEST_KEY
        return MASK not in value and (is_short or to_the_word)

    return named(call.function, {k: v for k, v in call.arguments.items() if is_key(v)})


def named(function: str, arguments: dict[str, Any]) -> Any:
    return {"tool": function, "arguments": arguments} if arguments else function


def results_of(calls: Sequence[Call], functions: Sequence[Function]) -> list[dict[str, Any]]:
    """For `setup.results`. The last answer to a call also holds for any further one."""
    schemas = {function.name: function.parameters for function in functions}
    entries: list[dict[str, Any]] = []
    for call in (call for call in calls if call.function in schemas):
        with suppress(ToolError):  # A call that breaks its schema is refused for that.
            validate(call.arguments, schemas[call.function])
            text = f"{TO_FILL_IN}: its result" if call.result is None else call.result
            answer = {"error": text or "failed"} if call.ok is False else {"result": text}
            entries.append({"call": pattern_of(call), **answer})
    kept = []
    for index, entry in enumerate(entries):
        later = [other for other in entries[index + 1 :] if other["call"] == entry["call"]]
        if any(other != entry for other in later):
            kept.append(entry | {"times": 1})
        elif not later:
            kept.append(entry)
    # The first that fits answers, so one that asks for less must come later.
    return sorted(
        kept, key=lambda e: 0 if isinstance(e["call"], str) else -len(e["call"]["arguments"])
    )
