"""A spare worker, for a front end that places many orders. Each is done by a fork of it.

The spare has loaded tauglich and its libraries, and none of the user's files or code. It ends when
the socket on its standard input does, so it never outlives the front end. Its forks do.
"""

import gc
import os
import select
import signal
import socket
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module

# What a worker imports only when it needs it, the likeliest first.
_LATE_IMPORTS = (
    "anyio._backends._asyncio",
    "charset_normalizer",
    "encodings.idna",
    "concurrent.futures.thread",
    "genai_prices.data",
    "jsonschema",
    "tauglich.engine.packs.cases",
    "tauglich.engine.tools.mcp.tool",
    "tauglich.engine.tools.mcp.connection",
)


def _warming() -> Iterator[None]:
    """In steps, so that an early order waits for one of them at most."""
    from tauglich.engine.config.schema import ConfigFile
    from tauglich.engine.trials.format.schema import TrialFileSpec

    for schema in (TrialFileSpec, ConfigFile):
        schema.model_rebuild()
        yield
    for name in _LATE_IMPORTS:
        with suppress(ImportError):  # An extra that is not installed.
            import_module(name)
        yield


def continue_in_forks() -> None:
    """Return in a fork for each three descriptors that arrive, as its standard streams."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # So the system reaps them.
    with socket.socket(fileno=os.dup(0)) as requests:
        for _ in _warming():
            if select.select([requests], [], [], 0)[0] and _fork_for(requests):
                return
        while not _fork_for(requests):
            pass


def _fork_for(requests: socket.socket) -> bool:
    """True in the fork."""
    gc.freeze()
    _, streams, _, _ = socket.recv_fds(requests, 1, 3)
    if not streams:
        os._exit(0)
    if is_fork := os.fork() == 0:
        os.setsid()
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
    for stream in streams:
        os.close(stream)
    return is_fork
