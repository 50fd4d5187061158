"""Asks a tool for its functions, applies a variant to them, and takes its fingerprint."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tauglich.engine.errors import InputError, suggest
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.models.conversation import Function
from tauglich.engine.tools.deadlines import describe, within
from tauglich.engine.tools.sources import Variant
from tauglich.engine.tools.tool import Tool


@dataclass(frozen=True)
class ReadyTool:
    """A tool under one variant, whose functions are known."""

    name: str
    tool: Tool
    functions: Sequence[Function]
    fingerprint: str


async def get_ready(name: str, tool: Tool, variant: Variant, files: Sequence[str]) -> ReadyTool:
    """Raises `InputError` for a tool that does not start, or offers nothing usable."""
    try:
        functions: list[Function] = list(await within(tool.timeout, tool.functions))
        names = [function.name for function in functions]
        functions = _described(name, functions, variant)
        offered = {f.name: [f.description, dict(f.parameters)] for f in functions}
        digest = fingerprint(offered, dict(variant.options), tool.identity(), *files)
    except InputError:
        raise
    except Exception as error:
        advice = "Check its code and its entry in tauglich.yaml."
        raise InputError(f"The tool {name} does not start: {describe(error)}. {advice}") from error
    if not names:
        raise InputError(f"The tool {name} offers no function. Give it one.")
    if len(set(names)) < len(names):
        raise InputError(f"The tool {name} has two functions of one name. Rename one.")
    for function in functions:
        if function.parameters.get("type") != "object":
            raise InputError(
                f"The parameters of {function.name} are no JSON Schema of an object. "
                'Write them like {"type": "object", "properties": {"title": {"type": "string"}}}.'
            )
    return ReadyTool(name, tool, functions, digest)


def _described(tool: str, functions: list[Function], variant: Variant) -> list[Function]:
    names = [function.name for function in functions]
    descriptions = dict(variant.descriptions)
    if variant.description is not None:
        if len(names) != 1:
            raise InputError(
                f"{tool} has several functions, so a variant cannot have one `description`. "
                f"Give `descriptions` by function: {', '.join(names)}."
            )
        descriptions[names[0]] = variant.description
    for name in descriptions:
        if name not in names:
            advice = suggest(name, names)
            raise InputError(f"A variant describes {name!r}, which {tool} does not have. {advice}")
    return [replace(f, description=descriptions.get(f.name, f.description)) for f in functions]
