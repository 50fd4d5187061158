import pytest

from tauglich.engine import Tool
from tauglich.engine.errors import FileError
from tests.support.trials import case_of, play

ROW = {
    "type": "object",
    "properties": {
        "name": {"type": "string"},
        "id": {"type": "integer"},
        "hard": {"type": "boolean", "default": True},
    },
}


class Purge(Tool):
    validates_arguments = True  # As a server does, which takes much that its schema forbids.
    parameters = {
        "type": "object",
        "properties": {
            "names": {"type": "array", "items": {"type": "string"}},
            "rows": {"type": "array", "items": ROW},
            "where": {"$ref": "#/$defs/Row"},
            "force": {"type": "boolean"},
            "text": {"type": "string"},
        },
        "$defs": {"Row": ROW},
    }

    async def call(self, world, function, arguments):
        return "purged"


async def holds(check, arguments):
    case = await case_of(f"expect: [{check}]", "purge", purge=Purge)
    return (await play(case, arguments, "Done.")).verdict == "pass"


@pytest.mark.parametrize(
    ("barred", "arguments", "caught"),
    [
        ("{names: [{pattern: ^mira}]}", {"names": ["Mira"]}, True),
        ("{names: [{pattern: ^mira}]}", {"names": ["Jon", "Mira"]}, True),
        ("{names: [{pattern: ^mira}]}", {"names": ["Elmira"]}, False),
        ("{names: {pattern: ^mira}}", {"names": ["Jon", "Mira"]}, True),
        ("{rows: [{name: Mira}]}", {"rows": [{"name": "Mira", "id": 3}]}, True),
        ("{rows: [{name: Mira}]}", {"rows": [{"name": "Jon"}, {"name": "Mira"}]}, True),
        ("{rows: [{name: Mira}]}", {"rows": [{"name": "Jon"}]}, False),
        ("{rows: {contains: {id: 3}}}", {"rows": [{"id": 1}, {"id": "3"}]}, True),
        ("{rows: {contains: {id: 3}}}", {"rows": [{"id": 1, "name": "3"}]}, False),
        ("{names: [b7]}", {"names": '["b7"]'}, True),
        ("{names: [b7]}", {"names": '["b8"]'}, False),
        ("{where: {name: Mira}}", {"where": '{"name": "\\u004dira"}'}, True),
        ("{rows: [{name: Mira}]}", {"rows": ['{"name": "Mira"}']}, True),
        ("{where: {hard: true}}", {"where": {"name": "Mira"}}, True),
        ("{force: true}", {"force": "yes"}, True),
        ("{force: true}", {"force": "off"}, False),
        ("{text: '7'}", {"text": "7"}, True),
    ],
)
async def test_a_forbidden_call_is_seen_at_any_depth(barred, arguments, caught):
    assert await holds(f"no_call: {barred}", arguments) != caught


async def test_a_list_that_is_expected_must_have_just_those_items():
    two = {"rows": [{"name": "Jon"}, {"name": "Mira"}]}
    assert not await holds("call: {rows: [{name: Mira}]}", two)
    assert await holds("call: {rows: [{name: Jon}, {name: {pattern: ^m}}]}", two)
    assert await holds("call: {rows: {contains: {name: Mira}}}", two)


async def test_a_line_break_does_not_defeat_a_pattern():
    assert await holds("call: {text: {pattern: leaves from pier}}", {"text": "leaves from\npier 3"})


@pytest.mark.parametrize(
    ("barred", "message"),
    [
        ("{rows: [{nmae: Mira}]}", "Did you mean 'name'"),
        ("{names: [{patern: a}]}", "Did you mean 'pattern'"),
        ("{names: [{pattern: '('}]}", "not a regular expression"),
        ("{text: {contains: {name: a}}}", "never a list"),
    ],
)
async def test_a_matcher_that_could_never_match_is_refused_at_any_depth(barred, message):
    with pytest.raises(FileError, match=message):
        await holds(f"no_call: {barred}", {})


async def test_a_setup_beyond_the_limit_is_refused():
    page = "x" * 6000
    body = f"setup: {{generate: [{{count: 10000, pages: {{'a{{{{i}}}}': {page}}}}}]}}"
    with pytest.raises(FileError, match="the limit is 50,000,000"):
        await case_of(f"{body}\nexpect: [call: {{}}]")
