"""`tool_search` and `get_usage`. A trial's `setup.data.usage` is what `get_usage` reports."""

from typing import Any

from tauglich.engine import Function, Tool, ToolError, World

_GET_USAGE = Function(
    "get_usage",
    "Report the plan and how much of each usage window is used.",
    {"type": "object", "properties": {}},
)
_TOOL_SEARCH = Function(
    "tool_search",
    "Find a tool by keyword.",
    {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]},
)


class Usage(Tool):
    """In a world without `usage`, `get_usage` is offered but cannot be found."""

    name = "usage"

    def functions(self) -> list[Function]:
        return [_TOOL_SEARCH, _GET_USAGE]

    async def call(self, world: World, function: str, arguments: dict[str, Any]) -> object:
        usage = world.data.get("usage")
        if usage is None:
            if function == _TOOL_SEARCH.name:
                return "No matching tool found."
            raise ToolError("no matching tool found")
        if function == _TOOL_SEARCH.name:
            # Whatever the query: a search in vain would excuse a reader that never looked for it.
            return f"There is one tool. {_GET_USAGE.name}: {_GET_USAGE.description}"
        return usage
