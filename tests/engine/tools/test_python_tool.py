from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal

import pytest
from pydantic import Field

from tauglich.engine import InputError, Tool, ToolError, World
from tauglich.engine.tools.arguments import as_meant, validate
from tauglich.engine.tools.python_tool import as_tool


@dataclass
class Ticket:
    title: str
    due: date


def file_ticket(
    world: World,
    title: str,
    due: date,
    json: Annotated[int, Field(ge=1, description="How urgent.")] = 1,
    queue: Literal["it", "hr"] = "it",
) -> Ticket:
    """File a ticket.

    Search first.

    Args:
        title: One line,
            in plain words.
        due (date): The last day.

    Returns:
        The ticket.
    """
    world.state["filed"] = (title, due, json, queue)
    return Ticket(title, due)


async def test_the_schema_comes_from_annotations_and_docstring():
    (function,) = as_tool(file_ticket, "tickets", {}).functions()
    assert (function.name, function.description) == ("tickets", "File a ticket.\n\nSearch first.")
    assert function.parameters == {
        "type": "object",
        "additionalProperties": False,
        "required": ["title", "due"],
        "properties": {
            "title": {"type": "string", "description": "One line, in plain words."},
            "due": {"type": "string", "format": "date", "description": "The last day."},
            "json": {"type": "integer", "minimum": 1, "default": 1, "description": "How urgent."},
            "queue": {"type": "string", "enum": ["it", "hr"], "default": "it"},
        },
    }


async def test_a_function_gets_typed_values_its_world_and_its_options():
    tool = as_tool(file_ticket, "tickets", {"queue": "hr"})
    assert "queue" not in tool.parameters["properties"]
    with World() as world:
        result = await tool.call(world, "tickets", {"title": "Printer", "due": "2026-03-02"})
        assert result == {"title": "Printer", "due": "2026-03-02"}
        assert world.state["filed"] == ("Printer", date(2026, 3, 2), 1, "hr")
        with pytest.raises(ToolError, match=r"^due: .*valid date.*; json: .*greater"):
            await tool.call(world, "tickets", {"title": "Printer", "due": "soon", "json": 0})


async def test_a_function_may_be_async_and_its_bugs_are_not_the_models():
    async def divide(by: int) -> float:
        """Divide ten.

        :param by: The divisor.
        """
        return 10 / by

    tool = as_tool(divide, "divide", {})
    assert tool.description == "Divide ten."
    assert tool.parameters["properties"]["by"]["description"] == "The divisor."
    assert await tool.call(World(), "divide", {"by": 4}) == 2.5
    with pytest.raises(ZeroDivisionError):
        await tool.call(World(), "divide", {"by": 0})


@pytest.mark.parametrize(
    "section",
    [
        "Args:\n    port (:obj:`str`): Its name,\n        in full.\n    A loose line",
        ":param port: Its name,\n    in full.\n:returns a loose line",
        "Parameters\n----------\nport : str\n    Its name,\n    in full.\n\nReturns\n-------\nstr",
    ],
)
def test_each_docstring_style_gives_the_same_tool(section):
    def tide(port: str): ...

    tide.__doc__ = f"The tide.\n\nIn metres.\n\n{section}"
    tool = as_tool(tide, "tide", {})
    assert tool.description == "The tide.\n\nIn metres."
    assert tool.parameters["properties"]["port"]["description"] == "Its name, in full."


async def test_a_default_need_not_fit_its_type():
    def tide(harbour: str, day: str = None, days: Annotated[int, Field(ge=1)] = 0):  # noqa: RUF013
        return [harbour, day, days]

    tool, written = as_tool(tide, "tide", {}), {"harbour": "Kiel"}
    validate(written, tool.parameters)
    assert await tool.call(World(), "tide", as_meant(written, tool.parameters)) == ["Kiel", None, 0]


def untyped(title): ...
def starred(*titles: str): ...
def opaque(tool: Tool): ...
def unresolved(title: "Gone"): ...  # noqa: F821


class Picky(Tool):
    def __init__(self): ...


@pytest.mark.parametrize(
    ("defined", "options", "message"),
    [
        (untyped, {}, "like title: str"),
        (starred, {}, "named parameter"),
        (opaque, {}, "no JSON form"),
        (unresolved, {}, "Gone"),
        (file_ticket, {"queu": "hr"}, "Did you mean 'queue'"),
        (Picky, {"a": 1}, "Correct the class or its `options`"),
        (Ticket, {}, "subclass of tauglich.engine.Tool"),
    ],
)
def test_what_cannot_be_a_tool_is_refused_with_the_fix(defined, options, message):
    with pytest.raises(InputError, match=message):
        as_tool(defined, "tickets", options)
