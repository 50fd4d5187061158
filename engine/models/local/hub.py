"""Downloads from Hugging Face, into its own cache, with its telemetry off."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import huggingface_hub
from huggingface_hub import constants, errors
from huggingface_hub.utils.tqdm import tqdm

from tauglich.engine.errors import suggest
from tauglich.engine.models.conversation import ModelError
from tauglich.engine.models.local.progress import Progress
from tauglich.engine.text import excerpt

constants.HF_HUB_DISABLE_TELEMETRY = True

_PREFERRED = ("Q4_K_M", "Q8_0")
_SHARD = re.compile(r"-\d{5}-of-\d{5}(?=\.gguf$)", re.IGNORECASE)
# Files that go with a model and are none: projectors, importance matrices and draft models.
_COMPANION = re.compile(r"(?i:mmproj|imatrix)|mtp-|eagle3-|dflash-|dspark-")
_QUANTISATION = re.compile(r"(?<![A-Z0-9])(?:UD-)?(?:[IT]?Q\d\w*|B?FP?(?:16|32)|MXFP4\w*)")


def download(repository: str, file: str, progress: Progress | None = None) -> Path:
    """The file's path in the cache. One that is already there needs no network."""
    if isinstance(cached := huggingface_hub.try_to_load_from_cache(repository, file), str):
        return Path(cached)
    with _plain_errors(repository):
        bar = _reporting_bar(progress)
        return Path(huggingface_hub.hf_hub_download(repository, file, tqdm_class=bar))


def gguf_files(repository: str, quantisation: str | None) -> list[str]:
    with _plain_errors(repository):
        files = huggingface_hub.list_repo_files(repository)
    return choose_files(repository, files, quantisation)


def choose_files(repository: str, files: list[str], quantisation: str | None) -> list[str]:
    """The file that holds the quantisation, or its shards in order."""
    models: dict[str, list[str]] = {}
    for file in sorted(files):
        if file.lower().endswith(".gguf") and not _is_companion(file):
            models.setdefault(_SHARD.sub("", file), []).append(file)
    if not models:
        message = f"{repository} has no GGUF file. Look for a repository whose name ends in -GGUF."
        raise ModelError("load_failed", message)
    if len(models) == 1 and quantisation is None:
        return next(iter(models.values()))
    for wanted in [quantisation] if quantisation else _PREFERRED:
        found = [name for name in models if wanted in (_label(name), Path(name).name.upper())]
        if len(found) == 1:
            return models[found[0]]
        if found:
            names = ", ".join(Path(name).name for name in found)
            message = (
                f"{repository} has several {wanted} files. After the colon, name one: {names}."
            )
            raise ModelError("load_failed", message)
    advice = suggest("", set(map(_label, models)))
    message = f"{repository} has no {wanted} file. Name another, as in {repository}:QUANT. {advice}"
    raise ModelError("load_failed", message)


def _is_companion(file: str) -> bool:
    """As in llama.cpp, case counts for drafts: `m-MTP-Q8_0.gguf` is a whole model."""
    return bool(_COMPANION.search(Path(file).name))


def _label(file: str) -> str:
    name = Path(file).name.upper()
    labels: list[str] = _QUANTISATION.findall(name)
    return labels[-1] if labels else name


def _reporting_bar(progress: Progress | None) -> type[tqdm]:
    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            options.update(file=io.StringIO(), disable=False)
            super().__init__(*args, **options)  # type: ignore[no-untyped-call]

        def display(self, *_args: Any, **_options: Any) -> None:
            if progress:
                progress(int(self.n), int(self.total or 0))

    return Bar


@contextmanager
def _plain_errors(repository: str) -> Iterator[None]:
    try:
        yield
    except errors.GatedRepoError:
        message = f"{repository} is gated. Accept its terms on Hugging Face, and set HF_TOKEN."
        raise ModelError("load_failed", message) from None
    except errors.RepositoryNotFoundError:
        message = f"There is no repository {repository}. Check the name; if private, set HF_TOKEN."
        raise ModelError("load_failed", message) from None
    except Exception as error:  # The hub's client passes on those of its HTTP and Xet libraries.
        reason = excerpt(str(error.__cause__ or error), 200)
        message = (
            f"{repository} could not be downloaded ({reason}). Check the network and the disk."
        )
        raise ModelError("load_failed", message) from error
