"""Real models, for tests marked `real_model`."""

from pathlib import Path

from tauglich.engine.errors import InputError
from tauglich.engine.models.conversation import ModelError
from tauglich.engine.models.local.names import check_local
from tests.support.needs import lacking


def real_gguf(name="smollm2-135m"):
    """The path of a converted model. Skips the test if it cannot be had."""
    try:
        model = check_local(name, Path())
        from tauglich.engine.models.local.weights import gguf_path

        return gguf_path(model)
    except (InputError, ModelError) as error:
        lacking(f"{name} cannot be had: {error}")
