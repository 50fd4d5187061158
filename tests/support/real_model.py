"""The smallest real model, for tests marked `real_model`."""

from pathlib import Path

import pytest

from tauglich.engine.errors import InputError
from tauglich.engine.models.conversation import ModelError
from tauglich.engine.models.local.names import check_local


def real_gguf():
    """The path of the converted smollm2-135m. Skips the test if it cannot be had."""
    try:
        model = check_local("smollm2-135m", Path())
        from tauglich.engine.models.local.weights import gguf_path

        return gguf_path(model)
    except (InputError, ModelError) as error:
        pytest.skip(f"smollm2-135m cannot be had: {error}")
