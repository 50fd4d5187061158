import socket

import pytest

from tauglich.engine import ToolError
from tauglich.engine.tools.arguments import validate

STOP = {"type": "object", "properties": {"at": {"type": "string"}}, "required": ["at"]}
SCHEMA = {
    "type": "object",
    "required": ["port", "days"],
    "$defs": {"Stop": STOP},
    "properties": {
        "port": {"type": "string", "pattern": r"^\p{L}+$"},
        "days": {"type": "integer", "minimum": 1, "default": 0},
        "unit": {"anyOf": [{"type": "string", "enum": ["m", "ft"]}, {"type": "null"}]},
        "hours": {"type": "array", "items": {"type": "integer", "maximum": 23}},
        "stop": {"anyOf": [{"$ref": "#/$defs/Stop"}, {"type": "null"}]},
        "id": {"anyOf": [{"type": "integer"}, {"type": "string"}]},
    },
}


@pytest.mark.parametrize("more", [{}, {"days": "7"}, {"days": None}, {"unit": None, "hours": [0]}])
def test_what_is_meant_right_passes(more):
    assert validate({"port": "Büsum", **more}, SCHEMA) is None


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"dys": 1}, "there is no argument 'dys'. Did you mean 'days'?"),
        ({"port": None}, "the argument port is required"),
        ({"port": 1}, "port must be of type string"),
        ({"port": "1"}, r"port must match ^\p{L}+$"),
        ({"unit": "km"}, "unit must be one of: m, ft, None"),
        ({"days": True}, "days must be of type integer"),
        ({"days": 0}, "days must be at least 1"),
        ({"hours": [1, "x"]}, "hours[1] must be of type integer"),
        ({"hours": [24]}, "hours[0] must be at most 23"),
        ({"stop": {}}, "the argument stop.at is required"),
        ({"stop": {"at": 1}}, "stop.at must be of type string"),
        ({"id": []}, "id must be of type integer or string"),
    ],
)
def test_a_violation_is_refused_in_short_words(more, message):
    with pytest.raises(ToolError) as caught:
        validate({"port": "Kiel", **more}, SCHEMA)
    assert str(caught.value) == message


@pytest.mark.parametrize("entry", [{"type": "str"}, {"minimum": "1"}, {"enum": "abc"}])
def test_a_faulty_schema_is_not_the_models_fault(entry):
    with pytest.raises(ValueError, match=r"schema is faulty at \$\.properties\.a"):
        validate({"a": 1}, {"properties": {"a": entry}})


def test_a_reference_is_never_fetched():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.json"
        with pytest.raises(Exception, match="Unresolvable"):
            validate({"a": 1}, {"properties": {"a": {"$ref": address}}})
        with pytest.raises(BlockingIOError):
            server.accept()
