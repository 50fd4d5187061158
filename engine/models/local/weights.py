"""Gets a model's GGUF file. What is cached needs no network."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from tauglich.engine.models.conversation import ModelError
from tauglich.engine.models.local.names import BUILT_IN, LocalModel
from tauglich.engine.models.local.progress import Progress, Report
from tauglich.engine.paths import private_folder


def cache_folder() -> Path:
    chosen = os.environ.get("TAUGLICH_CACHE")
    root = Path(chosen).expanduser().absolute() if chosen else user_cache_path("tauglich")
    return root / "models"


def gguf_path(model: LocalModel, report: Report = print) -> Path:
    """Download and convert as needed. This blocks, possibly for minutes."""
    if model.kind == "file":
        return Path(model.source)
    try:
        return _converted(model, report) if model.kind == "built_in" else _fetched(model, report)
    except OSError as error:
        raise ModelError(
            "load_failed",
            f"{model.name} could not be stored in {cache_folder()} ({error.strerror or error}). "
            "Free some space, or set TAUGLICH_CACHE to another folder.",
        ) from error


def _converted(model: LocalModel, report: Report) -> Path:
    target = cache_folder() / f"{model.name}-{model.identity}.gguf"
    if target.is_file():
        return target
    from tauglich.engine.models.local import convert, hub

    _, family = BUILT_IN[model.name]
    with _sole_writer(target, model, report):
        if not target.is_file():
            config = hub.download(model.source, "config.json")
            tokenizer = hub.download(model.source, "tokenizer.json")
            files = ["model.safetensors"]
            if family.sharded:
                index = hub.download(model.source, "model.safetensors.index.json")
                files = sorted(set(json.loads(index.read_bytes())["weight_map"].values()))
            shards = []
            for number, file in enumerate(files, 1):
                part = f", part {number} of {len(files)}" if family.sharded else ""
                downloading = Progress(f"downloading {model.name}{part}", report)
                shards.append(hub.download(model.source, file, downloading))
            with _whole_or_absent(target) as partial:
                converting = Progress(f"converting {model.name}", report)
                convert.convert(family, config, tokenizer, shards, partial, converting)
    return target


def _fetched(model: LocalModel, report: Report) -> Path:
    """The files stay in the hub's cache; ours remembers which ones the name stood for."""
    record = cache_folder() / f"{model.identity}.txt"
    if record.is_file():
        paths = [Path(line) for line in record.read_text(encoding="utf-8").splitlines()]
        if paths and all(path.is_file() for path in paths):
            return paths[0]
    from tauglich.engine.models.local import hub

    with _sole_writer(record, model, report):
        paths = [
            hub.download(model.source, file, Progress(f"downloading {Path(file).name}", report))
            for file in hub.gguf_files(model.source, model.quantisation)
        ]
        with _whole_or_absent(record) as partial:
            partial.write_text("\n".join(map(str, paths)), encoding="utf-8")
    return paths[0]


@contextmanager
def _sole_writer(target: Path, model: LocalModel, report: Report) -> Iterator[None]:
    private_folder(target.parent)
    lock = FileLock(target.with_suffix(".lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        report(f"waiting for another process to fetch {model.name}")
        lock.acquire(poll_interval=0.2)
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _whole_or_absent(target: Path) -> Iterator[Path]:
    # One fixed name, so that the next try overwrites what a killed one left.
    partial = target.with_suffix(".partial")
    try:
        yield partial
        with partial.open("rb") as file:
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
