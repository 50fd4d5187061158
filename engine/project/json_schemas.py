"""Writes the formats' JSON Schemas: python -m tauglich.engine.project.json_schemas FOLDER"""

import json
import sys
from pathlib import Path

from pydantic import BaseModel

from tauglich.engine.config.schema import ConfigFile
from tauglich.engine.packs.schema import Pack
from tauglich.engine.trials.format.schema import TrialFileSpec

_FORMATS: dict[str, type[BaseModel]] = {
    "tauglich": ConfigFile,
    "trials": TrialFileSpec,
    "pack": Pack,
}
_DIALECT = "https://json-schema.org/draft/2020-12/schema"


def schema_files() -> dict[str, str]:
    """Each file's name and text."""
    return {
        f"{name}.schema.json": json.dumps(
            {"$schema": _DIALECT, **model.model_json_schema()}, indent=1
        )
        + "\n"
        for name, model in _FORMATS.items()
    }


if __name__ == "__main__":
    for name, text in schema_files().items():
        Path(sys.argv[1], name).write_text(text, encoding="utf-8")
