"""The files that a tool's `watch` names: those that no import leads to."""

import glob
import hashlib
from pathlib import Path

from tauglich.engine.errors import InputError


def watched_files(pattern: str, folder: Path) -> list[Path]:
    """A folder stands for all in it. Hidden files count only where the pattern names them."""
    names = [
        name
        for form in (pattern, f"{pattern}/**")
        for name in glob.glob(form, root_dir=folder, recursive=True)  # noqa: PTH207
    ]
    paths = (folder / name for name in sorted(set(names)) if "__pycache__" not in name)
    return [path for path in paths if path.is_file()]


def digest(file: Path) -> str:
    try:
        with file.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from None
