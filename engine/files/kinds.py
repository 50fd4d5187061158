"""Tells the YAML formats apart, for commands that are handed a path."""

from pathlib import Path
from typing import Literal

from tauglich.engine.files.documents import top_level_keys

FileKind = Literal["trials", "pack", "labels", "configuration"]

_TELLING_KEYS: dict[FileKind, set[str]] = {
    "trials": {"tool", "trials"},
    "pack": {"id", "title", "scale", "dimensions", "ko_rule", "prompt_variants", "categories"},
    "labels": {"pack", "answers"},
    "configuration": {"endpoints", "models", "judge", "tools", "agents", "packs", "gate"},
}


def file_kind(path: Path) -> FileKind:
    """The format that fits best, so that a broken file gets the messages of its own format."""
    keys = set(top_level_keys(path))
    if path.name == "tauglich.yaml":
        return "configuration"
    return max(_TELLING_KEYS, key=lambda kind: len(keys & _TELLING_KEYS[kind]))
