"""What a name after `local/` stands for. Needs no network and imports nothing heavy."""

import hashlib
import os
import re
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from tauglich.engine.errors import InputError, suggest
from tauglich.engine.fingerprint import fingerprint


@dataclass(frozen=True)
class Family:
    """What converting a built-in model needs to know."""

    architecture: str  # This and the next are llama.cpp's names.
    pre_tokenizer: str
    # In place of the model's own, which cannot carry calls. It is part of what is measured.
    template_file: Path
    sharded: bool = False

    @property
    def template(self) -> str:
        return self.template_file.read_text(encoding="utf-8")


SMOLLM2 = Family("llama", "smollm", Path(__file__).with_name("smollm2.jinja"))
SMOLLM3 = Family("smollm3", "smaug-bpe", Path(__file__).with_name("smollm3.jinja"), sharded=True)

BUILT_IN = {
    "smollm2-135m": ("HuggingFaceTB/SmolLM2-135M-Instruct", SMOLLM2),
    "smollm2-360m": ("HuggingFaceTB/SmolLM2-360M-Instruct", SMOLLM2),
    "smollm2-1.7b": ("HuggingFaceTB/SmolLM2-1.7B-Instruct", SMOLLM2),
    "smollm3-3b": ("HuggingFaceTB/SmolLM3-3B", SMOLLM3),
}
BUILT_IN_NAMES = tuple(BUILT_IN)
QUANTISATION = "Q8_0"

_REPOSITORY = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?::([\w.-]+))?", re.ASCII)
_EXTRA_MODULES = ("xllamacpp", "huggingface_hub", "gguf", "safetensors", "ml_dtypes", "filelock")
_SAMPLES, _SAMPLE_BYTES = 16, 16_384


@dataclass(frozen=True)
class LocalModel:
    name: str
    kind: Literal["built_in", "file", "repository"]
    source: str  # The file's absolute path, or the repository's id.
    identity: str  # The same on any machine for the same weights and chat template.
    quantisation: str | None = None


def check_local(name: str, folder: Path) -> LocalModel:
    """The model, if it can run here. A relative path starts at `folder`."""
    model = identify_local(name, folder)
    if not all(map(find_spec, _EXTRA_MODULES)):
        raise InputError(
            f"local/{name} needs the extra named local. "
            'In a clone of tauglich, run: pip install ".[local]"'
        )
    return model


def identify_local(name: str, folder: Path) -> LocalModel:
    if name.lower() in BUILT_IN:
        source, family = BUILT_IN[name.lower()]
        identity = fingerprint(source, QUANTISATION, family.template)
        return LocalModel(name.lower(), "built_in", source, identity, QUANTISATION)
    repository = _REPOSITORY.fullmatch(name)
    if name.lower().endswith(".gguf") and not (repository and repository[2]):
        path = (folder / os.path.expanduser(name)).absolute()  # noqa: PTH111 (Path's raises)
        return LocalModel(name, "file", str(path), _file_identity(name, path))
    if repository:
        quantisation = repository[2] and repository[2].upper()
        identity = fingerprint(repository[1].lower(), quantisation)
        return LocalModel(name, "repository", repository[1], identity, quantisation)
    raise InputError(
        f"There is no model local/{name}. {suggest(name.lower(), BUILT_IN_NAMES)} "
        "After local/ you can also put the path of a .gguf file, or owner/repository[:QUANT]."
    )


def _file_identity(name: str, path: Path) -> str:
    """The size and samples from all over the file: reading gigabytes would stall every plan."""
    digest = hashlib.sha256()
    try:
        if not path.is_file():
            raise InputError(f"local/{name}: there is no file {path}. Check the path.")
        size = path.stat().st_size
        with path.open("rb") as file:
            if file.read(4) != b"GGUF":
                raise InputError(f"local/{name}: {path} is not a GGUF file. Download it again.")
            for number in range(_SAMPLES + 1):
                file.seek(max(0, size - _SAMPLE_BYTES) * number // _SAMPLES)
                digest.update(file.read(_SAMPLE_BYTES))
    except OSError as error:
        raise InputError(f"local/{name}: {path} cannot be read ({error.strerror}).") from None
    return fingerprint(size, digest.hexdigest())
