"""Lets one gate at a time measure a model, so that two never pay for the same result."""

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator, Callable
from fcntl import LOCK_EX
from pathlib import Path

from tauglich.engine.errors import StorageError
from tauglich.engine.paths import private_folder
from tauglich.engine.store.layout import open_private, try_lock

_SECONDS_BETWEEN_TRIES = 0.1


@contextlib.asynccontextmanager
async def turn_at(
    home: Path, model_fingerprint: str, on_waiting: Callable[[], None]
) -> AsyncIterator[None]:
    """The system releases the lock of a gate that dies."""
    try:
        lock = open_private(private_folder(home / "gates") / f"{model_fingerprint}.lock")
    except OSError as error:
        raise StorageError(
            f"Cannot write to {home}: {error.strerror}. "
            "Free some space, or set TAUGLICH_HOME to a folder that you can write."
        ) from error
    try:
        if not try_lock(lock, LOCK_EX):
            on_waiting()
            while not try_lock(lock, LOCK_EX):
                await asyncio.sleep(_SECONDS_BETWEEN_TRIES)
        yield
    finally:
        os.close(lock)
