import pytest

from tauglich.engine.models.conversation import Function
from tauglich.engine.models.function_definitions import DefinitionError, read_functions

SCHEMA = {"type": "object", "properties": {"sku": {"type": "string"}}}
NAMED = {"name": "stock", "description": "Counts."}
CHAT = {"type": "function", "function": NAMED | {"parameters": SCHEMA}}
RESPONSES = NAMED | {"type": "function", "parameters": SCHEMA}
MCP = NAMED | {"inputSchema": SCHEMA, "outputSchema": {}}


@pytest.mark.parametrize(
    "written",
    [
        CHAT,
        [CHAT, CHAT],
        [{"type": "web_search"}, RESPONSES],
        [{"type": "namespace", "name": "shop", "tools": [RESPONSES]}],
        [NAMED | {"input_schema": SCHEMA}],
        {"model": "any", "tools": [CHAT]},
        {"jsonrpc": "2.0", "id": 1, "result": {"tools": [MCP]}},
    ],
)
def test_every_shape_gives_the_same_function(written):
    assert read_functions(written) == [Function("stock", "Counts.", SCHEMA)]


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ([CHAT, "stock"], "definition 2 is not an object"),
        ([{"type": "function", "function": {}}], "definition 1 has no `name`"),
        ([NAMED | {"input_schema": "object"}], "`input_schema` of definition 1 is not an object"),
    ],
)
def test_a_fault_names_the_definition(written, message):
    with pytest.raises(DefinitionError, match=message):
        read_functions(written)
