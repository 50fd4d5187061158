"""Writes an exported file whole or not at all."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from tauglich.engine.errors import InputError


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to. If all goes well, that file takes the place of `path`."""
    from tempfile import TemporaryDirectory

    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a regular file. Name a file to write.")
    try:
        with TemporaryDirectory(prefix=".tauglich-", dir=path.absolute().parent) as folder:
            draft = Path(folder) / path.name
            yield draft
            draft.chmod(0o600)
            draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
