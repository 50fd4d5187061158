"""Each provider gets a schema that it takes, and that means what the tool's own does."""

import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from tauglich.engine.models.conversation import Function
from tauglich.engine.models.protocols.schemas import adapted, obstacles
from tauglich.engine.trials.format.report import report_function
from tests.engine.models.protocols.test_protocols import sent
from tests.support.wire import PROTOCOLS, question

GEMINI_FIELDS = {
    *("type", "format", "title", "description", "nullable", "enum", "items", "properties"),
    *("required", "minItems", "maxItems", "minProperties", "maxProperties", "minLength"),
    *("maxLength", "pattern", "minimum", "maximum", "default"),
}
PLACE = {"type": "object", "properties": {"pier": {"type": "integer"}}, "required": ["pier"]}
FIELDS = [
    {"type": ["number", "null"], "minimum": 1},
    {"type": ["array", "null"], "items": {"type": ["string", "number"]}},
    {"type": ["string", "null"], "enum": ["a", "b", None]},
    {"type": "string", "enum": ["a", None]},
    {"type": ["string", "integer"], "maxLength": 1, "maximum": 1, "description": "Either."},
    {"anyOf": [{"const": "a"}, {"type": "null"}], "default": None},
    {"anyOf": [{"$ref": "#/$defs/place"}, {"type": "null"}]},
    {"oneOf": [{"type": "boolean"}, {"anyOf": [{"type": "string"}, {"type": "null"}]}]},
    {"allOf": [{"$ref": "#/$defs/place"}, {"required": ["type"]}]},
    {"type": "array"},
    {},
]
SCALARS = st.sampled_from([None, True, 0, 1, 2.5, "a", "b", "long"])
VALUES = SCALARS | st.lists(SCALARS, max_size=2)
VALUES |= st.dictionaries(st.sampled_from(["pier", "type"]), SCALARS)


def holding(field):
    return {"type": "object", "properties": {"x": field}, "$defs": {"place": PLACE}}


def as_gemini_reads(schema):
    """The JSON Schema that this stands for. It fails on what Gemini answers with a 400."""
    if "anyOf" in schema:
        assert schema.keys() == {"anyOf"}
        return {"anyOf": [as_gemini_reads(each) for each in schema["anyOf"]]}
    assert schema.keys() <= GEMINI_FIELDS and isinstance(schema["type"], str)
    assert all(value and isinstance(value, str) for value in schema.get("enum", ()))
    assert set(schema.get("required", ())) <= schema.get("properties", {}).keys()
    read = dict(schema)
    if schema["type"] == "array":
        read["items"] = as_gemini_reads(schema["items"])
    if "properties" in schema:
        read["properties"] = {k: as_gemini_reads(v) for k, v in schema["properties"].items()}
    return {"anyOf": [read, {"type": "null"}]} if schema.get("nullable") else read


async def offered(parameters, **where):
    seen = await sent(question(functions=[Function("f", "", parameters)]), **where)
    tool = seen.body["tools"][0].get("function", seen.body["tools"][0])
    return tool.get("parameters") or tool["input_schema"]


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("bare", [{"type": "object"}, {}, {"properties": None, "required": None}])
async def test_a_function_without_parameters_gets_properties(protocol, bare):
    assert await offered(bare, protocol=protocol) == {"type": "object", "properties": {}}


@settings(max_examples=300)
@given(st.sampled_from(FIELDS), VALUES, st.sampled_from(["plain", "standard", "inlined", "gemini"]))
def test_the_meaning_and_the_original_stay_the_same(field, value, form):
    own = copy.deepcopy(holding(field))
    shown = adapted(own, form)
    shown = as_gemini_reads(shown) if form == "gemini" else shown
    verdicts = {Draft202012Validator(each).is_valid({"x": value}) for each in (own, shown)}
    assert (len(verdicts), own, obstacles(own)) == (1, holding(field), [])


@pytest.mark.parametrize("name", ["gemini/m", "openrouter/google/gemini-3-pro", "openai/m"])
async def test_a_trials_report_reaches_the_provider(name):
    fields = {"n": "number", "ids": "list", "size": {"type": "string", "enum": ["s"]}}
    own = report_function(fields | {"free": {"enum": [1, "a"]}}).parameters
    shown = await offered(own, name=name)
    shown = as_gemini_reads(shown) if "gemini" in name else shown
    outcome = {"outcome": own["properties"]["outcome"]["enum"][0]}
    takes = Draft202012Validator(shown).is_valid
    assert takes({"n": 1.5, "ids": ["a", 2], "size": "s", "free": 1} | outcome)
    assert takes(nothing := dict.fromkeys(["n", "ids", "size", "free"]) | outcome)
    assert not takes(nothing | {"size": "xl"}) and not takes(nothing | {"n": "one"})


@pytest.mark.parametrize(
    ("field", "words"),
    [
        ({"type": "integer", "enum": [1, 2]}, '"enum":[1,2]'),
        ({"type": "number", "exclusiveMinimum": 0, "description": "Kg."}, "Kg. (JSON Schema: {"),
        ({"type": "string", "format": "uri"}, '"format":"uri"'),
        ({"type": "object", "additionalProperties": {"type": "number"}}, "additionalProperties"),
    ],
)
def test_what_gemini_has_no_field_for_is_said_in_words(field, words):
    shown = as_gemini_reads(adapted(holding(field) | {"$schema": "x"}, "gemini"))
    assert words in shown["properties"]["x"]["description"]


async def test_lists_get_items_and_references_are_resolved_where_needed():
    pair = {"type": "array", "items": [{"type": "array"}]}
    shown = (await offered(holding(pair)))["properties"]["x"]
    assert shown == {"type": "array", "prefixItems": [{"type": "array", "items": {}}], "items": {}}
    assert await offered(holding(pair), name="llamacpp/m") == holding(pair)
    referring = holding({"$ref": "#/$defs/place"})
    assert (await offered(referring, name="ollama/m"))["properties"]["x"] == PLACE
    top = await offered({"$ref": "#/$defs/place", "$defs": {"place": PLACE}})
    assert top["properties"] == PLACE["properties"]


def multiplying(levels):
    defs = {
        str(n): {"type": "object", "properties": {k: {"$ref": f"#/$defs/{n + 1}"} for k in "abcd"}}
        for n in range(levels)
    }
    return {"$ref": "#/$defs/0", "$defs": defs | {str(levels): {"type": "string"}}}


@pytest.mark.parametrize(
    ("schema", "named"),
    [
        ({"anyOf": [PLACE, {"required": ["x"]}]}, "`anyOf` at the top level"),
        ({"type": "array"}, "other than `object`"),
        ({"properties": {"filter[a]": {}}}, "'filter[a]'"),
        (holding({"$ref": "#"}), "inside itself"),
        (holding({"$ref": "#/$defs/gone"}), "leads nowhere"),
        (multiplying(15), "more than 1,000 uses"),
    ],
)
def test_what_cannot_be_adapted_is_named(schema, named):
    assert named in obstacles(schema)[0]
    assert "$ref" not in json.dumps(as_gemini_reads(adapted(schema, "gemini")))
