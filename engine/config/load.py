"""Finds and loads `tauglich.yaml` and `.env`. Parsers are imported only if there is a file."""

import os
import stat
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from tauglich.engine.config.settings import CONFIG_NAME, Config, DashboardSettings
from tauglich.engine.errors import FileError, InputError, Problem


def load_config(start: Path | None = None) -> Config:
    """The configuration in force in `start`, which defaults to the working folder."""
    start = _absolute(start or Path())
    warnings: list[Problem] = []
    path = _find_nearest(CONFIG_NAME, [start, *start.parents], start, warnings)
    misnamed = start / "tauglich.yml"
    if path is None and os.path.isfile(misnamed):  # noqa: PTH113 (Path.is_file can raise)
        warnings.append(Problem(str(misnamed), None, f"Ignored. Rename it to {CONFIG_NAME}."))
    return _load(path, start, warnings)


def load_config_file(path: Path) -> Config:
    """The configuration in a file that the user named, with the `.env` beside it."""
    path = _absolute(path)
    return _load(path, path.parent, [])


def _load(path: Path | None, start: Path, warnings: list[Problem]) -> Config:
    problems: list[Problem] = []
    env: dict[str, str] = {}
    config = Config(start)
    try:
        config = _read_config(path) if path else config
    except FileError as error:
        problems += error.problems
    for env_file in _env_files(start, path, warnings):
        from tauglich.engine.config.environment import read_env_file

        try:
            env = read_env_file(env_file, warnings) | env
        except FileError as error:
            problems += error.problems
    if problems:
        raise FileError(problems)
    return replace(config, env={**env, **os.environ}, warnings=warnings + config.warnings)


def _env_files(start: Path, config: Path | None, warnings: list[Problem]) -> Iterator[Path]:
    """Nearest first: each one up to the configuration's folder, or else only the nearest."""
    folders = [start, *start.parents]
    if config is None:
        searches = [folders]
    else:
        searches = [[folder] for folder in folders[: folders.index(config.parent) + 1]]
    for search in searches:
        if found := _find_nearest(".env", search, start, warnings):
            yield found


def _read_config(path: Path) -> Config:
    from tauglich.engine.config.schema import ConfigFile
    from tauglich.engine.files.documents import load_yaml

    document = load_yaml(path, ConfigFile)
    file = document.value
    return Config(
        folder=path.parent,
        path=path,
        endpoints=file.endpoints,
        models=file.models,
        tools=file.tools,
        builtin=file.builtin,
        agents=file.agents,
        conditions=file.conditions,
        judges=_listed(file.judge),
        packs=[path.parent / os.path.expanduser(pack) for pack in _listed(file.packs)],  # noqa: PTH111
        dashboard=DashboardSettings(file.dashboard.theme, file.dashboard.keys),
        warnings=document.warnings,
        document=document,
    )


def _listed(names: str | list[str] | None) -> list[str]:
    return list(dict.fromkeys([names] if isinstance(names, str) else names or []))


def _absolute(path: Path) -> Path:
    try:
        return Path(os.path.normpath(path.absolute()))
    except FileNotFoundError:
        raise InputError("The working folder no longer exists. Change to another one.") from None


def _find_nearest(
    name: str, folders: Iterable[Path], start: Path, warnings: list[Problem]
) -> Path | None:
    """The first trusted file of that name. The user chose `start`, but not the folders above it."""
    for folder in folders:
        path = folder / name
        try:
            # `.env` is also a common name for a virtual environment's folder.
            if not path.is_file():
                continue
            objection = None if folder == start else _objection(path)
        except OSError:
            continue
        if objection is None:
            return path
        message = f"Ignored, since it could start programs or redirect a key, and {objection}"
        warnings.append(Problem(str(path), None, message))
    return None


def _objection(path: Path) -> str | None:
    status = path.stat()
    if not {status.st_uid, path.lstat().st_uid} <= {os.geteuid(), 0}:
        return "it belongs to another user. To use it, run tauglich in its folder or copy it."
    if status.st_mode & stat.S_IWOTH or (status.st_mode & stat.S_IWGRP and _is_shared(status)):
        return "others can write to it. To use it, run chmod go-w on it."
    return None


def _is_shared(status: os.stat_result) -> bool:
    """Many systems give each user a group of their own, and let that group write by default."""
    import grp
    import pwd

    try:
        group, owner = grp.getgrgid(status.st_gid), pwd.getpwuid(status.st_uid)
    except KeyError:
        return True
    return group.gr_name != owner.pw_name or not set(group.gr_mem) <= {owner.pw_name}
