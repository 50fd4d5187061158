"""Finds packs by their id: the shipped ones, and the user's own."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from tauglich.engine import paths
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import FileError, InputError, Problem, suggest
from tauglich.engine.files.documents import load_yaml, top_level_keys
from tauglich.engine.packs.loading import PackFile, read_pack_file

# It takes two of these, since other programs' files have `categories` or `dimensions` too.
_PACK_KEYS = {"scale", "dimensions", "ko_rule", "prompt_variants", "categories"}


class _Identity(BaseModel):
    model_config = ConfigDict(defer_build=True)

    id: str


class PackCatalog:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._shipped = {path.stem: path for path in _yaml_files(paths.SHIPPED_PACKS)}
        self._read: dict[str, PackFile] = {}

    def names(self) -> list[str]:
        """Never fails: a broken pack is listed, and reports its faults when it is asked for."""
        return sorted({*self._shipped, *self._own})

    def get(self, name: str) -> PackFile:
        if name not in self._read:
            self._read[name] = self._load(name)
        return self._read[name]

    def _load(self, name: str) -> PackFile:
        own = self._own.get(name, [])
        if len(own) > 1:
            raise InputError(f"{own[0]} and {own[1]} both have the id {name!r}. Rename one.")
        if not own and name not in self._shipped:
            raise InputError(f"There is no pack {name!r}. {suggest(name, self.names())}")
        found = read_pack_file(own[0] if own else self._shipped[name])
        if own and name in self._shipped:
            message = f"This replaces the shipped pack {name}. To have both, give it another id."
            warning = Problem(str(found.path), None, message)
            return replace(found, warnings=[*found.warnings, warning])
        return found

    @cached_property
    def _own(self) -> dict[str, list[Path]]:
        seen = {path.resolve() for path in self._shipped.values()}
        found: dict[str, list[Path]] = {}
        for path, named in self._candidates():
            if path.resolve() not in seen and (named or _looks_like_a_pack(path)):
                seen.add(path.resolve())
                found.setdefault(_id_of(path), []).append(path)
        return found

    def _candidates(self) -> Iterator[tuple[Path, bool]]:
        """Each file that may be a pack, and whether the configuration names it as one."""
        for place in self._config.packs:
            if not place.is_dir():
                yield place, True
        for folder in (*self._config.packs, self._config.folder / "packs", paths.home() / "packs"):
            for path in _yaml_files(folder):
                yield path, False


def _yaml_files(folder: Path) -> list[Path]:
    try:
        return sorted(
            path
            for path in folder.iterdir()
            if path.suffix.lower() in (".yaml", ".yml") and path.name[0] != "." and path.is_file()
        )
    except OSError:
        return []


def _looks_like_a_pack(path: Path) -> bool:
    try:
        return len(_PACK_KEYS.intersection(top_level_keys(path))) >= 2
    except FileError:
        return False


def _id_of(path: Path) -> str:
    try:
        return load_yaml(path, _Identity).value.id
    except FileError:
        return path.stem
