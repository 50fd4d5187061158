from datetime import date
from typing import Literal

import pytest
from jsonschema import Draft202012Validator
from pydantic import BaseModel, Field

from tauglich.engine.project.samples import sample_arguments


class Line(BaseModel):
    article: str = Field(min_length=12)
    code: str = Field(max_length=3)
    amount: int = Field(gt=10, multiple_of=4)
    share: float = Field(gt=0, lt=1)
    parts: list["Line"] = []


class Order(BaseModel):
    lines: list[Line] = Field(min_length=2)
    kind: Literal["rush"]
    due: date | None
    place: tuple[float, str]
    payer: Line | int
    note: str = ""


ZOD = {
    "type": "object",
    "properties": {
        "a": {"type": "object", "properties": {"n": {"type": "integer", "maximum": -3}}},
        "b": {"allOf": [{"$ref": "#/properties/a"}, {"required": ["n"]}]},
        "self": {"$ref": "#"},
    },
    "required": ["b"],
}


@pytest.mark.parametrize("schema", [Order.model_json_schema(), ZOD], ids=["pydantic", "zod"])
@pytest.mark.parametrize("optional_too", [False, True])
def test_a_sample_fits_its_schema_at_any_depth(schema, optional_too):
    sample = sample_arguments(schema, "FILL IN", optional_too=optional_too)
    Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER).validate(
        sample
    )
    assert sample.keys() == set(schema["properties" if optional_too else "required"])
