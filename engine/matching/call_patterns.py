"""How a file names the calls that it means: by function, by arguments, or both."""

from typing import Annotated

from pydantic import BeforeValidator, WithJsonSchema

from tauglich.engine.matching.matchers import Match


def _as_calls(value: object) -> object:
    """A name alone is any call of that function. The long form is that of an example's calls."""
    if isinstance(value, str):
        value = {"tool": value, "arguments": {}}
    if isinstance(value, dict) and value.keys() == {"tool", "arguments"}:
        return {"tool": value["tool"], "arguments": {"has": value["arguments"]}}
    if value is not None and not isinstance(value, dict):
        raise ValueError("write a function's name, `{ARGUMENT: VALUE}`, or `{}` for any call")
    return value


Calls = Annotated[
    dict[str, Match], BeforeValidator(_as_calls), WithJsonSchema({"type": ["object", "string"]})
]
