"""What the SDKs say of a failed call, beyond the servers that the tests start."""

import pytest

from tauglich.engine.tools.mcp.failures import Failure, is_crash

CRASHES = [
    Failure("Error executing tool close"),
    Failure("Error executing tool outer: Error executing tool inner"),
    Failure("Error executing tool close: 'the bug'"),
    Failure("Error calling tool 'close': 'the bug'"),
    Failure("Error calling tool 'close'"),
    Failure("Error calling tool 'close': 1 validation error for Row\nid\n  Field required"),
    Failure("Cannot read properties of undefined (reading 'bug')"),
    Failure("Error: rows.map is not a function"),
    Failure("'NoneType' object has no attribute 'title'"),
    Failure("Output validation error: 'id' is a required property"),
    Failure("MCP error -32602: Output validation error: Tool close has an output schema"),
    Failure("MCP error -32603: the pool is closed"),
    Failure("the pool is closed", -32603),
    Failure("the pool is closed", 0),
]
REFUSALS = [
    Failure("there is no such ticket"),
    Failure("'Bob' is not defined as an assignee"),
    Failure("Error executing tool close: 1 validation error for closeArguments\nticket"),
    Failure("Error calling tool 'close': 1 validation error for call[close]\nticket"),
    Failure("Input validation error: 'ticket' is a required property"),
    Failure("MCP error -32602: Input validation error: Invalid arguments for tool close"),
    Failure("ticket must be positive", -32602),
    Failure("there is no such ticket", 404),
]


@pytest.mark.parametrize("hides_crashes", [False, True])
def test_crashes_are_told_from_refusals(hides_crashes):
    found = [each for each in CRASHES + REFUSALS if is_crash(each, hides_crashes=hides_crashes)]
    assert found == CRASHES


def test_a_raised_message_is_a_refusal_only_where_the_sdk_would_have_hidden_a_crash():
    raised = Failure("Error executing tool close: that ticket is locked")
    assert is_crash(raised, hides_crashes=False)
    assert not is_crash(raised, hides_crashes=True)
