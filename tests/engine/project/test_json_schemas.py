import json
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator

from tauglich.engine.project.json_schemas import schema_files
from tauglich.engine.project.starter import starter_configuration

ROOT = Path(__file__).parents[3]
SCHEMAS = ROOT / "data" / "schemas"
SHIPPED = {
    "trials": ["trials/*/*.yaml", "docs/examples/*/*.trials.yaml"],
    "pack": ["packs/*.yaml"],
    "tauglich": ["docs/examples/*/tauglich.yaml"],
}


def faults(name, text):
    schema = json.loads((SCHEMAS / f"{name}.schema.json").read_text())
    document = json.loads(json.dumps(yaml.safe_load(text), default=str))
    errors = Draft202012Validator(schema).iter_errors(document)
    return [f"{error.json_path}: {error.message}" for error in errors]


def test_the_shipped_schemas_are_current():
    shipped = {path.name: path.read_text() for path in SCHEMAS.glob("*.json")}
    assert shipped == schema_files(), (
        "Run: python -m tauglich.engine.project.json_schemas data/schemas"
    )


@pytest.mark.parametrize("name", SHIPPED)
def test_an_editor_accepts_every_shipped_file(name):
    paths = [path for pattern in SHIPPED[name] for path in ROOT.glob(pattern)]
    assert paths
    for path in paths:
        assert faults(name, path.read_text("utf-8")) == [], path


def test_an_editor_accepts_the_starter_and_marks_a_misspelt_key():
    assert faults("tauglich", starter_configuration()) == []
    (fault,) = faults("tauglich", "tools: {a: {trails: a.yaml}}")
    assert "trails" in fault
