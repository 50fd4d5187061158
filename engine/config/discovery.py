"""Finds a file in the working folder or above, passing over those that others control."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path

from tauglich.engine.errors import Problem


def find_nearest(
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
